package llvm

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// parameterReader reads what stands between the brackets of one pass or adaptor.
type parameterReader struct {
	list   *report.List
	strict bool
	entry  *model.Entry

	values []model.Value
	given  map[*model.Field]report.Span // where each scalar was last given
}

// readGroup returns the values that a pair of angle brackets gives an entry. They
// end the element, and are report.Nowhere if it has none.
func readGroup(entry *model.Entry, element, brackets report.Span, list *report.List, strict bool) []model.Value {
	p := &parameterReader{list: list, strict: strict, entry: entry, values: entry.Defaults}
	before := list.Errors()
	switch {
	case brackets == report.Nowhere:
	case len(entry.Fields) == 0:
		d := p.errorf(brackets, report.UnknownOption, "`%s` takes no parameters", entry.Name)
		d.Hint = "remove the brackets"
		d.Guess = report.Replace(brackets, "")
	default:
		p.values = slices.Clone(entry.Defaults)
		p.given = map[*model.Field]report.Span{}
		p.readAll(report.Span{Start: brackets.Start + 1, End: brackets.End - 1})
	}
	for i, f := range entry.Fields {
		if f.Required && !p.values[i].Present && list.Errors() == before {
			p.missing(f, element, brackets)
		}
	}
	return p.values
}

func (p *parameterReader) missing(f *model.Field, element, brackets report.Span) {
	d := p.errorf(element, report.Required, "`%s` needs its parameter `%s`", p.entry.Name, f.Name)
	d.Option = f.Name
	d.Hint = "give it a value of type " + f.Type() + ", in angle brackets"
	if f.Kind != model.Enum {
		return
	}
	words := wordsOf(f)
	d.Hint = "give one of " + strings.Join(words, ", ") + ", in angle brackets"
	if slices.Contains(words, "O2") && brackets == report.Nowhere {
		d.Hint += ": `" + p.entry.Name + "<O2>`"
		d.Guess = report.Replace(element, p.entry.Name+"<O2>")
	}
}

func (p *parameterReader) readAll(in report.Span) {
	entry := p.entry
	words, ok := checkedWords(p.list, in)
	if !ok {
		return
	}
	if len(words) > 1 && entry.OneParameter {
		semicolon := words[0].room.End
		d := p.errorf(report.Span{Start: semicolon, End: in.End}, report.Syntax, "`%s` takes one parameter, and no `;`", entry.Name)
		d.Hint = "keep one"
		d.Guess = report.Replace(report.Span{Start: semicolon, End: in.End}, "")
		words = words[:1]
	}
	for i, w := range words {
		if p.strict {
			refuseLayout(p.list, report.Span{Start: w.room.Start, End: w.Start})
			refuseLayout(p.list, report.Span{Start: w.withBlanks(p.list.Source).End, End: w.room.End})
		}
		switch {
		case w.Start < w.End:
			p.read(w)
		case i < len(words)-1:
			semicolon := report.Span{Start: w.room.End, End: w.room.End + 1}
			d := p.errorf(semicolon, report.Syntax, "there is no parameter before this `;`")
			d.Hint = "remove it"
			d.Edit = report.Replace(semicolon, "")
		}
	}
}

// checkedWords returns the words between brackets, or false if opt would split them
// in another way.
func checkedWords(list *report.List, in report.Span) ([]word, bool) {
	src := list.Source
	words, stray := splitWords(src, in)
	if stray != report.Nowhere {
		d := list.Errorf(stray, report.Syntax, "a `;` is missing before %s", printable.Quote(stray.In(src)))
		d.Hint = "semicolons separate parameters, also across lines"
		end := words[len(words)-1].End
		d.Guess = report.Replace(report.Span{Start: end, End: end}, ";")
		return nil, false
	}
	for _, w := range words {
		if at := strings.IndexAny(w.In(src), ",()"); at >= 0 {
			mark := report.Span{Start: w.Start + at, End: w.Start + at + 1}
			d := list.Errorf(mark, report.Syntax, "a `%s` ends a pass for opt, even between angle brackets", mark.In(src))
			d.Hint = "no value can hold a comma or a parenthesis"
			if mark.In(src) == "," {
				d.Hint = "semicolons separate parameters, and " + d.Hint
				d.Guess = report.Replace(mark, ";")
			}
			return nil, false
		}
	}
	return words, true
}

