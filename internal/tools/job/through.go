package job

import (
	"context"
	"slices"

	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/tools/process"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// Through returns a compiler that puts a cache's command before the tool's. That command must fail
// before the tool can write a file, since its writes cannot be diverted while the cache watches
// them. Whatever fails there is tried again as a plain trial, which gives the true ending.
func (j *Job) Through(launcher []string) trial.Compiler { return through{j, launcher} }

type through struct {
	*Job
	launcher []string
}

// Try implements trial.Compiler.
func (t through) Try(ctx context.Context, p passtree.Pipeline, in trial.IR) (trial.Outcome, error) {
	input, err := t.pathOf(in)
	if err != nil {
		return trial.Outcome{}, err
	}
	words := slices.Concat(t.launcher, t.Words(&p, trial.File(input)))
	command := process.Command{Path: words[0], Args: words[1:], Env: process.NoBacktrace(), MaxOutput: maxPipedInput}
	outcome, err := t.runUndiverted(ctx, command, t.input)
	if err == nil && outcome.OK() || ctx.Err() != nil {
		return outcome, err
	}
	return t.Job.Try(ctx, p, in)
}
