package pipeline

import (
	"cmp"
	"errors"
	"iter"
	"slices"
	"sync/atomic"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/resolve"
)

// Pipeline is a checked, immutable tree of anchors, pipelines and passes, from
// [Registry.Parse] or [Build]. A nil *Pipeline is the empty pipeline, and has its key:
// so check the error of a parse before you key the result.
type Pipeline struct {
	nodesHandle
	keyText atomic.Pointer[string] // kept once it proves to depend on no file and no host
}

func newPipeline(nodes []*model.Node) *Pipeline {
	return &Pipeline{nodesHandle: model.HoldNodes(nodes...)}
}

func (p *Pipeline) list() []*model.Node {
	if p == nil {
		return nil
	}
	nodes, _ := model.NodesOf(p) // only a Step can hold an error
	return nodes
}

// Text returns the canonical text: one spelling for each meaning, which the catalog's
// tool reads too. It is what the key describes, and so what to hand to the compiler;
// call [Pipeline.Expand] first if the compiler does not know your pipelines.
// It fails on a value that the language cannot carry, such as a lone brace.
func (p *Pipeline) Text() (string, error) { return resolve.Text(p.list()) }

// Steps returns the top of the tree.
func (p *Pipeline) Steps() []Step { return stepsOf(p.list(), nil) }

// Passes yields what a driver has to run, in order: every pass, with pipelines
// expanded. An opaque pipeline and an unknown pass are yielded as they are.
func (p *Pipeline) Passes() iter.Seq[Step] {
	return func(yield func(Step) bool) { walk(p.list(), nil, yield) }
}

func walk(nodes []*model.Node, anchors []string, yield func(Step) bool) bool {
	for _, n := range nodes {
		step := newStep(n, anchors)
		if n.Anchor || n.Expanded {
			if !walk(n.Children, step.inner(n), yield) {
				return false
			}
		} else if !yield(step) {
			return false
		}
	}
	return true
}

// Expand returns p with each pipeline that has a builder replaced by its passes,
// for a compiler that knows only the passes. Key p itself: the result has lost
// the versions and options of those pipelines.
func (p *Pipeline) Expand() *Pipeline {
	nodes := p.list()
	flat := resolve.Flatten(nodes)
	if len(flat) == 0 && len(nodes) > 0 {
		// An empty anchor is the only way to write that there is nothing to run.
		flat = []*model.Node{{Name: cmp.Or(nodes[0].Entry.Anchor, model.AnyAnchor), Anchor: true, At: report.Nowhere}}
	}
	return newPipeline(flat)
}

// Kind is the kind of a [Step].
type Kind string

// The kinds of step. A pass that only [AllowUnknown] lets through is a KindPass.
const (
	KindAnchor   Kind = "anchor"
	KindPipeline Kind = "pipeline"
	KindPass     Kind = "pass"
)

// Step is one element of a pipeline. [Definition.Options] returns its typed options.
type Step struct {
	nodesHandle
	anchors []string

	unfinished *model.Node // of a step that holds an error, if a further edit can mend that
}

func newStep(node *model.Node, anchors []string) Step {
	return Step{nodesHandle: model.HoldNodes(node), anchors: anchors}
}

func stepsOf(nodes []*model.Node, anchors []string) []Step {
	steps := make([]Step, len(nodes))
	for i, n := range nodes {
		steps[i] = newStep(n, anchors)
	}
	return steps
}

// node returns an empty node with any error, for the methods that return none.
func (s Step) node() (*model.Node, error) {
	nodes, err := model.NodesOf(s)
	if len(nodes) == 0 {
		return &model.Node{}, cmp.Or(err, errors.New("the step is empty"))
	}
	return nodes[0], nil
}

// inner returns the anchors of the children of n, the node of s.
func (s Step) inner(n *model.Node) []string {
	if !n.Anchor {
		return s.anchors
	}
	return append(slices.Clip(s.anchors), n.Name)
}

// Name returns the registered name, never an alias, or an anchor's operation.
func (s Step) Name() string {
	n, _ := s.node()
	return n.Name
}

// Kind returns what the step is.
func (s Step) Kind() Kind {
	switch n, _ := s.node(); {
	case n.Anchor:
		return KindAnchor
	case n.Entry != nil && n.Entry.Pipeline:
		return KindPipeline
	}
	return KindPass
}

// Anchors returns the anchors around the step, outermost first.
func (s Step) Anchors() []string { return slices.Clone(s.anchors) }

// Steps returns an anchor's contents or, within a [Pipeline], a pipeline's expansion.
func (s Step) Steps() []Step {
	n, _ := s.node()
	return stepsOf(n.Children, s.inner(n))
}

// Text returns the canonical text of the step alone.
func (s Step) Text() (string, error) {
	n, err := s.node()
	if err != nil {
		return "", err
	}
	return resolve.Text([]*model.Node{n})
}
