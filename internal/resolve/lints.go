package resolve

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// This file warns of the slips in options that mlir-opt takes without a word.

func optionWarning(code report.Code, f *model.Field, message, hint string) diag.Diagnostic {
	return diag.Diagnostic{Severity: diag.SeverityWarning, Code: code, Option: f.Name, Message: message, Hint: hint}
}

func (r *Resolver) warnOption(at report.Span, code report.Code, f *model.Field, message, hint string) {
	r.add(at, optionWarning(code, f, message, hint))
}

func (r *Resolver) emptyKey(options []syntax.Option, i int) {
	at := options[i].Span()
	r.add(at, diag.Diagnostic{
		Severity: diag.SeverityWarning, Code: report.EmptyKey,
		Message: printable.Quote(at.In(r.src)) + " has no option name, so it is ignored",
		Hint:    "remove it, or the space before `=`",
		Guess:   report.Replace(at, ""),
	})
}

func (r *Resolver) lintOptionName(f *model.Field, option syntax.Option) {
	name := r.keyOf(option)
	if d, due := f.Deprecation(name); due {
		if f.Deprecated == "" { // only the name is old
			d.Edit = report.Replace(option.Key, f.Name)
		}
		r.add(option.Key, d)
	}
	if r.parser.Strict && name != f.Name {
		r.refuseAlias(r.nameIn(option), f.Name)
	}
}

// spacelessGap returns the tabs and newlines that alone end the value of an option.
// mlir-opt would read on through them.
func (r *Resolver) spacelessGap(group *syntax.Group, i int) (report.Span, bool) {
	gap := syntax.Gap(group.Options, i)
	return gap, !group.Options[i].Bare() && !group.Angled(r.src) && syntax.LacksSpace(gap.In(r.src))
}

// readsOn reports whether mlir-opt takes any text as more of f's value. Other types
// make it refuse the whole, so that no meaning is lost.
func readsOn(f *model.Field) bool { return f.Kind == model.String || f.Kind == model.Unknown }

// lintGap warns where the tool would take the next option as more of f's value.
func (r *Resolver) lintGap(f *model.Field, group *syntax.Group, i int) {
	if r.parser.Strict || !r.forTool() || !readsOn(f) {
		return // it is an error already, or text that no tool reads that way
	}
	if gap, spaceless := r.spacelessGap(group, i); spaceless {
		r.warnNoSpace(gap, f.Name)
	}
}

func (r *Resolver) warnNoSpace(gap report.Span, option string) {
	r.add(gap, diag.Diagnostic{
		Severity: diag.SeverityWarning, Code: report.NoSpace, Option: option,
		Message: "the value of " + printable.Quote(option) + " ends here, but mlir-opt would read on to the next space",
		Hint:    "add a space, or quote the whole value",
		Guess:   report.Replace(syntax.At(gap.End), " "),
	})
}

// lintDroppedSpace warns of white space that the options of an unknown pass lose
// when they are kept, although its tool would take it as part of a value.
func (r *Resolver) lintDroppedSpace(spec *syntax.Spec, group *syntax.Group) {
	if r.parser.Strict || group.Broken {
		return
	}
	for i, option := range group.Options {
		if gap, spaceless := r.spacelessGap(group, i); spaceless {
			r.warnNoSpace(gap, r.keyOf(option))
		}
	}
	if !group.Angled(r.src) || spec.HasComment(group.Span()) {
		return
	}
	// LLVM's opt ends a value only at a semicolon or at the bracket.
	for i, option := range group.Options {
		rest := report.Span{Start: option.Value.End, End: group.Close.Start}
		after := report.Span{Start: rest.Start, End: syntax.Trim(r.src, rest).Start}
		isKept := after.In(r.src) == " " && !syntax.Gap(group.Options, i).Empty()
		if option.Bare() || after.Empty() || isKept {
			continue
		}
		d := r.list.Warnf(after, report.NoSpace, "the value of %s ends here, but opt would keep this white space in it", printable.Quote(r.keyOf(option)))
		d.Hint = "remove the white space; the key and the canonical text leave it out"
	}
}

func (r *Resolver) lintEmptyValue(f *model.Field, option syntax.Option, value report.Span) {
	if option.Bare() || !value.Empty() || f.List {
		return
	}
	const hint = "if a shell variable was meant to stand here, it is unset; otherwise write the value"
	switch f.Kind {
	case model.Bool:
		r.warnOption(option.Span(), report.EmptyValue, f, "the empty value of `"+f.Name+"` means true", hint)
	case model.Float:
		r.warnOption(option.Span(), report.EmptyValue, f, "the empty value of `"+f.Name+"` means 0", hint)
	}
}

func (r *Resolver) lintItem(f *model.Field, in report.Span, canonical string) {
	text := in.In(r.src)
	switch {
	case (f.Kind == model.Int || f.Kind == model.Uint) && looksDecimalButIsOctal(text):
		d := optionWarning(report.Octal, f, printable.Quote(text)+" is octal, so it means "+canonical, "remove the leading 0, or write `"+canonical+"`")
		d.Guess = report.Replace(in, canonical)
		r.add(in, d)
	case (f.Kind == model.String || f.Open) && !f.HoldsPipeline:
		if hint := syntax.OddCharacter(text); hint != "" {
			r.warnOption(in, report.OddCharacter, f, "the value of `"+f.Name+"` is "+printable.Quote(text)+", character for character", hint)
		}
	}
}

// looksDecimalButIsOctal is false for a single digit, which means the same in both.
func looksDecimalButIsOctal(integer string) bool {
	digits := strings.TrimPrefix(integer, "-")
	return len(strings.TrimLeft(digits, "0")) > 1 && digits[0] == '0' && digits[1] <= '9'
}
