// Package syntax holds the lexer, the syntax tree and the layout of the spec
// language. It knows no pass names. The grammar is in pipeline/parse.go.
package syntax

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
)

// The limits of a spec. Real ones stay below 60 KB and 7 levels; these keep the
// stack small and the memory far below a gigabyte.
const (
	MaxSize  = 1 << 20
	MaxDepth = 64
)

// Span is a range of bytes in the whole source, also for text nested in a value.
type Span = report.Span

// Kind is the kind of a token.
type Kind uint8

// The kinds of token.
const (
	Name Kind = iota + 1 // empty before the parenthesis of a nameless anchor
	Comma
	LastComma // before a `)` or the end
	LParen
	RParen
	Open  // { or <
	Close // } or >
	Option
	Semicolon
	Comment
)

// Token is one token. An option is a single token, key and value together.
type Token struct {
	Span
	Eq   int32 // an option's key length if it has a `=`, else -1
	Kind Kind
}

// Bare reports whether an option has no `=`.
func (t Token) Bare() bool { return t.Eq < 0 }

// Key returns an option's key as written.
func (t Token) Key() Span {
	if t.Bare() {
		return t.Span
	}
	return Span{Start: t.Start, End: t.Start + int(t.Eq)}
}

// Value returns an option's value as written, which is empty for a bare one.
func (t Token) Value() Span {
	return Span{Start: min(t.Key().End+1, t.End), End: t.End}
}

// Element is a pass, a pipeline or an anchor.
type Element struct {
	Tokens []Token // the name, then each group of options with its brackets
	Body   *Body   // nil unless the element is an anchor
}

// Body is what an anchor holds.
type Body struct {
	Span     // between the parentheses
	Elements []Element
}

// Name returns the place of the element's name.
func (e Element) Name() Span { return e.Tokens[0].Span }

// Groups returns the tokens of the element's options, with their brackets.
func (e Element) Groups() []Token { return e.Tokens[1:] }

// Join writes tokens with no layout but a space between neighbouring options.
func Join(src string, tokens []Token) string {
	var out strings.Builder
	for i, t := range tokens {
		if i > 0 && t.Kind == Option && tokens[i-1].Kind == Option {
			out.WriteByte(' ')
		}
		out.WriteString(t.In(src))
	}
	return out.String()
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
		letter := 'a' <= c|0x20 && c|0x20 <= 'z'
		if !letter && (c < '0' || c > '9') && strings.IndexByte(punctuation, c) < 0 {
			return false
		}
	}
	return s != "" && s[0] != '-'
}
