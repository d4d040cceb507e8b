package pipeline

import (
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/pipeopt/pipeopt/internal/syntax"
)

// The structs below are the grammar of the spec language. The lexer turns
//
//	pipeline<vectorize=true reduction-2d-tile-sizes=4,4>
//
// into
//
//	Name Open Key Equals Value Key Equals Value Close
//
// which is one element, with one group of two options.
//
// The grammar takes more than is valid, such as elements with no comma between
// them, and the lexer supplies an empty token for a name or a closing bracket that
// is missing. So broken text has a tree too, and one run can report all that is
// wrong with it. Each struct maps to the node of the same name in package syntax.
// Participle fills a field named Tokens with all that its struct has matched.

// spec = { element }
type spec struct {
	Elements []*element `parser:"@@*"`
}

// element = name { group } [ body ] [ "," ]
//
// An element with a body is an anchor. Only LLVM's text has several groups.
type element struct {
	Name   lexer.Token `parser:"@Name"`
	Groups []*group    `parser:"@@*"`
	Body   *body       `parser:"@@?"`
	Comma  lexer.Token `parser:"@Comma?"`
}

// body = "(" { element } ")"
type body struct {
	Elements []*element `parser:"LParen @@* RParen"`
	Tokens   []lexer.Token
}

// group = ( "{" | "<" ) { option } ( "}" | ">" )
type group struct {
	Options []*option `parser:"Open @@* Close"`
	Tokens  []lexer.Token
}

// option = key [ value ] [ ";" ]
type option struct {
	Key       lexer.Token `parser:"@Key"`
	Value     *value      `parser:"@@?"`
	Semicolon bool        `parser:"@Semicolon?"`
}

// value = "=" text
//
// The text is one token, because only the option's type says whether `4,4` is a
// list or a string.
type value struct {
	Text lexer.Token `parser:"Equals @Value"`
}

// options = { option }
//
// They stand without brackets in the value of a flag, or of an option struct.
type options struct {
	Options []*option `parser:"@@*"`
}

// The first token of each production decides, so the parsers need no lookahead.
var (
	specParser = sync.OnceValue(func() *participle.Parser[spec] {
		return participle.MustBuild[spec](participle.Lexer(tokenTypes{}), participle.UseLookahead(0))
	})
	optionsParser = sync.OnceValue(func() *participle.Parser[options] {
		return participle.MustBuild[options](participle.Lexer(tokenTypes{}), participle.UseLookahead(0))
	})
)

// grammar is how the other phases reach the parsers. It implements syntax.Grammar.
type grammar struct{}

func (grammar) Elements(source string, tokens []syntax.Token) ([]syntax.Element, error) {
	parsed, err := parseTokens(specParser(), source, tokens)
	if err != nil {
		return nil, err
	}
	return nodesOf(parsed.Elements, (*element).node), nil
}

func (grammar) Options(source string, tokens []syntax.Token) ([]syntax.Option, error) {
	parsed, err := parseTokens(optionsParser(), source, tokens)
	if err != nil {
		return nil, err
	}
	return nodesOf(parsed.Options, (*option).node), nil
}

func (e *element) node() syntax.Element {
	node := syntax.Element{Name: spanOf(e.Name), Groups: nodesOf(e.Groups, (*group).node), Comma: spanOf(e.Comma)}
	if e.Body != nil {
		node.Body = e.Body.node()
	}
	return node
}

func (b *body) node() *syntax.Body {
	opener, closer := brackets(b.Tokens)
	return &syntax.Body{Open: opener, Elements: nodesOf(b.Elements, (*element).node), Close: closer}
}

func (g *group) node() syntax.Group {
	opener, closer := brackets(g.Tokens)
	return syntax.Group{Open: opener, Options: nodesOf(g.Options, (*option).node), Close: closer}
}

func (o *option) node() syntax.Option {
	key := spanOf(o.Key)
	node := syntax.Option{Key: key, Value: syntax.At(key.End), Semicolon: o.Semicolon}
	if o.Value != nil {
		node.Value = spanOf(o.Value.Text)
	}
	return node
}

func nodesOf[Production, Node any](parsed []*Production, node func(*Production) Node) []Node {
	nodes := make([]Node, len(parsed))
	for i, production := range parsed {
		nodes[i] = node(production)
	}
	return nodes
}
