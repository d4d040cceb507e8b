package shrink

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/syntax/generic"
)

// MLIR's functions of every dialect have this attribute.
const functionType = "function_type"

func isFunction(op *generic.Op) bool {
	return len(op.Regions) == 1 && strings.Contains(op.Properties+op.Attributes, functionType+" = ")
}

func entryOf(op *generic.Op) *generic.Block {
	if len(op.Regions) == 0 || len(op.Regions[0].Blocks) == 0 {
		return nil
	}
	return op.Regions[0].Blocks[0]
}

// exitsOf returns the operations that leave the regions of op.
func exitsOf(op *generic.Op) (exits []*generic.Op) {
	for block := range op.Blocks() {
		if len(block.Ops) == 0 || strings.HasSuffix(op.Name, "module") {
			continue
		}
		if last := block.Ops[len(block.Ops)-1]; len(last.Successors) == 0 && len(last.Results) == 0 && len(last.Regions) == 0 {
			exits = append(exits, last)
		}
	}
	return exits
}

// attributesOf returns a function's own attributes, which releases before 17 do not keep apart,
// and a way to replace them.
func attributesOf(op *generic.Op) (entries []string, set func([]string)) {
	text, opening, closing := &op.Attributes, "{", "}"
	if strings.Contains(op.Properties, functionType) {
		text, opening, closing = &op.Properties, "<{", "}>"
	}
	entries = generic.Split(strings.TrimSuffix(strings.TrimPrefix(*text, opening), closing), ",")
	return entries, func(entries []string) { *text = opening + strings.Join(entries, ", ") + closing }
}

// setAttribute removes the attribute if the value is empty. It returns the old value.
func setAttribute(function *generic.Op, name, value string) (old string) {
	entries, set := attributesOf(function)
	if at := slices.IndexFunc(entries, func(entry string) bool { return strings.HasPrefix(entry, name+" = ") }); at >= 0 {
		old = strings.TrimPrefix(entries[at], name+" = ")
		entries = slices.Delete(entries, at, at+1)
	}
	if value != "" {
		entries = append(entries, name+" = "+value)
	}
	set(entries)
	return old
}

// retype makes a function's type fit its arguments, with its results or with none.
func retype(function *generic.Op, keepResults bool) {
	arguments := "(" + generic.TypesOf(entryOf(function).Args) + ")"
	old := setAttribute(function, functionType, "")
	_, results, _ := generic.SplitFunctionType(old)
	signature, isLLVM := strings.CutPrefix(old, "!llvm.func<")
	if isLLVM {
		results = generic.Split(signature, " ")[:1]
	}
	if keepResults {
		setAttribute(function, "arg_attrs", "")
	} else {
		results = nil
		setAttribute(function, "res_attrs", "")
	}
	if isLLVM {
		setAttribute(function, functionType, "!llvm.func<"+cmp.Or(strings.Join(results, ""), "void")+" "+arguments+">")
	} else {
		setAttribute(function, functionType, arguments+" -> ("+strings.Join(results, ", ")+")")
	}
}
