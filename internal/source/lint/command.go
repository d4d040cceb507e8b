package lint

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/source/extract"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

var expectedToFail = &doubt{ExpectedFailure, "the test is expected to fail, or is never run"}

func computed(word extract.Word) *doubt {
	return &doubt{Substitution, "it is not known what " + printable.Quote(word.String()) + " stands for"}
}

// command checks one command, if it runs a pipeline.
func (f *file) command(item extract.Item) {
	name := programName(item.Text.String())
	t := f.setup.toolFor(name)
	var inv invocation
	switch {
	case t != nil:
		inv = readCommand(item, t, t.reader.Family)
		f.runsTool(t)
	case isOptTool(name):
		inv = readCommand(item, f.setup.standard, cmdline.MLIROpt)
	default:
		inv = readCommand(item, f.setup.standard, cmdline.FamilyOf(name))
	}
	if item.MayGrow && inv.awaitsValue() {
		f.command(item.Grown())
		return
	}
	why := f.doubtAbout(inv, t)
	if inv.has("run-reproducer") {
		f.reproducer = reproducerRun{t, why}
	}
	if !f.holdsPipeline(inv, t) {
		return
	}
	spec, hasSpec := inv.Last(cmdline.Pipeline)
	switch {
	case why == nil:
		f.judgeCommand(inv, t, nil)
	case t != nil && why.reason == Substitution && (!hasSpec || !inv.value(spec).Vague):
		f.judgeCommand(inv, t, why)
	default:
		f.skipCommand(inv, why)
	}
}

// holdsPipeline tells the commands that run passes from FileCheck and the like.
func (f *file) holdsPipeline(inv invocation, t *tool) bool {
	if _, whole := inv.Last(cmdline.Pipeline); whole {
		return true
	}
	if t != nil && t.Catalog != nil || inv.Family == cmdline.MLIROpt {
		_, vague := inv.vague()
		hidesFlag := slices.ContainsFunc(inv.All(cmdline.Input), func(arg cmdline.Arg) bool { return isFlagAsInput(arg.Value) })
		return vague || hidesFlag || inv.All(cmdline.Pass, cmdline.Unknown) != nil
	}
	if !inv.item.Text.Vague || !strings.ContainsAny(cmdline.BaseName(inv.Program), "%$") {
		return false
	}
	// A whole command may hide behind a substitution in braces.
	return strings.HasPrefix(inv.Program, "%{") || slices.ContainsFunc(inv.Args, func(arg cmdline.Arg) bool {
		return f.setup.standard.hasPass(arg.Name)
	})
}

// doubtAbout returns why the pipeline of a command cannot be judged in full, or nil.
func (f *file) doubtAbout(inv invocation, t *tool) *doubt {
	program := inv.item.Text
	name := programName(program.String())
	word, vague := inv.vague()
	switch {
	case f.facts.Fails:
		return expectedToFail
	case inv.item.MayFail:
		return &doubt{ExpectedFailure, "the command is expected or allowed to fail"}
	case t == nil && program.Vague && strings.ContainsAny(name, "%$"):
		return computed(program)
	case t == nil:
		return &doubt{OtherTool, printable.Quote(name) + " is not the tool of " + f.setup.standard.Name}
	case inv.has("load-pass-plugin") || inv.has("load-dialect-plugin") || inv.has("load"):
		return &doubt{Plugin, "the command loads a plugin"}
	case vague:
		return computed(word)
	}
	return nil
}

// subjectOf returns the pipeline of a command, with all its words as one text.
func subjectOf(inv invocation, t *tool, words []extract.Word) subject {
	_, whole := inv.Last(cmdline.Pipeline)
	_, listed := slices.BinarySearch(t.reader.Flags, "no-implicit-module")
	s := subject{tool: t, releases: t.real, strict: t.Catalog != nil, nested: !whole, words: words}
	s.ownRoot = !listed || inv.On("no-implicit-module")
	s.expectsErrors = inv.has("verify-diagnostics")
	texts := make([]origin.Text, len(words))
	for i, word := range words {
		texts[i] = word.Text
		s.flags = append(s.flags, word.String())
	}
	s.text = origin.Join(texts)
	return s
}

