package job

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// readPassFlags turns flags such as --cse into text. The tool says how it nests each,
// and the options stay as the user wrote them.
func (j *Job) readPassFlags(ctx context.Context, flags []cmdline.Arg) error {
	if j.Has("no-implicit-module") {
		return errors.New("with --no-implicit-module the outer anchor is not known; give the passes as --pass-pipeline")
	}
	j.Pipeline = passtree.Pipeline{Root: passtree.ModuleAnchor}
	for len(flags) > 0 {
		// Passes can be asked about together, as each gives one node.
		count := slices.IndexFunc(flags, j.namesPipeline)
		read := j.nestPasses
		switch count {
		case 0:
			count = 1
			read = j.nestPipeline
		case -1:
			count = len(flags)
		}
		dumped, err := j.dumpFlags(ctx, flags[:count])
		if err != nil {
			return err
		}
		nodes, err := read(ctx, flags[:count], dumped)
		if err != nil {
			return err
		}
		j.Pipeline.Nodes = append(j.Pipeline.Nodes, nodes...)
		flags = flags[count:]
	}
	return nil
}

func (j *Job) namesPipeline(flag cmdline.Arg) bool {
	listed, _ := j.help.Find(flag.Name)
	return listed.Pipeline
}

// dumpFlags returns what some of the command's pass flags add to a module's pipeline.
func (j *Job) dumpFlags(ctx context.Context, flags []cmdline.Arg) ([]passtree.Node, error) {
	dumped, err := j.dumpMLIR(ctx, Run{passFlags: flags})
	if err != nil {
		return nil, err
	}
	// The dump's root is no module, so the tool has nested those passes that need one.
	var nodes []passtree.Node
	for _, n := range dumped {
		if n.Anchor && n.Name == passtree.ModuleAnchor {
			nodes = append(nodes, n.Children...)
		} else {
			nodes = append(nodes, n)
		}
	}
	return nodes, nil
}

func (j *Job) nestPasses(_ context.Context, flags []cmdline.Arg, dumped []passtree.Node) ([]passtree.Node, error) {
	p := passtree.Pipeline{Nodes: dumped}
	if len(p.Steps()) != len(flags) {
		return nil, fmt.Errorf("the tool's account of the flags from %s on cannot be read; give the passes as --pass-pipeline",
			printable.Quote(flags[0].Name))
	}
	return p.Replace(func(index int, _ passtree.Node) []passtree.Node {
		return []passtree.Node{passtree.Pass(j.options.Grammar, flags[index].Name, flags[index].Value)}
	}).Nodes, nil
}

// nestPipeline finds the anchor under which a registered pipeline means what its flag
// does. A few have none, as only flags nest by themselves; those become their passes.
func (j *Job) nestPipeline(ctx context.Context, flags []cmdline.Arg, dumped []passtree.Node) ([]passtree.Node, error) {
	named := passtree.Pass(j.options.Grammar, flags[0].Name, flags[0].Value)
	forms := []passtree.Node{named}
	if len(dumped) > 0 && dumped[0].Anchor {
		forms = append(forms, passtree.Nest(dumped[0].Name, named))
	}
	want := j.Pipeline.WithSteps(passtree.Pipeline{Nodes: dumped}.Steps()).String()
	for _, form := range forms {
		got, err := j.Dump(ctx, j.Pipeline.With(form))
		if err != nil && !trial.IsRefusal(err) {
			return nil, err
		}
		if err == nil && got.WithSteps(got.Steps()).String() == want {
			return []passtree.Node{form}, nil
		}
	}
	return runnable(dumped), nil
}
