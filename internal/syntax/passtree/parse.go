package passtree

import (
	"cmp"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

func parserOf(grammar syntax.Grammar, text string) syntax.Parser {
	return syntax.Parser{Grammar: grammar, Report: &report.List{Source: text}, NoComments: true}
}

// Parse returns the nodes of a pipeline's text. Its error is a *diag.Error.
func Parse(grammar syntax.Grammar, text string) ([]Node, error) {
	parser := parserOf(grammar, text)
	var spec *syntax.Spec
	if whole, ok := parser.Whole(); ok {
		spec = parser.Spec(whole, 0)
	}
	if err := parser.Report.Finish(nil); err != nil {
		return nil, err
	}
	return nodesOf(text, spec.Elements), nil
}

func nodesOf(src string, elements []syntax.Element) []Node {
	var nodes []Node
	for _, e := range elements {
		n := Node{Name: e.Name.In(src)}
		for _, group := range e.Groups {
			n.Groups = append(n.Groups, Group{Angled: group.Angled(src), Options: optionsOf(src, group.Options)})
		}
		if e.Body != nil {
			n.Name = cmp.Or(n.Name, AnyAnchor)
			n.Anchor = true
			n.Children = nodesOf(src, e.Body.Elements)
		}
		nodes = append(nodes, n)
	}
	return nodes
}

func optionsOf(src string, options []syntax.Option) []string {
	var texts []string
	for i, option := range options {
		text := option.Span().In(src)
		if option.Blank() {
			continue
		}
		// To the tool, a tab or newline alone does not end an option.
		if len(texts) > 0 && syntax.LacksSpace(syntax.Gap(options, i-1).In(src)) {
			texts[len(texts)-1] += syntax.Gap(options, i-1).In(src) + text
			continue
		}
		texts = append(texts, text)
	}
	return texts
}

// Pass returns a pass whose options are given without their braces. What cannot be
// taken apart, such as the garbage that some dumps hold, stays in one piece.
func Pass(grammar syntax.Grammar, name, options string) Node {
	options = strings.TrimSpace(options)
	if options == "" {
		return Node{Name: name}
	}
	texts := []string{options}
	if group := parserOf(grammar, options).Options(syntax.Whole(options)); group != nil {
		texts = optionsOf(options, group.Options)
	}
	return Node{Name: name, Groups: []Group{{Options: texts}}}
}