// refuseLayout reports white space and comments, which only pipeopt allows.
func refuseLayout(list *report.List, gap report.Span) {
	if gap.Start < gap.End {
		d := list.Errorf(gap, report.NotOpt, "opt takes no white space and no comments")
		d.Hint = "remove it"
		d.Edit = report.Replace(gap, "")
	}
}

func (p *parameterReader) errorf(at report.Span, code report.Code, format string, args ...any) *diag.Diagnostic {
	d := p.list.Errorf(at, code, format, args...)
	d.Pass = p.entry.Name
	return d
}

func (p *parameterReader) warnf(at report.Span, f *model.Field, code report.Code, format string, args ...any) *diag.Diagnostic {
	d := p.list.Warnf(at, code, format, args...)
	d.Pass = p.entry.Name
	d.Option = f.Name
	return d
}

func (p *parameterReader) read(w word) {
	src := p.list.Source
	f, value := fieldOf(p.entry.Schema, w.In(src))
	if f == nil {
		p.unknown(w.Span)
		return
	}
	blanks := report.Span{Start: w.End, End: w.withBlanks(src).End}
	if f.Kind != model.String && p.strict {
		refuseLayout(p.list, blanks)
	}
	if f.Kind == model.String && blanks.Start < blanks.End {
		value += blanks.In(src)
		d := p.warnf(blanks, f, report.NoSpace, "this white space is part of the value of `%s`", f.Name)
		d.Hint = "remove it"
		d.Guess = report.Replace(blanks, "")
	}
	canonical, ok := p.scalar(f, value, w.Span)
	if !ok {
		return
	}
	v := &p.values[f.Index]
	if f.List {
		if !v.Given {
			*v = model.Value{Present: true, Given: true}
		}
		v.Items = append(v.Items, model.Scalar(canonical))
		return
	}
	if earlier, again := p.given[f]; again && v.Text != canonical {
		d := p.warnf(earlier, f, report.RepeatedOption, "%s has no effect, because %s follows",
			printable.Quote(earlier.In(src)), printable.Quote(w.In(src)))
		d.Hint = "remove one of the two"
	}
	p.given[f] = w.Span
	*v = model.Value{Present: true, Given: true, Text: canonical}
}

// fieldOf returns the field that a word sets, and the text of its value.
func fieldOf(schema *model.Schema, text string) (*model.Field, string) {
	name, value, hasValue := strings.Cut(text, "=")
	if f := schema.Lookup(name); f != nil && !f.Bare && !f.Nests() && f.Kind != model.Map {
		switch {
		case f.Kind == model.Bool && !hasValue:
			return f, "true"
		case f.Kind != model.Bool && hasValue:
			return f, value
		}
	}
	if name, negated := strings.CutPrefix(text, "no-"); negated {
		if f := schema.Lookup(name); f != nil && f.Kind == model.Bool && !f.OnlyOn {
			return f, "false"
		}
	}
	for _, f := range schema.Fields {
		// If there is only one field, a wrong word is a bad value of that field.
		if f.Bare && (slices.Contains(f.Enum, text) || len(schema.Fields) == 1) {
			return f, text
		}
	}
	return nil, ""
}

// allWords returns all that may stand between the brackets of a pass. A word that ends
// in `=` needs a value.
func allWords(schema *model.Schema) []string {
	var words []string
	for _, f := range schema.Fields {
		words = append(words, wordsOf(f)...)
	}
	return words
}

// wordsOf is allWords for one field.
func wordsOf(f *model.Field) []string {
	var words []string
	switch {
	case f.Kind == model.Enum:
		for _, value := range f.Enum {
			words = append(words, Spell(f, value))
		}
	case f.Kind == model.Bool && f.OnlyOn:
		words = []string{f.Name}
	case f.Kind == model.Bool:
		words = []string{f.Name, "no-" + f.Name}
	case !f.Bare:
		words = []string{f.Name + "="}
	}
	return words
}
