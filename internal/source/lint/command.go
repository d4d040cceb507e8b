package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/resolve"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/source/extract"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

var expectedToFail = &doubt{ExpectedFailure, "the test is expected to fail, or is never run"}

func computed(word extract.Word) *doubt {
	return &doubt{Substitution, "it is not known what " + printable.Quote(word.String()) + " stands for"}
}

// command checks one command, if it runs a pipeline.
func (f *file) command(item extract.Item) {
	name := programName(item.Text.String())
	t := f.toolFor(name)
	f.runsTool(t)
	f.runsOtherTool = f.runsOtherTool || t == nil && isOptTool(name)
	inv := readCommand(item, cmp.Or(t, f.setup.standard), f.readerFor(name, t))
	if item.MayGrow && inv.awaitsValue() {
		f.command(item.Grown())
		return
	}
	why := f.doubtAbout(inv, t)
	if inv.On("run-reproducer") {
		f.reproducer = reproducerRun{t, why}
	}
	if !f.holdsPipeline(inv, t) {
		return
	}
	spec, hasSpec := inv.Last(cmdline.Pipeline)
	switch {
	case why == nil && item.Unquoted != nil:
		d := failure(report.Span{End: item.Unquoted.Len()}, report.BadFlag, "CMake gives this to the shell without its quotes, and the shell refuses the `(`")
		d.Hint = "add VERBATIM to the command"
		f.conclude(item.Unquoted.Text, []diag.Diagnostic{d}, nil)
	case why == nil && hasSpec && slices.Contains(inv.reader.SpecFlags, spec.Name):
		f.judge(subject{text: inv.value(spec).Text, tool: t, releases: t.ours, lenient: t.allowUnknown})
	case hasSpec && slices.Contains(inv.reader.SpecFlags, spec.Name): // its text is not that of mlir-opt
		f.conclude(item.Text.Text, nil, why)
	case why == nil:
		f.judgeCommand(inv, t, nil)
	case t != nil && why.reason == Substitution && (!hasSpec || !inv.value(spec).Vague):
		inv.reader.MayHave = cmdline.Any // what is computed may be a plug-in
		f.judgeCommand(readCommand(item, t, inv.reader), t, why)
	default:
		f.skipCommand(inv, why)
	}
}

// readerFor returns how to read the commands of a program. t is its tool, or nil.
func (f *file) readerFor(program string, t *tool) cmdline.Tool {
	if t != nil {
		return f.readerOf(t, program)
	}
	family := cmdline.FamilyOf(program)
	if isOptTool(program) {
		family = cmdline.MLIROpt
		if standard := f.readerOf(f.setup.standard, program); standard.Family == family {
			standard.MayHave = nil // its commands are counted even if no pass in them is known
			return standard
		}
	}
	return cmdline.Tool{Family: family}
}

// holdsPipeline tells the commands that run passes from FileCheck and the like.
func (f *file) holdsPipeline(inv invocation, t *tool) bool {
	if _, whole := inv.Last(cmdline.Pipeline); whole {
		return true
	}
	if t != nil && t.Catalog != nil || inv.Family == cmdline.MLIROpt {
		_, vague := inv.vague()
		hidesFlag := slices.ContainsFunc(inv.All(cmdline.Input), cmdline.Arg.LooksLikeFlag)
		return vague || hidesFlag || inv.Passes() != nil
	}
	if !inv.item.Text.Vague || !strings.ContainsAny(cmdline.BaseName(inv.Program), "%$") {
		return false
	}
	// The substitution may be a wrapper, and a whole command may hide behind one in braces.
	if slices.ContainsFunc(inv.All(cmdline.Input), func(arg cmdline.Arg) bool { return f.toolFor(arg.Value) != nil }) {
		return true
	}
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
	case len(inv.Having(cmdline.LoadsPlugin)) > 0:
		return &doubt{Plugin, "the command loads a plugin"}
	case vague:
		return computed(word)
	}
	return nil
}

