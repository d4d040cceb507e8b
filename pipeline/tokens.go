package pipeline

import (
	"errors"
	"io"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/pipeopt/pipeopt/internal/syntax"
)

// tokenTypes tells participle the names of the lexer's tokens.
type tokenTypes struct{}

func (tokenTypes) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF":       lexer.EOF,
		"Name":      lexer.TokenType(syntax.Name),
		"Comma":     lexer.TokenType(syntax.Comma),
		"LParen":    lexer.TokenType(syntax.LParen),
		"RParen":    lexer.TokenType(syntax.RParen),
		"Open":      lexer.TokenType(syntax.Open),
		"Close":     lexer.TokenType(syntax.Close),
		"Key":       lexer.TokenType(syntax.Key),
		"Equals":    lexer.TokenType(syntax.Equals),
		"Value":     lexer.TokenType(syntax.Value),
		"Semicolon": lexer.TokenType(syntax.Semicolon),
	}
}

// Lex is never called: the lexer runs first, to bound the nesting before the
// grammar recurses.
func (tokenTypes) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }

// tokenStream hands the lexer's tokens to participle. Their positions are offsets
// alone; lines and columns are worked out only for a diagnostic.
type tokenStream struct {
	source string
	tokens []syntax.Token
}

func (s *tokenStream) Next() (lexer.Token, error) {
	if len(s.tokens) == 0 {
		return lexer.EOFToken(lexer.Position{Offset: len(s.source)}), nil
	}
	token := s.tokens[0]
	s.tokens = s.tokens[1:]
	return lexer.Token{Type: lexer.TokenType(token.Kind), Value: token.In(s.source), Pos: lexer.Position{Offset: token.Start}}, nil
}

func parseTokens[Production any](parser *participle.Parser[Production], source string, tokens []syntax.Token) (*Production, error) {
	stream, err := lexer.Upgrade(&tokenStream{source, tokens})
	if err != nil {
		return nil, err
	}
	return parser.ParseFromLexer(stream)
}

// spanOf returns the place of a token, which is empty if none was captured.
func spanOf(token lexer.Token) syntax.Span {
	return syntax.Span{Start: token.Pos.Offset, End: token.Pos.Offset + len(token.Value)}
}

// brackets returns the places of the tokens that open and close a body or a group.
func brackets(tokens []lexer.Token) (opener, closer syntax.Span) {
	return spanOf(tokens[0]), spanOf(tokens[len(tokens)-1])
}
