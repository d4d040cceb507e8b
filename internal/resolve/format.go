package resolve

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// Format lays the text out with one element a line, or all on one line. Any names
// will do; the table only helps to tell what the tool makes of tabs and newlines.
func (r *Resolver) Format(oneLine bool) string {
	in, ok := r.whole()
	if !ok {
		return ""
	}
	spec := r.tree(in, 0)
	if r.list.Errors() > 0 {
		return ""
	}
	if anchor := r.config.Anchor; anchor != "" && spec.OuterAnchor() != anchor {
		// The text is valid, so only a limit can be wrong with it now.
		*r.list = report.List{File: r.list.File, Source: anchor + "(\n" + in.In(r.src) + "\n)"}
		r.src = r.list.Source
		return r.Format(oneLine)
	}
	r.parser.NeedOuterAnchor(spec)
	kept := r.gapsToKeep(spec)
	var formatted string
	if oneLine {
		formatted = syntax.OneLine(r.src, spec.Elements, kept)
	} else {
		formatted = r.layout(spec, kept)
	}
	if r.list.Errors() == 0 && !syntax.SameTokens(in.In(r.src), formatted) {
		r.list.Errorf(report.Nowhere, report.Unprintable, "another layout would change what a lone quote or brace means").Hint =
			"put quotes or braces around the value that holds it"
	}
	if r.list.Errors() == 0 {
		r.language.CheckLayout(r, in, formatted)
	}
	return formatted
}

func (r *Resolver) layout(spec *syntax.Spec, kept syntax.KeptGaps) string {
	syntax.Walk(spec.Elements, func(e *syntax.Element) {
		if name := e.Name.In(r.src); strings.Count(name, "[") > strings.Count(name, "]") {
			r.list.Errorf(e.Name, report.Syntax, "%s opens square brackets, which are no part of a spec", printable.Quote(name)).Hint =
				"a layout would split what they hold, so keep this text on one line"
		}
	})
	text, fits := syntax.Layout(spec, kept)
	if !fits {
		r.list.Errorf(report.Nowhere, report.Limit, "laid out, the spec would be larger than the limit of %d MiB", syntax.MaxSize>>20).Hint =
			"keep it on one line"
	}
	return text
}

// gapsToKeep looks at each tab or newline that alone ends a value. To mlir-opt it is
// part of the value, and a layout would put a space there. Where the tool would then
// refuse the text, the gap stays. Where it would read another meaning, that is the
// meaning which pipeopt has read all along, and there is a warning.
func (r *Resolver) gapsToKeep(spec *syntax.Spec) syntax.KeptGaps {
	kept := syntax.KeptGaps{}
	syntax.Walk(spec.Elements, func(e *syntax.Element) {
		if len(e.Groups) != 1 {
			return
		}
		group := &e.Groups[0]
		var gaps []int
		for i := range group.Options {
			if _, spaceless := r.spacelessGap(group, i); spaceless {
				gaps = append(gaps, i)
			}
		}
		if gaps != nil {
			r.judgeGaps(e, gaps, kept)
		}
	})
	return kept
}

// judgeGaps adds to kept those of the gaps, given by the option before each, that must stay.
func (r *Resolver) judgeGaps(e *syntax.Element, gaps []int, kept syntax.KeptGaps) {
	group := &e.Groups[0]
	entry := r.table.Lookup(e.Name.In(r.src))
	validWithSpaces := entry != nil && r.valid(entry, entry.Schema, group.Inner().In(r.src))
	for _, i := range gaps {
		option := group.Options[i]
		gap := syntax.Gap(group.Options, i)
		switch {
		case validWithSpaces:
			if f := entry.Lookup(r.keyOf(option)); f == nil || entry.FromCatalog() && (readsOn(f) || f.List) {
				r.warnNoSpace(gap, r.keyOf(option))
			}
		case entry == nil && !r.goesOn(option, group.Options[i+1]):
			r.warnNoSpace(gap, r.keyOf(option))
		default:
			keepRun(r.src, group, i, kept)
			d := r.list.Warnf(gap, report.NoSpace, "this white space stays, because to mlir-opt it is inside the value of %s", printable.Quote(r.keyOf(option)))
			d.Hint = "pipeopt ends the value here; remove the white space, or quote the whole value"
		}
	}
}

// keepRun keeps the gap after an option, and those after the further pieces of its value.
func keepRun(src string, group *syntax.Group, i int, kept syntax.KeptGaps) {
	for ; i < len(group.Options); i++ {
		gap := syntax.Gap(group.Options, i)
		if kept[gap.Start] || !syntax.LacksSpace(gap.In(src)) {
			return
		}
		kept[gap.Start] = true
	}
}

// goesOn reports whether next is plainly more of the value of option, and no option itself.
func (r *Resolver) goesOn(option, next syntax.Option) bool {
	value := option.Value.In(r.src)
	key := r.keyOf(next)
	hasOpenBracket := strings.Count(value, "(")+strings.Count(value, "[") > strings.Count(value, ")")+strings.Count(value, "]")
	startsWithLetter := syntax.IsName(key) && (key[0] < '0' || key[0] > '9')
	return value == "" || strings.HasSuffix(value, ",") || hasOpenBracket || !startsWithLetter
}
