package pipeline

import (
	"errors"
	"io"
	"sync"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/pipeopt/pipeopt/internal/syntax"
)

// The grammar tells three kinds of name apart, where the lexer has one.
const (
	passToken lexer.TokenType = lexer.TokenType(syntax.Comment) + 1 + iota
	anchorToken
)

// symbols tells participle the names of our tokens. The tokens themselves come
// from a feed, as the lexer has to run first to bound the nesting.
type symbols struct{}

func (symbols) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF":       lexer.EOF,
		"Word":      lexer.TokenType(syntax.Name),
		"Pass":      passToken,
		"Anchor":    anchorToken,
		"Comma":     lexer.TokenType(syntax.Comma),
		"LastComma": lexer.TokenType(syntax.LastComma),
		"LParen":    lexer.TokenType(syntax.LParen),
		"RParen":    lexer.TokenType(syntax.RParen),
		"Open":      lexer.TokenType(syntax.Open),
		"Close":     lexer.TokenType(syntax.Close),
		"Option":    lexer.TokenType(syntax.Option),
	}
}

func (symbols) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }

// feed hands tokens to participle. Each has only a type, and its index as its
// offset. Feeds are reused, because participle grows its buffer a token at a time.
type feed struct {
	start  lexer.PeekingLexer
	tokens []lexer.Token // the buffer of start
}

var feeds sync.Pool

func newFeed(tokens []syntax.Token) *feed {
	f, _ := feeds.Get().(*feed)
	if f == nil || len(f.tokens) <= len(tokens) {
		start, _ := lexer.Upgrade(&blanks{count: len(tokens)}) // blanks never fail
		f = &feed{start: *start, tokens: start.Range(0, lexer.RawCursor(len(tokens)+1))}
	}
	name := -1 // of the element whose options are being read
	for i, t := range tokens {
		const option = lexer.TokenType(syntax.Option)
		f.tokens[i].Type = lexer.TokenType(t.Kind)
		switch {
		case t.Kind == syntax.Name:
			name = i
		case t.Kind == syntax.Semicolon:
			f.tokens[i].Type = option
		case t.Kind == syntax.Open && i > 0 && tokens[i-1].Kind == syntax.Close:
			f.tokens[i-1].Type, f.tokens[i].Type = option, option // LLVM's `><` separates too
		case t.Kind == syntax.Open && name >= 0:
			f.tokens[name].Type = passToken
		case t.Kind == syntax.LParen && name >= 0:
			f.tokens[name].Type, name = anchorToken, -1
		case t.Kind == syntax.Comma || t.Kind == syntax.RParen:
			name = -1
		}
	}
	f.tokens[len(tokens)].Type = lexer.EOF
	return f
}

func (f *feed) release() {
	const mostKept = 1 << 16 // tokens, so that one huge spec does not hold memory for good
	if len(f.tokens) <= mostKept {
		feeds.Put(f)
	}
}

// blanks yields count tokens for a feed to fill in.
type blanks struct{ next, count int }

func (b *blanks) Next() (lexer.Token, error) {
	token := lexer.Token{Pos: lexer.Position{Offset: b.next}}
	if b.next++; b.next > b.count {
		token.Type = lexer.EOF
	}
	return token, nil
}
