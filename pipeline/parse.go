package pipeline

import (
	"errors"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// specRule and elementRule are the grammar of the spec language:
//
//	spec    = element { "," element } [ "," ]
//	element = name [ options ] | name [ options ] "(" [ spec ] ")"
//	options = ( "{" | "<" ) { option } ( "}" | ">" )
//
// It takes a little more than is valid, such as options on an anchor, so that the
// resolver can say what is wrong with that.
//
// Participle allocates for every token, capture and attempt. So an option is one
// token, a name's token says whether it stands alone (Word), has options (Pass) or
// has a body (Anchor), and a Word gets no struct.
type specRule struct {
	Elements []*elementRule `parser:"( Word | @@ ) ( Comma ( Word | @@ ) )* LastComma?"`
}

type elementRule struct {
	Tokens []lexer.Token // all of the element's, filled in by participle
	Body   *specRule     `parser:"Pass Open Option* Close | Anchor ( Open Option* Close )? LParen @@? RParen"`
}

var grammar = sync.OnceValue(func() *participle.Parser[specRule] {
	return participle.MustBuild[specRule](participle.Lexer(symbols{}), participle.UseLookahead(0))
})

// maxTokens is what 1 MiB of "cse," has. Participle takes about 600 bytes for each
// token, and gives up after a million rounds of a repetition.
const maxTokens = 1 << 19

// parse returns the syntax tree of the tokens, or nil after a report.
func parse(lexed *syntax.Lexer) []syntax.Element {
	if len(lexed.Tokens) > maxTokens {
		lexed.Report.Errorf(lexed.Tokens[maxTokens].Span, report.Limit,
			"the spec has more than the limit of %d names, options, commas and brackets", maxTokens)
		return nil
	}
	feed := newFeed(lexed.Tokens)
	defer feed.release()
	cursor := feed.start
	spec, err := grammar().ParseFromLexer(&cursor)
	if err != nil {
		at := cursor.Peek().Pos.Offset
		var failure participle.Error
		if errors.As(err, &failure) {
			at = failure.Position().Offset
		}
		explainUnexpected(lexed, at)
		return nil
	}
	before := lexed.Report.Errors()
	elements := tree(lexed, 0, len(lexed.Tokens), spec)
	if lexed.Report.Errors() > before {
		return nil
	}
	return elements
}

// tree returns the elements of spec, which matched the tokens from first to end.
// What lies between its rules is words and commas.
func tree(lexed *syntax.Lexer, first, end int, spec *specRule) []syntax.Element {
	if spec == nil {
		return nil
	}
	rules, length := spec.Elements, end-first
	for _, rule := range rules {
		length -= len(rule.Tokens) - 1
	}
	elements := make([]syntax.Element, 0, (length+1)/2)
	for at := first; at < end; {
		e, size := syntax.Element{Tokens: lexed.Tokens[at : at+1]}, 1
		if len(rules) > 0 && rules[0].Tokens[0].Pos.Offset == at {
			e, size = element(lexed, at, rules[0]), len(rules[0].Tokens)
			rules = rules[1:]
		}
		checkShape(lexed, &e)
		elements, at = append(elements, e), at+size+1
	}
	return elements
}

func element(lexed *syntax.Lexer, first int, rule *elementRule) syntax.Element {
	tokens := lexed.Tokens[first : first+len(rule.Tokens)]
	if rule.Tokens[0].Type != anchorToken {
		return syntax.Element{Tokens: tokens}
	}
	open, last := 1, len(tokens)-1
	for tokens[open].Kind != syntax.LParen {
		open++
	}
	return syntax.Element{Tokens: tokens[:open], Body: &syntax.Body{
		Span:     report.Span{Start: tokens[open].End, End: tokens[last].Start},
		Elements: tree(lexed, first+open+1, first+last, rule.Body),
	}}
}
