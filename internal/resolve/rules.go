package resolve

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/migration"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/render/canon"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// This file reports the values that releases of MLIR read differently.

const stateRules = "import the tool again, or set `rules` in its catalog"

// nameIn returns the name in the key of an option of the pass at hand.
func (r *Resolver) nameIn(option syntax.Option) report.Span {
	if r.entry == nil {
		return syntax.Unwrap(r.src, option.Key)
	}
	return r.entry.ValueRules.Name(r.src, option.Key)
}

// asParsed drops the white space before a float in a list, as strtod does.
func asParsed(src string, f *model.Field, item report.Span) report.Span {
	if trimmed := syntax.Trim(src, item); f.Kind == model.Float && !trimmed.Empty() {
		item.Start = trimmed.Start
	}
	return item
}

// readingOf returns the value, or the items, that the rules find after an `=`.
func readingOf(rules syntax.Rules, f *model.Field, written string) []string {
	value := rules.Unwrap(written, syntax.Whole(written))
	if !f.List {
		return []string{value.In(written)}
	}
	var items []string
	for item := range rules.Items(written, value) {
		items = append(items, asParsed(written, f, item).In(written))
	}
	return items
}

// checkWrapping reports a value that an old or unknown release does not read as the
// current ones do, and returns false after an error.
func (r *Resolver) checkWrapping(f *model.Field, option syntax.Option) bool {
	rules := f.ValueRules
	if rules == syntax.MLIR20 && r.config.OtherRelease == "" {
		return true
	}
	written := syntax.Trim(r.src, option.Value).In(r.src)
	if tool := r.config.OtherRelease; tool != "" && !syntax.Portable(written, f.IsText()) {
		r.list.Errorf(option.Value, report.ValueRules, "%s may read this value differently from the catalog's release", printable.Quote(tool)).Hint =
			"import that tool with `pipeopt catalog import`, and select its catalog"
		return false
	}
	if rules == syntax.UnknownRules {
		if syntax.Portable(written, f.IsText()) {
			return true
		}
		r.add(option.Value, r.withRespelling(f, option, diag.Diagnostic{Code: report.ValueRules, Message: readDifferently(written), Hint: stateRules}))
		return false
	}

	read := readingOf(rules, f, written)
	hangs := f.List && rules.Hangs(strings.Join(read, ",")) // checkItems says so
	if hangs || f.Nests() || slices.Equal(read, readingOf(syntax.MLIR20, f, written)) {
		return true
	}
	for _, item := range read {
		if _, problem := f.ParseScalar(item); problem != nil {
			problem.Hint = whatItKeeps(rules, f, written)
			r.add(option.Value, r.withRespelling(f, option, *problem))
			return false
		}
	}
	quoted := make([]string, len(read))
	for i, item := range read {
		quoted[i] = printable.Quote(item)
	}
	message := "this release reads `" + f.Name + "` as " + quoted[0]
	if f.List {
		message = "this release reads `" + f.Name + "` as the list of " + strings.Join(quoted[:min(len(quoted), 8)], ", ")
	}
	r.add(option.Value, r.withRespelling(f, option, optionWarning(report.ValueRules, f, message, whatItKeeps(rules, f, written))))
	return true
}

func readDifferently(text string) string {
	what := printable.Quote(text)
	if text == "" {
		what = "an empty list"
	}
	return "releases of MLIR read " + what + " differently, and the catalog does not say which its tool follows"
}

// whatItKeeps says why an old release reads the value as it does.
func whatItKeeps(rules syntax.Rules, f *model.Field, written string) string {
	switch {
	case f.List && len(readingOf(syntax.MLIR20, f, written)) == 0:
		return "there is no empty list before MLIR 20; leave the option out"
	case rules == syntax.MLIR16:
		return "quotes and braces are part of a value before MLIR 19"
	case f.List:
		return "MLIR 19 takes the items of a list as they stand"
	}
	return "MLIR 19 takes the outer quotes or braces off a value only if it has three characters or more, and then whether or not they are a pair"
}

// withRespelling adds to d the text that gives the tool what a current release would
// read, if there is one. That is a guess, since the text may be meant as it stands.
func (r *Resolver) withRespelling(f *model.Field, option syntax.Option, d diag.Diagnostic) diag.Diagnostic {
	d.Option = f.Name
	if r.list.Full() || r.list.CountOnly {
		return d
	}
	meant := readingOf(syntax.MLIR20, f, option.Value.In(r.src))
	spelling, tight, _ := canon.Spell(f, strings.Join(meant, ","))
	mended := f.Name + "=" + spelling
	if tight && slices.Equal(readingOf(f.ValueRules, f, spelling), meant) && r.accepts(r.entry, r.entry.Schema, mended) {
		d.Hint = "write " + printable.Quote(mended) + ": " + d.Hint
		if f.ValueRules == syntax.UnknownRules {
			d.Hint = "write " + printable.Quote(mended) + ", " + stateRules
		}
		d.Guess = report.Replace(option.Value, spelling)
	}
	return d
}

// checkItems refuses a list, without its wrapping, that the tool cannot read or that
// we cannot tell the items of. An option of unknown type that names files may be a list.
func (r *Resolver) checkItems(f *model.Field, in report.Span) bool {
	text := in.In(r.src)
	mayListFiles := f.Kind == model.Unknown && f.File && text != ""
	switch {
	case f.ValueRules == syntax.UnknownRules && (f.List || mayListFiles) && !syntax.PortableList(text):
		r.add(in, diag.Diagnostic{Code: report.ValueRules, Option: f.Name, Message: readDifferently(text), Hint: stateRules})
		return false
	case f.List && f.ValueRules.Hangs(text):
		r.add(in, diag.Diagnostic{
			Code: report.ValueRules, Option: f.Name,
			Message: "this release finds a quote or bracket in the list " + printable.Quote(text) + " that is never closed, and then never ends",
			Hint:    "before MLIR 20, write the items bare, and close each quote and bracket in them",
		})
		return false
	}
	return true
}

// refuseSpaceAfterBrackets reports the one way in which the grammar of a release is
// narrower than that of the later ones.
func (r *Resolver) refuseSpaceAfterBrackets(spec *syntax.Spec, in report.Span) {
	const lastStrictRelease = 16
	if !r.parser.Strict {
		return
	}
	if release := migration.ReleaseOf(r.table); release == 0 || release > lastStrictRelease {
		return
	}
	syntax.Walk(spec.Elements, func(e *syntax.Element) {
		rest := report.Span{Start: e.Span().End, End: in.End}
		space := report.Span{Start: rest.Start, End: syntax.Trim(r.src, rest).Start}
		if e.Span() == e.Name || e.Broken || space.Empty() {
			return
		}
		d := r.list.Errorf(space, report.NotMLIR, "before release 17, mlir-opt does not take white space after a closing bracket")
		d.Hint = "remove it"
		d.Edit = report.Replace(space, "")
	})
}