// judgeCommand checks a command of a known tool. With a doubt, some of its words
// are not known, and only what is wrong whatever they stand for is reported.
func (f *file) judgeCommand(inv invocation, t *tool, why *doubt) {
	if t.IsLLVM() {
		f.judgeOpt(inv, t, why)
		return
	}
	if stray, found := inv.stray(model.TableOf(t.real.to)); found && why == nil && t.Catalog != nil {
		d := failure(report.Span{End: stray.Len()}, report.BadFlag, "the tool takes "+printable.Quote(stray.String())+" for an input file")
		d.Hint = `a pass's options need quotes, as in --pass="a=1 b=2", and the tool reads one input`
		if strings.HasPrefix(stray.String(), "-") {
			d.Hint = "every word after `--` is an input; remove the `--`"
		}
		f.conclude(stray.Text, []diag.Diagnostic{d}, nil)
		return
	}
	lenient := why != nil || t.allowUnknown
	words := inv.passWords(lenient || t.incomplete || t.Catalog == nil)
	if words == nil {
		if why != nil { // otherwise all its flags are the tool's own
			f.conclude(inv.item.Text.Text, nil, why)
		}
		return
	}
	s := subjectOf(inv, t, words)
	s.lenient = lenient
	s.partial = why
	if why != nil {
		s.start = inv.item.Text.Text
	}
	f.judge(s)
}

// skipCommand counts a command as skipped, unless its pipeline text is malformed.
func (f *file) skipCommand(inv invocation, why *doubt) {
	program := inv.item.Text.Text
	if why.reason == OtherTool && inv.Family == cmdline.MLIROpt {
		f.warnOfLostPasses(inv)
	}
	spec, hasSpec := inv.Last(cmdline.Pipeline) // only the last is read
	switch {
	case !hasSpec:
		f.conclude(program, nil, why)
	case spec.Name == "p" && why.reason == OtherTool && inv.Family == cmdline.MLIROpt: // xDSL's has another syntax
		f.conclude(program, nil, why)
	default:
		f.skip(program, why, inv.value(spec), inv.Family != cmdline.Opt && inv.Family != cmdline.LLC)
	}
}

// warnOfLostPasses reports, in an upgrade, the removed passes that a tool without a
// catalog is given. Such a tool most likely has them from upstream, but not surely.
func (f *file) warnOfLostPasses(inv invocation) {
	t := f.setup.standard
	name := programName(inv.Program)
	words := inv.passWords(true)
	// Another release of the catalog's own tool is not part of the upgrade.
	if t.upgrade == nil || words == nil || t.hasName(cmdline.Stem(name)) {
		return
	}
	s := subjectOf(inv, t, words)
	lost := s.lostPasses()
	for i, d := range lost {
		lost[i] = removedPass(d.Pass, report.Span{Start: d.Start.Offset, End: d.End.Offset}, t, printable.Quote(name), d.Hint)
	}
	f.reportAll(s.text, lost)
}

// skip counts what starts at start as skipped, unless its spec is malformed
// whatever the names in it mean. Of a spec that is not all there, or that is not
// for MLIR's parser, only the brackets are checked.
func (f *file) skip(start origin.Text, why *doubt, spec extract.Word, forMLIR bool) {
	var found []diag.Diagnostic
	// A variable may hold the closing bracket, as when a pipeline is built up in steps.
	builtUp := spec.Vague && strings.Contains(spec.String(), "$")
	if why.reason != ExpectedFailure && !builtUp {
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
	for i := range found {
		found[i].Edit = diag.Edit{} // nothing is certain about a tool that is not known
	}
	if len(found) > 0 {
		start = spec.Text
	}
	f.conclude(start, found, why)
}
