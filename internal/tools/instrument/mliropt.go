package instrument

import (
	"context"
	"time"

	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// mlirOpt is a tool built on mlir-opt.
type mlirOpt struct {
	plain
	help *job.Help

	timers []timer // of the last call of TimeLast
}

var _ interface {
	trial.Counter
	trial.Timer
	trial.Recorder
	trial.Explorer
} = &mlirOpt{}

// Passes implements trial.Explorer.
func (t *mlirOpt) Passes() []trial.Listed {
	return t.help.Passes
}

func (t *mlirOpt) isPipeline(step passtree.Step) bool {
	listed, _ := t.help.Find(step.Pass.Name)
	return listed.Pipeline
}

// Survey implements trial.Explorer. Its output is in the generic form, which needs no dialect.
func (t *mlirOpt) Survey(ctx context.Context, c trial.Case) (trial.Outcome, trial.Counts, error) {
	run := runOf(c)
	run.Flags = []string{genericForm}
	run.Without = cmdline.AbridgesIR
	return countGeneric(t.run(ctx, run))
}

// SurveyAsTyped runs a job's own command, and counts the operations in the output of a tool of MLIR.
func SurveyAsTyped(ctx context.Context, j *job.Job, limit time.Duration) (trial.Outcome, trial.Counts, error) {
	if j.Family() == cmdline.Opt {
		outcome, err := j.Run(ctx, job.Run{Timeout: limit})
		return outcome, nil, err
	}
	return countGeneric(j.Run(ctx, job.Run{Timeout: limit, Flags: []string{genericForm}, AsText: true}))
}

const genericForm = "--mlir-print-op-generic"

func countGeneric(outcome trial.Outcome, err error) (trial.Outcome, trial.Counts, error) {
	if err != nil || !outcome.OK() {
		return outcome, nil, err
	}
	ops, err := countOps(outcome.IR, genericOpOf)
	return outcome, ops, err
}

// Count implements trial.Counter. Only the generic form shows each operation, so it runs the case again.
func (t *mlirOpt) Count(ctx context.Context, c trial.Case, _ trial.IR) (trial.Counts, error) {
	outcome, ops, err := t.Survey(ctx, c)
	outcome.Discard()
	if err == nil && !outcome.OK() {
		err = trial.Refuse("print the IR in generic form", outcome)
	}
	return ops, err
}

// TimeLast implements trial.Timer. The tool's report has no names of passes, so the
// last pass is what it lists beyond the prefix before.
func (t *mlirOpt) TimeLast(ctx context.Context, c trial.Case) (trial.Outcome, trial.Usage, error) {
	steps := c.Pipeline.Steps()
	if len(steps) == 1 {
		t.timers = nil
	}
	outcome, timers, err := t.timed(ctx, c)
	usage := usageOf(added(t.timers, timers), t.isPipeline(steps[len(steps)-1]))
	t.timers = timers
	return outcome, usage, err
}

func (t *mlirOpt) timed(ctx context.Context, c trial.Case) (trial.Outcome, []timer, error) {
	var timing timingReader
	run := runOf(c)
	run.Flags = mlirTimingFlags()
	run.Stderr = linesTo(timing.read)
	outcome, err := t.run(ctx, run)
	return outcome, timing.timers, err
}