// subjectOf returns the pipeline of a command, with all its words as one text.
func subjectOf(inv invocation, t *tool, words []extract.Word) subject {
	_, listed := inv.reader.Listed()["no-implicit-module"]
	s := subject{tool: t, releases: t.real, strict: t.Catalog != nil, nested: !inv.HasWholePipeline(), words: words}
	s.ownRoot = !listed || inv.On("no-implicit-module")
	s.expectsErrors = inv.On("verify-diagnostics")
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
	verdict := f.noteCommand(inv, t)
	if faults := inv.WordFaults(); faults != nil && why == nil && t.Catalog != nil {
		word := inv.item.Args[faults[0].Arg.Index]
		d := failure(report.Span{End: word.Len()}, report.BadFlag, faults[0].Message)
		d.Hint = faults[0].Hint
		f.conclude(word.Text, []diag.Diagnostic{d}, nil)
		return
	}
	if unlisted := inv.unlistedPass(); unlisted != "" {
		f.conclude(inv.item.Text.Text, nil, cmp.Or(why, &doubt{UnknownPass, printable.Quote(unlisted) + " is not in " + t.Name}))
		return
	}
	lenient := why != nil || t.allowUnknown
	words := inv.passWords(func(flag string) bool { return lenient || t.Catalog == nil || t.mayHave(flag) })
	if words == nil {
		if why != nil { // otherwise all its flags are the tool's own
			f.conclude(inv.item.Text.Text, nil, why)
		}
		return
	}
	s := subjectOf(inv, t, words)
	s.lenient = lenient || t.mayLackPassIn(s.text.String())
	s.partial = why
	s.verdict = verdict
	s.pinned = t.isOldRelease(inv.Program)
	s.lacksOptions = slices.ContainsFunc(inv.Passes(), func(arg cmdline.Arg) bool { return arg.Vague })
	if why != nil {
		s.start = inv.item.Text.Text
	}
	f.judge(s)
}

// unlistedPass returns a flag that may add a pass which no catalog lists, or "". With
// such a pass of a target, opt takes the flags of all others too.
func (inv invocation) unlistedPass() string {
	if inv.HasWholePipeline() {
		return ""
	}
	for _, arg := range inv.All(cmdline.Unknown) {
		if inv.reader.InOtherBuild(arg.Name) {
			return "-" + arg.Name
		}
	}
	return ""
}

// mayLackPassIn reports whether text names a pass that the tool may have although no catalog lists it.
func (t *tool) mayLackPassIn(text string) bool {
	language := t.Language()
	names := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" =,()<>", r) })
	return slices.ContainsFunc(names, func(name string) bool { return language.MayLack(t.real.to, name) })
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
		f.skip(program, why, inv.value(spec), inv.Family.Language())
	}
}

// warnOfLostPasses reports, in an upgrade, the removed passes that a tool without a
// catalog is given. Such a tool most likely has them from upstream, but not surely.
func (f *file) warnOfLostPasses(inv invocation) {
	t := f.setup.standard
	name := programName(inv.Program)
	inv.reader.MayHave = cmdline.Any
	words := readCommand(inv.item, t, inv.reader).passWords(cmdline.Any)
	// Another release of the catalog's own tool is not part of the upgrade.
	if t.upgrade == nil || words == nil || t.isFor(cmdline.Stem(name)) {
		return
	}
	s := subjectOf(inv, t, words)
	s.grammar = f.config.Grammar
	lost := s.lostPasses()
	for i, d := range lost {
		lost[i] = removedPass(d.Pass, report.Span{Start: d.Start.Offset, End: d.End.Offset}, t, printable.Quote(name), d.Hint)
	}
	f.reportAll(s.text, lost)
}

// skip counts what starts at start as skipped, unless its spec is malformed
// whatever the names in it mean. Of a spec that is not all there, or whose language
// needs a catalog, only the brackets are checked.
func (f *file) skip(start origin.Text, why *doubt, spec extract.Word, language model.LanguageName) {
	var found []diag.Diagnostic
	// A variable may hold the closing bracket, as when a pipeline is built up in steps.
	builtUp := spec.Vague && strings.Contains(spec.String(), "$")
	if why.reason != ExpectedFailure && !builtUp {
		codes := []report.Code{report.Unclosed}
		if language == resolve.LanguageOf(nil).Name() && !spec.Vague {
			codes = append(codes, report.Syntax, report.NotMLIR, report.Empty, report.BadAnchor)
		}
		_, err := f.parseAnyNames(spec.String(), resolve.Config{Strict: true})
		if err != nil && why.reason == OtherTool { // one built on an early MLIR needs no outer anchor
			_, err = f.parseAnyNames(spec.String(), resolve.Config{Strict: true, Anchor: "builtin.module"})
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
