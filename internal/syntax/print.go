package syntax

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
)

// KeptGaps holds the gaps between options that a layout must leave as they are,
// by their start.
type KeptGaps map[int]bool

// OneLine prints elements without their comments, layout and trailing commas.
func OneLine(src string, elements []Element, kept KeptGaps) string {
	p := linePrinter{src: src, kept: kept}
	p.elements(elements)
	return p.String()
}

// GroupsText prints groups with one space between neighbouring options, and no other.
func GroupsText(src string, groups ...Group) string {
	p := linePrinter{src: src}
	for i := range groups {
		p.group(&groups[i])
	}
	return p.String()
}

type linePrinter struct {
	strings.Builder
	src  string
	kept KeptGaps
}

func (p *linePrinter) elements(elements []Element) {
	for i := range elements {
		e := &elements[i]
		if i > 0 {
			p.WriteByte(',')
		}
		p.WriteString(e.Name.In(p.src))
		for j := range e.Groups {
			p.group(&e.Groups[j])
		}
		if e.Body != nil {
			p.WriteByte('(')
			p.elements(e.Body.Elements)
			p.WriteByte(')')
		}
	}
}

func (p *linePrinter) group(group *Group) {
	p.WriteString(group.Open.In(p.src))
	p.options(group.Options)
	p.WriteString(group.Close.In(p.src))
}

func (p *linePrinter) options(options []Option) {
	for i, option := range options {
		p.WriteString(option.Span().In(p.src))
		switch gap := Gap(options, i); {
		case option.Semicolon:
			p.WriteByte(';')
		case p.kept[gap.Start]:
			p.WriteString(gap.In(p.src))
		case !gap.Empty():
			p.WriteByte(' ')
		}
	}
}

// SameTokens reports whether two specs are valid, and differ in nothing but layout,
// comments and trailing commas.
func SameTokens(a, b string) bool {
	tokensOfA, validA := significantTokens(a)
	tokensOfB, validB := significantTokens(b)
	same := func(x, y Token) bool { return x.Kind == y.Kind && x.In(a) == y.In(b) }
	return validA && validB && slices.EqualFunc(tokensOfA, tokensOfB, same)
}

func significantTokens(text string) (tokens []Token, valid bool) {
	list := &report.List{Source: text, CountOnly: true}
	l := Parser{Report: list}.newLexer(Whole(text))
	l.spec(0)
	tokens = l.tokens[:0]
	for i, token := range l.tokens {
		trailing := token.Kind == Comma && (i+1 == len(l.tokens) || l.tokens[i+1].Kind == RParen)
		if !trailing {
			tokens = append(tokens, token)
		}
	}
	return tokens, list.Errors() == 0
}
