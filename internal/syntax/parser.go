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

	// maxTokens is what 1 MiB of "cse," has. An option counts once.
	maxTokens = 1 << 19
)

// TooDeep reports nesting past the limit.
func TooDeep(list *report.List, at Span) {
	list.Errorf(at, report.Limit, "the nesting is deeper than the limit of %d levels", MaxDepth).Hint =
		"anchors, nested option values and expansions each count as a level"
}

// Grammar builds trees from tokens. The one there is stands in pipeline/parse.go,
// where a reader looks for it; those who import that package hand it down.
type Grammar interface {
	Elements(source string, tokens []Token) ([]Element, error)
	Options(source string, tokens []Token) ([]Option, error)
}

// GrammarHandle lets a public type lend its grammar to this module, and not to users.
type GrammarHandle[G Grammar] struct{}

func (GrammarHandle[G]) grammar() Grammar {
	var g G
	return g
}

// GrammarOf returns the grammar of a type that embeds a GrammarHandle.
func GrammarOf(holder interface{ grammar() Grammar }) Grammar { return holder.grammar() }

// Parser reads parts of Report.Source, and reports what is wrong with them.
type Parser struct {
	Grammar Grammar
	Report  *report.List

	Strict     bool // report what mlir-opt itself would not take
	NoComments bool // `//` is ordinary text, as it is in a flag's value
	Unfinished bool // the text is being typed, so an open quote runs to its end
}

// Whole returns the span of the source without a byte-order mark, or false if
// none of it can be read.
func (p Parser) Whole() (Span, bool) {
	src := p.Report.Source
	if len(src) > MaxSize {
		p.Report.Errorf(report.Nowhere, report.Limit, "the input is larger than the limit of %d MiB", MaxSize>>20)
		return Span{}, false
	}
	if at := strings.IndexByte(src, 0); at >= 0 {
		p.Report.Errorf(Span{Start: at, End: at + 1}, report.Encoding, "the input holds a NUL byte").Hint =
			"if it is UTF-16, decode it first"
		return Span{}, false
	}
	return Span{Start: len(src) - len(strings.TrimPrefix(src, "\ufeff")), End: len(src)}, true
}

// Spec returns the tree of a span that lies depth levels deep. It returns nil only
// for text past a limit; after any other error the tree has all that could be read.
func (p Parser) Spec(in Span, depth int) *Spec {
	l := p.newLexer(in)
	if !l.spec(depth) {
		return nil
	}
	batches := batcher{grammar: p.Grammar, src: l.src}
	elements := batches.elements(l.tokens)
	if batches.err != nil {
		p.refused(in, batches.err)
		return nil
	}
	spec := &Spec{Span: in, Source: l.src, Elements: elements, Comments: l.comments}
	shapeCheck{Spec: spec, list: p.Report, damaged: l.damaged}.elements(elements)
	p.comments(l.comments)
	if p.Strict {
		p.refuseRelaxations(spec, elements)
	}
	return spec
}

// Options returns the options of text that has no brackets around it, such as the
// value of a nested struct or of a flag. It returns nil after an error.
func (p Parser) Options(in Span) *Group {
	l := p.newLexer(in)
	scan := optionScan{lexer: l}
	if !scan.options() || scan.failed {
		return nil
	}
	batches := batcher{grammar: p.Grammar, src: l.src}
	options := batches.options(l.tokens)
	if batches.err != nil {
		p.refused(in, batches.err)
		return nil
	}
	p.comments(l.comments)
	if p.Strict {
		p.refuseGaps(options)
	}
	return &Group{Open: At(in.Start), Options: options, Close: At(in.End)}
}

// refused reports tokens that the grammar does not take. The lexer mends all that
// it would refuse, so this is a fault of ours.
func (p Parser) refused(in Span, err error) {
	p.Report.Errorf(in, report.Syntax, "the text cannot be parsed: %v", err)
}

func (p Parser) comments(comments []Span) {
	for _, comment := range comments {
		if !p.Strict {
			p.Report.Silence(comment.In(p.Report.Source))
			continue
		}
		p.refuse(comment, "comments", "remove it").Edit = report.Replace(comment, "")
	}
}
