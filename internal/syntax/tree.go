// Package syntax holds the lexer, the syntax tree, the layout and the edits of the
// spec language. It knows no pass names. The grammar is in pipeline/parse.go.
package syntax

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
)

// Span is a range of bytes in the whole source, also for text nested in a value.
type Span = report.Span

// At returns the empty span at an offset.
func At(offset int) Span { return Span{Start: offset, End: offset} }

// Spec is the tree of a text. Broken text has one too.
type Spec struct {
	Span
	Source   string
	Elements []Element
	Comments []Span // each from its `//` to the end of its line
}

// OuterAnchor returns the name of the anchor around all of s, or "" if there is none.
func (s *Spec) OuterAnchor() string {
	if len(s.Elements) != 1 || s.Elements[0].Body == nil {
		return ""
	}
	return s.Elements[0].Name.In(s.Source)
}

// HasComment reports whether a comment starts inside the span.
func (s *Spec) HasComment(in Span) bool {
	next, _ := slices.BinarySearchFunc(s.Comments, in.Start, func(comment Span, offset int) int { return comment.Start - offset })
	return next < len(s.Comments) && s.Comments[next].Start < in.End
}

// Element is a pass, a pipeline or an anchor.
type Element struct {
	Name   Span // empty for the anchor of `(cse)`
	Groups []Group
	Body   *Body // nil unless the element is an anchor
	Comma  Span  // empty unless a comma follows

	// Broken marks an element whose name or shape has been reported, so that there
	// is nothing more to say of it.
	Broken bool
}

// Span returns the place of e, without its comma.
func (e *Element) Span() Span {
	switch {
	case e.Body != nil:
		return Span{Start: e.Name.Start, End: e.Body.Close.End}
	case len(e.Groups) > 0:
		return Span{Start: e.Name.Start, End: e.Groups[len(e.Groups)-1].Close.End}
	}
	return e.Name
}

// Body is what an anchor holds.
type Body struct {
	Open, Close Span // Close is empty if the text ends first
	Elements    []Element
}

// Inner returns the place between the parentheses.
func (b *Body) Inner() Span { return Span{Start: b.Open.End, End: b.Close.Start} }

// Group is the options between one pair of braces or angle brackets.
type Group struct {
	Open, Close Span // both empty for option text that has no brackets; Close too if the text ends first
	Options     []Option

	// Broken marks a group whose options may not be those that were meant, because
	// of a problem that has been reported.
	Broken bool
}

// Span returns the place of g, with its brackets.
func (g *Group) Span() Span { return Span{Start: g.Open.Start, End: g.Close.End} }

// Inner returns the place between the brackets.
func (g *Group) Inner() Span { return Span{Start: g.Open.End, End: g.Close.Start} }

// Angled reports whether g stands in angle brackets.
func (g *Group) Angled(src string) bool { return g.Open.In(src) == "<" }

// Option is one `key` or `key=value`, as written: quotes and braces are still on.
type Option struct {
	Key       Span
	Value     Span // for a bare key, empty and at the key's end
	Semicolon bool // one follows
}

// Span returns the place of o, without its semicolon.
func (o Option) Span() Span { return Span{Start: o.Key.Start, End: o.Value.End} }

// Bare reports whether o has no `=`.
func (o Option) Bare() bool { return o.Value.Start == o.Key.End }

// Blank reports whether o is only the place before a semicolon, as in `<;a>`.
func (o Option) Blank() bool { return o.Span().Empty() }

// Gap returns the white space and comments between options[i] and the next option.
// It is empty after the last option, and where a semicolon separates the two.
func Gap(options []Option, i int) Span {
	end := options[i].Value.End
	if options[i].Semicolon || i+1 == len(options) {
		return At(end)
	}
	return Span{Start: end, End: options[i+1].Key.Start}
}

// Walk calls visit for each element and then for those in its body.
func Walk(elements []Element, visit func(*Element)) {
	for i := range elements {
		visit(&elements[i])
		if body := elements[i].Body; body != nil {
			Walk(body.Elements, visit)
		}
	}
}

// IsSpace reports whether MLIR trims c.
func IsSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

// IsOperation reports whether s looks like an operation's name.
func IsOperation(s string) bool { return isWord(s, "_.$-") && s[0] != '.' }

// IsName reports whether s can be the name of a pass or an option.
func IsName(s string) bool { return isWord(s, "_.$-+:") }

func isWord(s, punctuation string) bool {
	for i := range len(s) {
		c := s[i]
		letter := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
		digit := '0' <= c && c <= '9'
		if !letter && !digit && strings.IndexByte(punctuation, c) < 0 {
			return false
		}
	}
	return s != "" && s[0] != '-'
}
