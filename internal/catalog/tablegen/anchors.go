package tablegen

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// operation ties a C++ class to the name that a pipeline uses.
type operation struct {
	class string // in full, as "::mlir::func::FuncOp"
	name  string
	file  string // that declares it; empty for upstream's
}

// upstreamOperations are those of MLIR itself on which passes commonly run.
var upstreamOperations = []operation{
	{class: "::mlir::ModuleOp", name: "builtin.module"},
	{class: "::mlir::func::FuncOp", name: "func.func"},
	{class: "::mlir::gpu::GPUModuleOp", name: "gpu.module"},
	{class: "::mlir::gpu::GPUFuncOp", name: "gpu.func"},
	{class: "::mlir::LLVM::LLVMFuncOp", name: "llvm.func"},
	{class: "::mlir::spirv::ModuleOp", name: "spirv.module"},
	{class: "::mlir::spirv::FuncOp", name: "spirv.func"},
}

// target takes "::mlir::OperationPass<func::FuncOp>" apart, and returns the
// template and its argument without their outer namespaces.
func (p pass) target() (template, class string) {
	template, class, _ = strings.Cut(strings.TrimSuffix(p.BaseClass, ">"), "<")
	return lastName(template), strings.TrimSpace(class)
}

func lastName(qualified string) string {
	return qualified[strings.LastIndex(qualified, ":")+1:]
}

// operationRecord matches the start of a record, with its name.
var operationRecord = lazy.Regexp(`(?m)^\s*def\s+(\w+)\s*:`)

// readOperations finds the project's operations that its passes may run on.
func (im *importer) readOperations(ctx context.Context, passes map[string][]pass) error {
	var wanted []string
	for _, declared := range passes {
		if template, class := declared[0].target(); template == "OperationPass" && class != "" {
			wanted = append(wanted, lastName(class))
		}
	}
	slices.Sort(wanted)
	wanted = slices.Compact(wanted)

	im.operations = slices.Clone(upstreamOperations)
	for _, file := range im.files {
		declared, err := declaredClasses(file, wanted)
		if err != nil {
			return err
		}
		if len(declared) == 0 {
			continue
		}
		records, err := im.tblgen.dump(ctx, file)
		if asRefusal(err) != nil {
			// Its operations have no names, but still make their namesakes doubtful.
			for _, class := range declared {
				im.operations = append(im.operations, operation{class: "::" + class, file: file})
			}
			continue
		}
		if err != nil {
			return err
		}
		found, err := records.operations(declared)
		if err != nil {
			return err
		}
		for _, op := range found {
			op.file = file
			im.operations = append(im.operations, op)
		}
	}
	return nil
}

// declaredClasses returns those of the wanted classes that a file has a record for.
func declaredClasses(file string, wanted []string) ([]string, error) {
	text, err := textOf(file)
	if !slices.ContainsFunc(wanted, func(class string) bool { return strings.Contains(text, class) }) {
		return nil, err
	}
	var declared []string
	for _, match := range operationRecord().FindAllStringSubmatch(text, -1) {
		if class := classOfRecord(match[1]); slices.Contains(wanted, class) {
			declared = append(declared, class)
		}
	}
	return declared, err
}

// operationName returns the operation that a C++ class stands for in a file of
// passes, or "" if that is in doubt. C++ would look the class up from the pass's
// namespace outwards, and only the C++ knows that namespace.
func (im *importer) operationName(class, file string) string {
	var all, near []string
	upstream := ""
	for _, op := range im.operations {
		if !strings.HasSuffix(op.class, "::"+strings.TrimPrefix(class, "::")) {
			continue
		}
		all = append(all, op.name)
		switch {
		case op.file == "" && op.class == "::mlir::"+class:
			upstream = op.name
		case op.file != "" && sameDialect(op.file, file):
			near = append(near, op.name)
		}
	}
	if upstream != "" {
		// A bare ModuleOp is MLIR's, unless the pass's own dialect has one too.
		all = slices.Concat(near, []string{upstream})
	}
	slices.Sort(all)
	if all = slices.Compact(all); len(all) != 1 {
		return ""
	}
	return all[0]
}

// sameDialect reports whether a file of passes lies in the folder of the dialect
// whose operations are in opsFile, or in that folder's IR.
func sameDialect(opsFile, passesFile string) bool {
	dir := filepath.Dir(absolute(opsFile))
	if filepath.Base(dir) == "IR" {
		dir = filepath.Dir(dir)
	}
	return strings.HasPrefix(absolute(passesFile), dir+string(filepath.Separator))
}

var (
	dialectName  = lazy.Regexp(`(?s):\s*Dialect\s*\{.*?\blet\s+name\s*=\s*"(\w+)"`)
	mnemonicName = lazy.Regexp(`\bdef\s+\w+\s*:\s*\w*Op\w*\s*<\s*(?:\w+\s*,\s*)?"([\w.]+)"`)
)

// listOperations returns the project's operations, as far as the text of its files shows
// them. That is enough to notice a misspelt anchor, and llvm-tblgen would take minutes.
func (im *importer) listOperations() ([]string, error) {
	dialects, mnemonics := map[string][]string{}, map[string][]string{} // by folder
	for _, file := range im.files {
		text, err := textOf(file)
		if err != nil {
			return nil, err
		}
		dir := filepath.Dir(file)
		for _, match := range dialectName().FindAllStringSubmatch(text, -1) {
			dialects[dir] = append(dialects[dir], match[1])
		}
		for _, match := range mnemonicName().FindAllStringSubmatch(text, -1) {
			mnemonics[dir] = append(mnemonics[dir], match[1])
		}
	}
	var names []string
	for dir, inFolder := range dialects {
		for _, dialect := range inFolder {
			for _, mnemonic := range mnemonics[dir] {
				if name := dialect + "." + mnemonic; syntax.IsOperation(name) {
					names = append(names, name)
				}
			}
		}
	}
	return names, nil
}
