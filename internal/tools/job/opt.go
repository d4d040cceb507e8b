package job

import (
	"context"
	"os"
	"strings"

	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// This file holds what a job does for LLVM's opt.

func withoutAnchor(nodes []passtree.Node) (passtree.Pipeline, error) {
	return passtree.Pipeline{Nodes: nodes}, nil
}

// readLevel reads a flag such as -O2. Any others repeat it.
func (j *Job) readLevel(ctx context.Context, flags []cmdline.Arg) error {
	return j.setPipeline(ctx, "default<"+flags[0].Name+">")
}

func (j *Job) dumpOpt(ctx context.Context, r Run) ([]passtree.Node, error) {
	r.Flags = []string{"-" + j.kind.dumpFlag, "-disable-output", "-disable-verify"}
	r.Timeout = askTimeout
	if j.input == "" { // else the input matters, as its target adds passes
		r.Input = trial.File(os.DevNull)
	}
	result, err := j.start(ctx, r, j.NewFile())
	if err != nil {
		return nil, err
	}
	// opt fails after printing if it cannot read its own text, which is still the answer.
	if len(result.Stdout) == 0 && !result.OK() {
		return nil, trial.Refuse("print the pipeline", outcomeOf(result))
	}
	return passtree.Parse(j.options.Grammar, strings.TrimSpace(string(result.Stdout)))
}

// expandOpt also spells out the nesting, which opt lets its user omit.
func (*Job) expandOpt(_ context.Context, _, dumped passtree.Pipeline) (passtree.Pipeline, error) {
	return dumped.First(len(dumped.Steps())), nil
}
