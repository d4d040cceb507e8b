package job

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/internal/syntax/dump"
	"github.com/pipeopt/pipeopt/pipeline"
)

func parserOf(text string) syntax.Parser {
	return syntax.Parser{Grammar: syntax.GrammarOf(pipeline.Registry{}), Report: &report.List{Source: text}, NoComments: true}
}

// Parse returns the nodes of a pipeline's text. Its error is a *diag.Error.
func Parse(text string) ([]Node, error) {
	parser := parserOf(text)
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

// passOf returns a pass whose options are given without their braces. What cannot be
// taken apart, such as the garbage that some dumps hold, stays in one piece.
func passOf(name, options string) Node {
	options = strings.TrimSpace(options)
	if options == "" {
		return Node{Name: name}
	}
	texts := []string{options}
	if group := parserOf(options).Options(syntax.Whole(options)); group != nil {
		texts = optionsOf(options, group.Options)
	}
	return Node{Name: name, Groups: []Group{{Options: texts}}}
}

func nodesOfDump(dumped []dump.Node) []Node {
	var nodes []Node
	for _, n := range dumped {
		if n.Anchor {
			nodes = append(nodes, Nest(n.Name, nodesOfDump(n.Children)...))
		} else {
			nodes = append(nodes, passOf(n.Name, n.Options))
		}
	}
	return nodes
}

// runnable returns dumped nodes without their empty values. Older releases print a
// list that was not given as `sizes=`, and then refuse that text.
func runnable(dumped []Node) []Node {
	return Pipeline{Nodes: dumped}.Replace(func(_ int, pass Node) []Node {
		var options []string
		for _, group := range pass.Groups {
			options = append(options, group.Options...)
		}
		options = slices.DeleteFunc(options, func(option string) bool {
			_, value, hasValue := strings.Cut(option, "=")
			return hasValue && value == ""
		})
		pass.Groups = nil
		if len(options) > 0 {
			pass.Groups = []Group{{Options: options}}
		}
		return []Node{pass}
	}).Nodes
}
