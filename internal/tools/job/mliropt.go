package job

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/syntax/dump"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// This file and passflags.go hold what a job does for a tool built on mlir-opt.

func underOneAnchor(nodes []passtree.Node) (passtree.Pipeline, error) {
	if len(nodes) != 1 || !nodes[0].Anchor {
		return passtree.Pipeline{}, errors.New("the tool needs one anchor around the whole pipeline, as in `builtin.module(cse)`")
	}
	return passtree.Pipeline{Root: nodes[0].Name, Nodes: nodes[0].Children}, nil
}

func (j *Job) dumpMLIR(ctx context.Context, r Run) ([]passtree.Node, error) {
	r.Input = trial.Text(dump.NowhereIR)
	r.Flags = dump.Flags()
	r.Timeout = askTimeout
	outcome, err := j.Run(ctx, r)
	if err != nil {
		return nil, err
	}
	outcome.Discard()
	root, ok := dump.Find(outcome.Messages)
	if !ok && j.isScript && outcome.Messages == "" {
		outcome.Messages = "It said nothing. A script that wraps the tool must pass its standard error on, also after a failure."
	}
	if !ok {
		return nil, trial.Refuse("print the pipeline", outcome)
	}
	return j.withOptionsApart(root.Children), nil
}

// withOptionsApart splits the options of dumped passes. Empty anchors stay.
func (j *Job) withOptionsApart(dumped []passtree.Node) []passtree.Node {
	var nodes []passtree.Node
	for _, n := range dumped {
		if n.Anchor {
			nodes = append(nodes, passtree.Nest(n.Name, j.withOptionsApart(n.Children)...))
		} else {
			nodes = append(nodes, passtree.Pass(j.options.Grammar, n.Name, n.Options()))
		}
	}
	return nodes
}

// expandMLIR lets passes keep the user's text, since a pass can see whether an option was given.
func (j *Job) expandMLIR(ctx context.Context, p, dumped passtree.Pipeline) (passtree.Pipeline, error) {
	var passes []string
	for _, step := range dumped.Steps() {
		passes = append(passes, step.Pass.Name)
	}
	contents := map[int][]passtree.Node{}
	for i, step := range p.Steps() {
		if slices.Contains(passes, step.Pass.Name) {
			continue
		}
		alone, err := j.Dump(ctx, p.With(step.Node()))
		if trial.IsRefusal(err) {
			continue
		} else if err != nil {
			return p, err
		}
		if nodes, ok := inside(alone.Nodes, len(step.Anchors)); ok {
			contents[i] = runnable(nodes)
		}
	}
	return p.Replace(func(index int, pass passtree.Node) []passtree.Node {
		if nodes, expanded := contents[index]; expanded {
			return nodes
		}
		return []passtree.Node{pass}
	}), nil
}

// inside returns what lies under a chain of single anchors.
func inside(nodes []passtree.Node, depth int) ([]passtree.Node, bool) {
	for range depth {
		if len(nodes) != 1 || !nodes[0].Anchor {
			return nil, false
		}
		nodes = nodes[0].Children
	}
	return nodes, true
}

// runnable returns dumped nodes without their empty values. Older releases print a
// list that was not given as `sizes=`, and then refuse that text.
func runnable(dumped []passtree.Node) []passtree.Node {
	return passtree.Pipeline{Nodes: dumped}.Replace(func(_ int, pass passtree.Node) []passtree.Node {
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
			pass.Groups = []passtree.Group{{Options: options}}
		}
		return []passtree.Node{pass}
	}).Nodes
}
