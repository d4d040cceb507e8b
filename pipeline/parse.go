package pipeline

import (
	"errors"
	"io"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/pipeopt/pipeopt/internal/report"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// specRule and elementRule are the grammar of the spec language:
//
//	spec    = element { "," element } [ "," ]
//	element = name { open { option } close } [ "(" [ spec ] ")" ]
//
// It takes a little more than is valid, such as options on an anchor, so that the
// resolver can say what is wrong with that. An option is one token, and tokens
// are captured in runs, because participle's cost is by token and by capture.
type specRule struct {
	Elements []*elementRule `parser:"@@ ( Comma @@ )* LastComma?"`
}

type elementRule struct {
	Tokens []lexer.Token  // all of the element's, filled in by participle
	Body   []*elementRule `parser:"Name ( Open Option* Close )* ( LParen ( @@ ( Comma @@ )* LastComma? )? RParen )?"`
}

var grammar = sync.OnceValue(func() *participle.Parser[specRule] {
	return participle.MustBuild[specRule](participle.Lexer(symbols{}), participle.UseLookahead(0))
})

// symbols tells participle the names of our tokens. The tokens themselves come
// from a tokenFeed, as the lexer has to run first to bound the nesting.
type symbols struct{}

func (symbols) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF":       lexer.EOF,
		"Name":      lexer.TokenType(syntax.Name),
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

// tokenFeed hands tokens to participle. Each carries its index as its offset.
type tokenFeed struct {
	tokens []syntax.Token
	next   int
}

func (f *tokenFeed) Next() (lexer.Token, error) {
	token := lexer.Token{Type: lexer.EOF, Pos: lexer.Position{Offset: f.next}}
	if f.next < len(f.tokens) {
		kind := f.tokens[f.next].Kind
		if kind == syntax.Semicolon {
			kind = syntax.Option
		}
		token.Type = lexer.TokenType(kind)
		f.next++
	}
	return token, nil
}

// parse returns the syntax tree of the tokens, or nil after a report.
func parse(lexed *syntax.Lexer) []syntax.Element {
	feed, _ := lexer.Upgrade(&tokenFeed{tokens: lexed.Tokens}) // a tokenFeed never fails
	spec, err := grammar().ParseFromLexer(feed)
	if err != nil {
		at := feed.Peek().Pos.Offset
		var failure participle.Error
		if errors.As(err, &failure) {
			at = failure.Position().Offset
		}
		explainUnexpected(lexed, at)
		return nil
	}
	before := lexed.Report.Errors()
	elements := tree(lexed, spec.Elements)
	if lexed.Report.Errors() > before {
		return nil
	}
	return elements
}

func tree(lexed *syntax.Lexer, rules []*elementRule) []syntax.Element {
	elements := make([]syntax.Element, len(rules))
	for i, rule := range rules {
		first := rule.Tokens[0].Pos.Offset
		tokens := lexed.Tokens[first : first+len(rule.Tokens)]
		e := &elements[i]
		e.Tokens = tokens
		if last := tokens[len(tokens)-1]; last.Kind == syntax.RParen {
			open := 1
			for tokens[open].Kind != syntax.LParen {
				open++
			}
			e.Tokens = tokens[:open]
			e.Body = &syntax.Body{Span: report.Span{Start: tokens[open].End, End: last.Start}, Elements: tree(lexed, rule.Body)}
		}
		checkShape(lexed, e)
	}
	return elements
}
