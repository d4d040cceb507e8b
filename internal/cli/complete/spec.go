// Package complete completes the word at the end of an unfinished spec, and
// speaks to bash, zsh and fish.
package complete

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// Candidate is one way to go on.
type Candidate struct {
	Text string // the whole argument
	Help string
}

// Spec completes a spec that stands under the anchor, which may be empty.
func Spec(table model.Table, text, anchor string) []Candidate {
	return follow(table, text, 0, frame{kind: passes, anchor: anchor})
}

// Flag completes an argument of the form --pass=options or --pass-pipeline=spec.
func Flag(table model.Table, text string) []Candidate {
	name, _, hasValue := strings.Cut(text, "=")
	start := len(name) + 1
	name = strings.TrimLeft(name, "-")
	switch {
	case !hasValue:
		return matching(text, name, passNames(table, name, ""))
	case name == "pass-pipeline" || name == "p":
		return follow(table, text, start, frame{kind: passes})
	}
	return follow(table, text, start, frame{kind: options, schema: schemaOf(table, name)})
}

// Option completes an argument of the form --option=value for one pass or pipeline.
func Option(table model.Table, name, text string) []Candidate {
	start := len(text) - len(strings.TrimLeft(text, "-"))
	return follow(table, text, start, frame{kind: options, schema: schemaOf(table, name)})
}

// Anchor completes the name of an operation.
func Anchor(table model.Table, text string) []Candidate {
	words := anchors(table, "")
	for i := range words {
		words[i] = Candidate{Text: strings.TrimSuffix(words[i].Text, "(")}
	}
	return matching(text, text, words)
}

// Name completes the name of a pass or pipeline.
func Name(table model.Table, text string) []Candidate {
	return matching(text, text, passNames(table, text, ""))
}

type frameKind uint8

const (
	passes frameKind = iota
	options
	values
)

// frame is a construct that is still open. Unfinished text is no matter for the
// grammar, so completion only keeps track of these.
type frame struct {
	kind   frameKind
	closer byte // 0 for a value with nothing around it, and for the whole text

	anchor string        // of passes
	schema *model.Schema // of options; nil if unknown
	given  []*model.Field
	field  *model.Field // of values; nil if unknown
}

// cursor moves through the text.
type cursor struct {
	table  model.Table
	text   string
	stack  []frame
	start  int  // of the current word
	closed bool // a bracket has just closed, so no word can start here
}

func follow(table model.Table, text string, start int, outer frame) []Candidate {
	c := cursor{table: table, text: text, stack: []frame{outer}, start: start}
	for at := start; at < len(text); at++ {
		if len(c.stack) > 2*syntax.MaxDepth {
			return nil
		}
		c.step(at)
	}
	if c.closed {
		return nil
	}
	word := text[c.start:]
	return matching(text, word, c.words(word))
}

func (c *cursor) top() *frame { return &c.stack[len(c.stack)-1] }

func (c *cursor) step(at int) {
	char, word := c.text[at], c.text[c.start:at]
	if n := len(c.stack); n > 1 && c.top().closer == 0 {
		outer := c.stack[n-2].closer
		if syntax.IsSpace(char) || char == outer || char == ';' && outer == '>' {
			c.stack = c.stack[:n-1]
		}
	}
	top := c.top()
	wraps := word == "" && (char == '{' || char == '"' || char == '\'')
	switch {
	case char == top.closer && char != 0:
		c.stack, c.start, c.closed = c.stack[:len(c.stack)-1], at+1, true
		return
	case wraps && !c.closed:
		inner := *top
		inner.closer, inner.given = closerOf(char), nil
		c.stack = append(c.stack, inner)
	case top.kind == passes && char == '(':
		c.stack = append(c.stack, frame{kind: passes, closer: ')', anchor: word})
	case top.kind == passes && (char == '{' || char == '<'):
		c.stack = append(c.stack, frame{kind: options, closer: closerOf(char), schema: schemaOf(c.table, word)})
	case top.kind == options && char == '=':
		c.stack = append(c.stack, valueFrame(top.give(word)))
	case top.kind == values && char == '{':
		c.stack = append(c.stack, frame{kind: values, closer: '}'})
	case syntax.IsSpace(char) || char == ',' || char == ';':
		top.give(word)
	default:
		return
	}
	c.start, c.closed = at+1, false
}

