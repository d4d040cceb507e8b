// Package passtree holds a pipeline as the text that its tool is given. It needs no
// catalog, so it serves any tool, and any pipeline that a tool prints.
package passtree

import (
	"slices"
	"strings"
)

// Pipeline is a tree of passes that can be cut and printed. It holds text as it was
// written and knows no pass names. Its methods never change their receiver.
type Pipeline struct {
	Root  string // MLIR's outer anchor; empty for opt
	Nodes []Node
}

// Node is a pass, a registered pipeline or an anchor.
type Node struct {
	Name     string
	Groups   []Group
	Anchor   bool
	Children []Node
}

// Group is the options between one pair of brackets.
type Group struct {
	Angled  bool
	Options []string // each as "key" or "key=value"
}

// Step is a pass with the anchors around it.
type Step struct {
	Anchors []Node // outermost first, without the root and without their children
	Pass    Node
}

// String returns the pipeline as the tool takes it.
func (p Pipeline) String() string { return join(p.top()) }

// Layout returns the pipeline with one pass on a line.
func (p Pipeline) Layout() string {
	var out strings.Builder
	layOut(&out, p.top(), "")
	return out.String()
}

func (p Pipeline) top() []Node {
	if p.Root == "" {
		return p.Nodes
	}
	return []Node{Nest(p.Root, p.Nodes...)}
}

func layOut(out *strings.Builder, nodes []Node, indent string) {
	for i, n := range nodes {
		out.WriteString(indent + n.Head())
		switch {
		case len(n.Children) > 0:
			out.WriteString("(\n")
			layOut(out, n.Children, indent+"  ")
			out.WriteString(indent + ")")
		case n.Anchor:
			out.WriteString("()")
		}
		if i+1 < len(nodes) {
			out.WriteString(",")
		}
		out.WriteString("\n")
	}
}

// Nest returns an anchor around nodes.
func Nest(anchor string, nodes ...Node) Node {
	return Node{Name: anchor, Anchor: true, Children: nodes}
}

// Head returns the name with its options.
func (n Node) Head() string {
	text := n.Name
	for _, group := range n.Groups {
		if group.Angled {
			text += "<" + strings.Join(group.Options, ";") + ">"
		} else {
			text += "{" + strings.Join(group.Options, " ") + "}"
		}
	}
	return text
}

// Options returns what stands between the node's brackets, with spaces between options.
func (n Node) Options() string {
	var options []string
	for _, group := range n.Groups {
		options = append(options, group.Options...)
	}
	return strings.Join(options, " ")
}

func (n Node) String() string {
	if n.Anchor {
		return n.Head() + "(" + join(n.Children) + ")"
	}
	return n.Head()
}

func join(nodes []Node) string {
	texts := make([]string, len(nodes))
	for i, n := range nodes {
		texts[i] = n.String()
	}
	return strings.Join(texts, ",")
}

// Node returns the pass inside its anchors.
func (s Step) Node() Node {
	node := s.Pass
	for _, anchor := range slices.Backward(s.Anchors) {
		anchor.Children = []Node{node}
		node = anchor
	}
	return node
}

func (s Step) String() string { return s.Node().String() }

// Label is String for a table: without options, and deep down, as most of opt's passes
// are, without the outer anchors.
func (s Step) Label() string {
	label := s.Pass.Name
	if depth := len(s.Anchors); depth > 2 {
		return "..." + s.Anchors[depth-1].Name + "(" + label + ")"
	}
	for _, anchor := range slices.Backward(s.Anchors) {
		label = anchor.Name + "(" + label + ")"
	}
	return label
}

// Steps returns the passes in order. Other methods number them in the same way.
func (p Pipeline) Steps() []Step { return appendSteps(nil, p.Nodes, nil) }

func appendSteps(steps []Step, nodes, anchors []Node) []Step {
	for _, n := range nodes {
		if !n.Anchor {
			steps = append(steps, Step{Anchors: anchors, Pass: n})
			continue
		}
		children := n.Children
		n.Children = nil
		steps = appendSteps(steps, children, append(slices.Clip(anchors), n))
	}
	return steps
}

// Replace puts what with returns in the place of each pass. An anchor that is left
// empty goes, as the tools refuse it.
func (p Pipeline) Replace(with func(index int, pass Node) []Node) Pipeline {
	index := 0
	var replace func([]Node) []Node
	replace = func(nodes []Node) []Node {
		var out []Node
		for _, n := range nodes {
			if !n.Anchor {
				out = append(out, with(index, n)...)
				index++
				continue
			}
			n.Children = replace(n.Children)
			if len(n.Children) > 0 {
				out = append(out, n)
			}
		}
		return out
	}
	return Pipeline{Root: p.Root, Nodes: replace(p.Nodes)}
}

// Without returns the pipeline without the passes from index start up to end.
func (p Pipeline) Without(start, end int) Pipeline {
	return p.Replace(func(index int, pass Node) []Node {
		if start <= index && index < end {
			return nil
		}
		return []Node{pass}
	})
}

// First returns the pipeline of the first n passes.
func (p Pipeline) First(n int) Pipeline { return p.Without(n, len(p.Steps())) }

// With returns a pipeline of other nodes under the same root.
func (p Pipeline) With(nodes ...Node) Pipeline { return Pipeline{Root: p.Root, Nodes: nodes} }

// WithSteps returns a pipeline of other steps under the same root. Neighbours share
// their anchors, except `any`, whose meaning depends on all that it holds.
func (p Pipeline) WithSteps(steps []Step) Pipeline {
	var nodes []Node
	for _, step := range steps {
		nodes = appendMerged(nodes, step.Node())
	}
	return p.With(nodes...)
}

func appendMerged(nodes []Node, n Node) []Node {
	if len(nodes) == 0 || !n.Anchor || n.Name == AnyAnchor {
		return append(nodes, n)
	}
	last := &nodes[len(nodes)-1]
	if !last.Anchor || last.Head() != n.Head() {
		return append(nodes, n)
	}
	last.Children = appendMerged(last.Children, n.Children[0])
	return nodes
}

// The anchors that MLIR gives a meaning of their own.
const (
	AnyAnchor    = "any"
	ModuleAnchor = "builtin.module"
)
