package job

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/syntax/dump"
)

// nowhere is an operation that no tool has. With it as the input, mlir-opt builds
// and prints a pipeline, and then refuses to run it.
const nowhere = "zz.zz"

// Dump returns the pipeline as the tool prints it, with registered pipelines
// expanded and defaults filled in. No pass runs. The result is lossy: running it
// need not be the same as running p.
func (j *Job) Dump(ctx context.Context, p Pipeline) (Pipeline, error) {
	if j.IsLLVM() {
		return j.dumpLLVM(ctx, p)
	}
	nodes, err := j.dumpMLIR(ctx, Run{Pipeline: &p})
	return p.With(nodes...), err
}

func (j *Job) dumpMLIR(ctx context.Context, r Run) ([]Node, error) {
	r.Input = j.Scratch.Path("nowhere.mlir")
	if err := os.WriteFile(r.Input, []byte(`"`+nowhere+`"() : () -> ()`), 0o600); err != nil {
		return nil, err
	}
	r.Flags = append(r.Flags, "--dump-pass-pipeline", "--allow-unregistered-dialect", "--no-implicit-module")
	r.Timeout = askTimeout
	result, err := j.Run(ctx, r)
	if err != nil {
		return nil, err
	}
	root, ok := dump.Find(string(result.Stderr))
	if !ok {
		return nil, Refuse("print the pipeline", result)
	}
	return nodesOfDump(root.Children), nil
}

func (j *Job) dumpLLVM(ctx context.Context, p Pipeline) (Pipeline, error) {
	// The input matters, as its target adds passes.
	r := Run{Pipeline: &p, Flags: []string{"-print-pipeline-passes", "-disable-output", "-disable-verify"}, Timeout: askTimeout}
	if _, err := os.Stat(j.input); err != nil {
		r.Input = os.DevNull
	}
	result, err := j.Run(ctx, r)
	if err != nil {
		return p, err
	}
	// opt fails after printing if it cannot read its own text, which is still the answer.
	text := strings.TrimSpace(string(result.Stdout))
	if text == "" && !result.OK() {
		return p, Refuse("print the pipeline", result)
	}
	nodes, err := Parse(text)
	return p.With(nodes...), err
}

// Expand returns p with its registered pipelines replaced by their passes, or p
// itself if the tool will not tell. The tool's account is lossy, so the caller must
// confirm that the result behaves as p does.
func (j *Job) Expand(ctx context.Context, p Pipeline) (Pipeline, error) {
	dumped, err := j.Dump(ctx, p)
	switch {
	case ctx.Err() != nil:
		return p, ctx.Err()
	case err != nil:
		return p, nil //nolint:nilerr // running p will show what is wrong with it
	case j.IsLLVM(): // this also spells out the nesting, which opt lets its user omit
		return dumped.First(len(dumped.Steps())), nil
	}

	// Passes keep the user's text, since a pass can see whether an option was given.
	var passes []string
	for _, step := range dumped.Steps() {
		passes = append(passes, step.Pass.Name)
	}
	contents := map[int][]Node{}
	for i, step := range p.Steps() {
		if slices.Contains(passes, step.Pass.Name) {
			continue
		}
		alone, err := j.Dump(ctx, p.With(step.Node()))
		if isRefusal(err) {
			continue
		} else if err != nil {
			return p, err
		}
		if nodes, ok := inside(alone.Nodes, len(step.Anchors)); ok {
			contents[i] = runnable(nodes)
		}
	}
	return p.Replace(func(index int, pass Node) []Node {
		if nodes, expanded := contents[index]; expanded {
			return nodes
		}
		return []Node{pass}
	}), nil
}

// inside returns what lies under a chain of single anchors.
func inside(nodes []Node, depth int) ([]Node, bool) {
	for range depth {
		if len(nodes) != 1 || !nodes[0].Anchor {
			return nil, false
		}
		nodes = nodes[0].Children
	}
	return nodes, true
}
