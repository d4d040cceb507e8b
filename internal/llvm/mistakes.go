package llvm

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/model"
)

// unknown reports a word that sets no field.
func (p *parameterReader) unknown(at report.Span) {
	text := at.In(p.list.Source)
	d := p.errorf(at, report.UnknownOption, "`%s` has no parameter %s", p.entry.Name, printable.Quote(text))
	if !p.list.Kept(d) {
		return
	}
	name, value, hasValue := strings.Cut(text, "=")
	d.Option = strings.TrimPrefix(name, "no-")
	f := p.entry.Lookup(strings.TrimPrefix(name, "no-"))
	if f == nil {
		f = p.entry.Lookup(name)
	}
	propose := func(hint, word string) {
		d.Hint = hint + printable.Quote(word)
		d.Guess = report.Replace(at, word)
	}
	spaced := strings.Fields(text)
	switch {
	case p.entry.Name == "instcombine" && text == "no-use-loop-info":
		d.Hint = "it was the default, and the choice is gone, so leave it out"
		d.Edit = report.Replace(withSeparator(p.list.Source, at), "")
	case len(spaced) > 1 && !slices.ContainsFunc(spaced, p.isWrong):
		propose("semicolons separate parameters: ", strings.Join(spaced, ";"))
	case f != nil && hasValue && !p.isWrong(respell(f, value)):
		propose("write ", respell(f, value))
	case f != nil && f.OnlyOn:
		d.Hint = "`" + f.Name + "` is off unless it is given, so leave it out"
	case f != nil && f.Kind != model.Bool && !f.Bare:
		d.Hint = "write `" + f.Name + "=` and a value of type " + f.Type()
	default:
		words := allWords(p.entry.Schema)
		d.Hint = "its parameters are " + strings.Join(words, ", ")
		if hasValue {
			name += "="
		}
		near := nearest(name, words)
		if strings.HasSuffix(near, "=") {
			near += value
		}
		if near != "" && !p.isWrong(near) {
			d.Hint = "did you mean " + printable.Quote(near) + "?"
			d.Guess = report.Replace(at, near)
		}
	}
}

// withSeparator returns the place of a word with the `;` beside it, or with its
// brackets if it is alone.
func withSeparator(src string, at report.Span) report.Span {
	switch before, after := src[at.Start-1], src[at.End]; {
	case after == ';':
		at.End++
	case before == ';':
		at.Start--
	case before == '<' && after == '>':
		at.Start--
		at.End++
	}
	return at
}

// nearest is suggest.Nearest, except that `O9` is as near to one level as to another.
func nearest(word string, words []string) string {
	near := suggest.Nearest(word, words)
	if len(near) == len("O2") && !strings.EqualFold(near, word) {
		return ""
	}
	return near
}

// respell returns LLVM's word for what MLIR would write as `name=value`, or "".
func respell(f *model.Field, value string) string {
	canonical, problem := f.ParseScalar(value)
	if problem != nil {
		return ""
	}
	return Spell(f, canonical)
}

func (p *parameterReader) isWrong(word string) bool { return !takes(p.entry.Schema, word) }

// takes reports whether a word is a valid parameter.
func takes(schema *model.Schema, word string) bool {
	f, value := fieldOf(schema, word)
	if f == nil || word == "" || !canCarry(word) {
		return false
	}
	_, problem := parseValue(f, value)
	return problem == nil
}
