package lint

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/source/extract"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

var expectedToFail = &doubt{ExpectedFailure, "the test is expected to fail"}

// command checks one command of a RUN: line, if it runs a pipeline.
func (f *file) command(item extract.Item) {
	program := item.Text
	ours := f.tool.is(program.String())
	table := model.TableOf(f.real.to)
	args := f.tool.sort(item.Args, ours, func(name string) bool { return table.Lookup(name) != nil })
	why := f.doubt(item, ours, &args)
	if args.has("run-reproducer") {
		f.reproducer = why
	}
	if !holdsPipeline(program, ours, &args, table) {
		return
	}
	if why != nil {
		f.skipCommand(program.Text, why, &args)
		return
	}
	s := subject{releases: f.real, strict: true}
	s.ownRoot = !f.tool.hasFlag("no-implicit-module") || args.has("no-implicit-module")
	s.expectsErrors = args.has("verify-diagnostics")
	words := args.passes
	if stray, ok := args.stray(); ok {
		words = slices.Insert(words, 0, stray)
	}
	texts := make([]extract.Text, len(words))
	for i, word := range words {
		texts[i] = word.Text
		s.flags = append(s.flags, word.String())
	}
	s.text, s.nested = extract.Join(texts), args.specs == nil
	f.judge(s)
}

// holdsPipeline tells the commands that run passes from FileCheck and the like.
func holdsPipeline(program extract.Word, ours bool, args *arguments, table model.Table) bool {
	name := program.String()
	switch {
	case args.specs != nil:
		return true
	case ours || isOptTool(name):
		return args.passes != nil || args.vague != nil
	case withoutVersion(baseName(name)) == "opt":
		return args.llvm != nil
	case !program.Vague:
		return false
	}
	// A whole command may hide behind a substitution in braces.
	return strings.HasPrefix(name, "%{") || slices.ContainsFunc(args.passes, func(word extract.Word) bool {
		flag, _ := splitFlag(word.String())
		return table.Lookup(flag) != nil
	})
}

// doubt returns why the pipeline of a command cannot be judged, or nil.
func (f *file) doubt(item extract.Item, ours bool, args *arguments) *doubt {
	unknown := func(word extract.Word) *doubt {
		return &doubt{Substitution, "it is not known what " + printable.Quote(word.String()) + " stands for"}
	}
	switch {
	case f.facts.Fails:
		return expectedToFail
	case item.MayFail:
		return &doubt{ExpectedFailure, "the command is expected or allowed to fail"}
	case !ours && item.Text.Vague && strings.ContainsAny(baseName(item.Text.String()), "%$"):
		return unknown(item.Text)
	case !ours:
		return &doubt{OtherTool, printable.Quote(baseName(item.Text.String())) + " is not the tool of " + f.config.Name}
	case args.vague != nil:
		return unknown(*args.vague)
	case args.has("load-pass-plugin") || args.has("load-dialect-plugin"):
		return &doubt{Plugin, "the command loads a plugin"}
	}
	return nil
}

// skipCommand counts a command as skipped, unless its pipeline text is malformed.
func (f *file) skipCommand(program extract.Text, why *doubt, args *arguments) {
	switch {
	case args.specs != nil: // only the last is read
		f.skip(program, why, args.specs[len(args.specs)-1], true)
	case args.llvm != nil:
		f.skip(program, why, args.llvm[len(args.llvm)-1], false)
	default:
		f.conclude(program, nil, why)
	}
}

// skip counts what starts at start as skipped, unless its spec is malformed
// whatever the names in it mean. Of a spec that is not all there, or that is not
// for MLIR's parser, only the brackets are checked.
func (f *file) skip(start extract.Text, why *doubt, spec extract.Word, forMLIR bool) {
	var found []diag.Diagnostic
	if why.reason != ExpectedFailure {
		codes := []report.Code{report.Unclosed}
		if forMLIR && !spec.Vague {
			codes = append(codes, report.Syntax, report.NotMLIR, report.Empty, report.BadAnchor)
		}
		_, err := f.nothing.Parse(spec.String(), pipeline.AllowUnknown(), pipeline.Strict())
		if err != nil && why.reason == OtherTool { // one built on an early MLIR needs no outer anchor
			_, err = f.nothing.Parse(spec.String(), pipeline.AllowUnknown(), pipeline.Strict(), pipeline.Anchor("builtin.module"))
		}
		found = slices.DeleteFunc(errorsOf(err), func(d diag.Diagnostic) bool { return !slices.Contains(codes, d.Code) })
	}
	if len(found) > 0 {
		start = spec.Text
	}
	f.conclude(start, found, why)
}
