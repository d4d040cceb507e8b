package offer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// Cursor stands at the end of an unfinished text. Its methods follow the partial
// tree of that text down to the word that is being typed.
type Cursor struct {
	Table  model.Table
	text   string
	parser syntax.Parser
}

// At returns a cursor at the end of text.
func At(grammar syntax.Grammar, table model.Table, text string) Cursor {
	return Cursor{table, text, syntax.Parser{Grammar: grammar, Report: &report.List{Source: text, CountOnly: true}, Unfinished: true}}
}

func (c Cursor) from(start int) syntax.Span { return syntax.Span{Start: start, End: len(c.text)} }

func (c Cursor) touches(s syntax.Span) bool { return s.End == len(c.text) }

// Tree returns the partial tree from start on, or nil if nothing is to be completed there.
func (c Cursor) Tree(start, depth int) *syntax.Spec {
	spec := c.parser.Spec(c.from(start), depth)
	if spec == nil || slices.ContainsFunc(spec.Comments, c.touches) {
		return nil
	}
	return spec
}

// InSpec completes MLIR's elements from start on, which stand under the anchor.
func (c Cursor) InSpec(start int, anchor string, depth int) []Offer {
	spec := c.Tree(start, depth)
	if spec == nil {
		return nil
	}
	return c.inElements(spec.Elements, anchor, depth)
}

func (c Cursor) inElements(elements []syntax.Element, anchor string, depth int) []Offer {
	if len(elements) == 0 {
		return c.passes("", anchor)
	}
	last := &elements[len(elements)-1]
	name := last.Name.In(c.text)
	switch {
	case !last.Comma.Empty():
		return c.passes("", anchor)
	case last.Body != nil && last.Body.Close.Empty():
		return c.inElements(last.Body.Elements, name, depth+1)
	case last.Body == nil && len(last.Groups) > 0:
		if group := &last.Groups[len(last.Groups)-1]; group.Close.Empty() {
			return c.inGroup(group, c.SchemaOf(name), depth)
		}
	case last.Body == nil && c.touches(last.Name):
		return c.passes(name, anchor)
	}
	return nil // only a comma or a bracket can follow
}

func (c Cursor) passes(word, anchor string) []Offer {
	words := c.Passes(word, anchor)
	if len(words) == 0 { // the pass is right and its place is wrong, which parse will explain
		words = c.Passes(word, "")
	}
	return c.Matching(word, append(c.anchors(anchor), words...))
}

// InOptions completes the options from start on, which have no brackets around them.
func (c Cursor) InOptions(start int, schema *model.Schema, depth int) []Offer {
	group := c.parser.Options(c.from(start))
	if group == nil {
		return nil
	}
	return c.inGroup(group, schema, depth)
}

// inGroup completes an open group. schema is nil for an unknown pass.
func (c Cursor) inGroup(group *syntax.Group, schema *model.Schema, depth int) []Offer {
	if schema == nil {
		return nil
	}
	given := group.Options
	word := ""
	if count := len(given); count > 0 && c.touches(given[count-1].Span()) {
		last := given[count-1]
		word = last.Key.In(c.text)
		if !last.Bare() {
			return c.inValue(last.Value.Start, schema.Lookup(word), depth+1)
		}
		given = given[:count-1]
	}
	var words []Offer
	for _, f := range schema.Fields {
		isGiven := slices.ContainsFunc(given, func(o syntax.Option) bool { return schema.Lookup(o.Key.In(c.text)) == f })
		if f.Deprecated == "" && (f.List || !isGiven) {
			words = append(words, optionName(f))
		}
	}
	return c.Matching(word, words)
}

// inValue completes the value of f from start on. f is nil for an unknown option.
func (c Cursor) inValue(start int, f *model.Field, depth int) []Offer {
	start, open := c.insideWrapper(start)
	if f != nil && f.List && open {
		item := start
		for span := range syntax.ItemsAsWritten(c.text, c.from(start)) {
			item = span.Start
		}
		start, open = c.insideWrapper(item)
	}
	switch {
	case f == nil || !open || depth >= syntax.MaxDepth:
		return nil
	case f.Kind == model.Pipeline || f.HoldsPipeline:
		return c.InSpec(start, cmp.Or(f.Anchor, model.AnyAnchor), depth)
	case f.Kind == model.Struct:
		return c.InOptions(start, f.Struct, depth)
	}
	return c.Matching(c.text[start:], valueWords(f))
}

// insideWrapper steps into the quote or brace that a value starts with, if it has
// one. It returns false if that has been closed.
func (c Cursor) insideWrapper(start int) (inside int, open bool) {
	value := syntax.Trim(c.text, c.from(start))
	if value.Empty() || strings.IndexByte(`{"'`, c.text[value.Start]) < 0 {
		return value.Start, true
	}
	return value.Start + 1, syntax.Unwrap(c.text, value) == value
}

func valueWords(f *model.Field) []Offer {
	if f.Kind == model.Bool {
		return []Offer{{Text: "false"}, {Text: "true"}}
	}
	var words []Offer
	for _, value := range slices.Concat(f.Enum, f.Allowed) {
		if spelling, tight, _ := syntax.Protect(value, syntax.AsValue, false); tight && spelling == value {
			words = append(words, Offer{Text: value})
		}
	}
	return words
}
