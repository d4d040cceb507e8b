// Package instrument makes a job into a compiler that can be traced. It knows the flags
// and passes by which mlir-opt and opt tell what they do, and how to read their reports.
package instrument

import (
	"context"
	"errors"
	"slices"

	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/syntax/outline"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// Compiler returns a compiler whose outputs are text. It has those abilities of package
// trial that the job's tool allows.
func Compiler(ctx context.Context, j *job.Job) (trial.Compiler, error) {
	if j.Family() == cmdline.Opt {
		var flags []string
		for _, step := range j.Pipeline.Steps() {
			if flags == nil {
				flags = unprinted[step.Pass.Head()]
			}
		}
		return opt{plain{job: j, partFlags: flags}}, nil
	}
	if j.Has("split-input-file") {
		if err := refuseSplit(j.Input()); err != nil {
			return nil, err
		}
	}
	help, err := j.Help(ctx)
	return &mlirOpt{plain: plain{job: j}, help: help}, err
}

// Surveyor returns a compiler for a tool of MLIR that can only make plain trials and surveys.
func Surveyor(j *job.Job) trial.Compiler { return &mlirOpt{plain: plain{job: j}, help: &job.Help{}} }

func refuseSplit(input trial.IR) error {
	split := false
	err := eachLine(input, func(line string) { split = split || len(outline.Parts(line)) > 1 })
	if split {
		return errors.New("--split-input-file makes several runs of this input, and only one can be followed; put the part that matters in a file of its own")
	}
	return err
}

// plain is what the two kinds of tool have in common.
type plain struct {
	job       *job.Job
	partFlags []string // that the passes of the job's pipeline need once it is taken apart
}

// run leaves out the user's flags that would get in the way of our instruments, or hide the IR.
func (t plain) run(ctx context.Context, r job.Run) (trial.Outcome, error) {
	if t.partFlags != nil && r.Pipeline != nil && r.Pipeline.String() != t.job.Pipeline.String() {
		r.Flags = slices.Concat(r.Flags, t.partFlags)
	}
	r.AsText = true
	r.Without |= cmdline.Instruments | cmdline.SplitsInput
	return t.job.Run(ctx, r)
}

func runOf(c trial.Case) job.Run {
	return job.Run{Pipeline: &c.Pipeline, Input: c.Input, Timeout: c.Limit}
}

// Try implements trial.Compiler.
func (t plain) Try(ctx context.Context, p passtree.Pipeline, in trial.IR) (trial.Outcome, error) {
	return t.run(ctx, job.Run{Pipeline: &p, Input: in})
}

// AsTyped implements trial.Controlled.
func (t plain) AsTyped(ctx context.Context) (trial.Outcome, error) { return t.run(ctx, job.Run{}) }

// Expand implements trial.Expander.
func (t plain) Expand(ctx context.Context, p passtree.Pipeline) (passtree.Pipeline, error) {
	return t.job.Expand(ctx, p)
}