func closerOf(opener byte) byte {
	if opener == '{' || opener == '<' {
		return opener + 2
	}
	return opener
}

// give notes that the options name a field, and returns it if it is known.
func (f *frame) give(name string) *model.Field {
	if f.schema == nil {
		return nil
	}
	field := f.schema.Lookup(name)
	f.given = append(f.given, field)
	return field
}

func valueFrame(f *model.Field) frame {
	switch {
	case f != nil && (f.Kind == model.Pipeline || f.HoldsPipeline):
		return frame{kind: passes, anchor: model.AnyAnchor}
	case f != nil && f.Kind == model.Struct:
		return frame{kind: options, schema: f.Struct}
	}
	return frame{kind: values, field: f}
}

func schemaOf(table model.Table, name string) *model.Schema {
	if e := table.Lookup(name); e != nil {
		return e.Schema
	}
	return nil
}

// words returns what can stand where the current word does.
func (c *cursor) words(word string) (words []Candidate) {
	switch top := c.top(); {
	case top.kind == passes:
		words = passNames(c.table, word, top.anchor)
		if len(words) == 0 { // the pass is right and its place is wrong, which parse will explain
			words = passNames(c.table, word, "")
		}
		return append(anchors(c.table, top.anchor), words...)
	case top.schema != nil:
		for _, f := range top.schema.Fields {
			if f.Deprecated == "" && (f.List || !slices.Contains(top.given, f)) {
				words = append(words, optionName(f))
			}
		}
	case top.field != nil && top.field.Kind == model.Bool:
		return []Candidate{{Text: "false"}, {Text: "true"}}
	case top.field != nil:
		for _, value := range top.field.Enum {
			if spelling, tight, _ := syntax.Protect(value, syntax.AsValue, false); tight && spelling == value {
				words = append(words, Candidate{Text: value})
			}
		}
	}
	return words
}

func optionName(f *model.Field) Candidate {
	c := Candidate{Text: f.Name + "=", Help: f.Help}
	if f.Kind == model.Bool && !f.List {
		c.Text = f.Name
	}
	if c.Help == "" {
		c.Help = f.Type()
	}
	return c
}

// passNames returns the entries that start with word and may stand under the
// anchor. Upstream's many test passes come only when they are asked for.
func passNames(table model.Table, word, anchor string) (words []Candidate) {
	for _, name := range table.Names() {
		if strings.HasPrefix(name, "test-") && !strings.HasPrefix(word, "tes") {
			continue
		}
		e := table.Lookup(name)
		help := e.Help
		if help == "" && e.Anchor != "" {
			help = "on " + e.Anchor
		}
		for _, spelling := range append([]string{name}, e.Aliases...) {
			if strings.HasPrefix(spelling, word) && e.Fits(anchor) && e.Deprecated == "" && table.Lookup(spelling) == e {
				words = append(words, Candidate{spelling, help})
			}
		}
	}
	return words
}

// anchors returns the operations that some pass runs on, but not the parent again.
func anchors(table model.Table, parent string) (words []Candidate) {
	names := []string{model.AnyAnchor, "builtin.module"}
	for _, name := range table.Names() {
		names = append(names, table.Lookup(name).Anchor)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if name != "" && name != parent {
			words = append(words, Candidate{name + "(", "anchor"})
		}
	}
	return words
}

// matching puts each of the words that continue the last word of text in its place.
func matching(text, word string, words []Candidate) (found []Candidate) {
	for _, w := range words {
		if rest, ok := strings.CutPrefix(w.Text, word); ok {
			found = append(found, Candidate{text + rest, w.Help})
		}
	}
	return found
}
