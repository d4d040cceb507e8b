package shrink

import (
	"cmp"
	"strings"

	"github.com/pipeopt/pipeopt/internal/syntax/generic"
)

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

// retype makes a function's type fit its arguments, with its results or with none.
func retype(function *generic.Op, keepResults bool) {
	arguments := "(" + generic.TypesOf(entryOf(function).Args) + ")"
	old := function.Attribute(generic.FunctionType)
	_, results, _ := generic.SplitFunctionType(old)
	signature, isLLVM := strings.CutPrefix(old, "!llvm.func<")
	if isLLVM {
		results = generic.Split(signature, " ")[:1]
	}
	if keepResults {
		function.SetAttribute("arg_attrs", "")
	} else {
		results = nil
		function.SetAttribute("res_attrs", "")
	}
	if isLLVM {
		function.SetAttribute(generic.FunctionType, "!llvm.func<"+cmp.Or(strings.Join(results, ""), "void")+" "+arguments+">")
	} else {
		function.SetAttribute(generic.FunctionType, arguments+" -> ("+strings.Join(results, ", ")+")")
	}
}
