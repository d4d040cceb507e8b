package syntax

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
)

// Kind is the kind of a token.
type Kind uint8

// The kinds of token.
const (
	Name Kind = iota + 1
	Comma
	LParen
	RParen
	Open  // { or <
	Close // } or >
	Key
	Equals
	Value
	Semicolon
)

// Token is one token. An empty one stands for something that the text lacks.
type Token struct {
	Span
	Kind Kind
}

// lexer turns text into tokens. It is written by hand because MLIR's quoting is not
// regular, and because it has to match brackets to bound the nesting.
//
// It reports brackets that do not match, and mends them in the tokens, so that the
// grammar takes whatever it yields.
type lexer struct {
	Parser
	src     string
	at, end int

	tokens   []Token
	comments []Span
	damaged  map[int]bool // the offsets of groups and names that a reported problem affects
	counted  int          // towards maxTokens
}

func (p Parser) newLexer(in Span) *lexer {
	// Nested text may be one long token at each of many levels, so the guess is capped.
	expected := min((in.End-in.Start)/5+4, 1024)
	return &lexer{Parser: p, src: p.Report.Source, at: in.Start, end: in.End, tokens: make([]Token, 0, expected)}
}

// spec reads elements that lie depth levels deep. It returns false past a limit.
func (l *lexer) spec(depth int) bool {
	var parens []int
	ranOut := false // a group has taken the rest of the text, and with it any `)`
	for l.skipLayout(); l.at < l.end; l.skipLayout() {
		if l.overLimit() {
			return false
		}
		switch l.src[l.at] {
		case ',':
			l.supplyNameUnless(Name, Close, RParen)
			l.take(Comma)
		case '(':
			if depth+len(parens) >= MaxDepth {
				TooDeep(l.Report, l.here())
				return false
			}
			parens = append(parens, l.at)
			l.supplyNameUnless(Name, Close)
			l.take(LParen)
		case '{', '<':
			l.supplyNameUnless(Name, Close)
			if !l.group() {
				return false
			}
			ranOut = l.tokens[len(l.tokens)-1].Empty()
		case ')', '}', '>':
			parens = l.closeBody(parens)
		default:
			l.name()
		}
	}
	if len(parens) > 0 && !ranOut {
		l.unclosed(parens[len(parens)-1], "add a `)` where its passes end", strings.Repeat(")", len(parens)))
	}
	for range parens {
		l.emit(RParen, At(l.end))
	}
	return !l.overLimit()
}

func (l *lexer) here() Span { return Span{Start: l.at, End: l.at + 1} }

func (l *lexer) emit(kind Kind, at Span) { l.tokens = append(l.tokens, Token{Span: at, Kind: kind}) }

// take emits the byte at hand as a token.
func (l *lexer) take(kind Kind) {
	l.emit(kind, l.here())
	l.counted++
	l.at++
}

func (l *lexer) last() Kind {
	if len(l.tokens) == 0 {
		return 0
	}
	return l.tokens[len(l.tokens)-1].Kind
}

func (l *lexer) overLimit() bool {
	if l.counted <= maxTokens {
		return false
	}
	l.Report.Errorf(l.tokens[len(l.tokens)-1].Span, report.Limit,
		"the spec has more than the limit of %d names, options, commas and brackets", maxTokens)
	return true
}

func (l *lexer) damage(offset int) {
	if l.damaged == nil {
		l.damaged = map[int]bool{}
	}
	l.damaged[offset] = true
}

// supplyNameUnless starts an element with an empty name, unless the last token is
// one after which the element at hand can go on.
func (l *lexer) supplyNameUnless(kinds ...Kind) {
	for _, kind := range kinds {
		if l.last() == kind {
			return
		}
	}
	l.emit(Name, At(l.at))
	l.counted++
}

func endsName(c byte) bool {
	switch c {
	case ',', '(', ')', '{', '}', '<', '>':
		return true
	}
	return IsSpace(c)
}

func (l *lexer) atComment() bool {
	return l.src[l.at] == '/' && !l.NoComments && strings.HasPrefix(l.src[l.at:l.end], "//")
}

func (l *lexer) name() {
	start := l.at
	for l.at < l.end && !endsName(l.src[l.at]) && !l.atComment() {
		l.at++
	}
	l.emit(Name, Span{Start: start, End: l.at})
	l.counted++
}

// skipLayout passes white space and comments.
func (l *lexer) skipLayout() {
	for l.at < l.end {
		switch {
		case IsSpace(l.src[l.at]):
			l.at++
		case l.atComment():
			length := strings.IndexAny(l.src[l.at:l.end], "\r\n")
			if length < 0 {
				length = l.end - l.at
			}
			l.comments = append(l.comments, Span{Start: l.at, End: l.at + length})
			l.at += length
		default:
			return
		}
	}
}

// closeBody reads a closing bracket between elements, and returns the parentheses
// that are still open.
func (l *lexer) closeBody(parens []int) []int {
	if len(parens) == 0 {
		if !l.damaged[l.lastStart()] {
			d := l.Report.Errorf(l.here(), report.Unclosed, "this `%c` closes nothing", l.src[l.at])
			d.Hint = "remove it, or add the bracket that opens it"
			d.Guess = report.Replace(l.here(), "")
		}
		l.at++
		return nil
	}
	last := len(parens) - 1
	if l.src[l.at] != ')' {
		if l.damaged[l.lastStart()] { // the rest of a value that a quoted brace has cut
			l.at++
			return parens
		}
		l.mismatched(parens[last])
	}
	l.take(RParen)
	return parens[:last]
}

func (l *lexer) lastStart() int {
	if len(l.tokens) == 0 {
		return -1
	}
	return l.tokens[len(l.tokens)-1].Start
}

// unclosed reports an opener, and proposes to add closers at the end if they are given.
func (l *lexer) unclosed(opener int, hint, closers string) {
	d := l.Report.Errorf(Span{Start: opener, End: opener + 1}, report.Unclosed, "this `%c` is never closed", l.src[opener])
	d.Hint = hint
	if closers != "" {
		d.Guess = report.Replace(At(l.tokens[len(l.tokens)-1].End), closers)
	}
}

// mismatched reports that the bracket at hand is not the partner of the opener.
func (l *lexer) mismatched(opener int) {
	found := string(l.src[l.at])
	wanted := string(closerOf(l.src[opener]))
	d := l.Report.Errorf(Span{Start: opener, End: opener + 1}, report.Unclosed, "this `%c` is closed by `%s`", l.src[opener], found)
	d.Hint = "close it with `" + wanted + "`, or remove the `" + found + "`"
	d.Guess = report.Replace(l.here(), wanted)
}

func closerOf(opener byte) byte {
	switch opener {
	case '(':
		return ')'
	case '[':
		return ']'
	case '<':
		return '>'
	}
	return '}'
}
