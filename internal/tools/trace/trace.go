// Package trace finds out what each pass of a pipeline does to the IR.
//
// What it records after a pass is what a plain trial of the pipeline up to that pass
// gives. It can always learn that by making those trials, which takes quadratic time.
// A [trial.Recorder] makes one run instead, which is believed only if it ends as the
// user's own command does.
package trace

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/tools/lower"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// Config adjusts a trace. The zero value is ready for use.
type Config struct {
	Target    lower.Config   // whose To, if not empty, are the dialects that the pipeline should end in
	Progress  func(Progress) // never called concurrently
	AsWritten bool           // keep each registered pipeline as one row
}

// Progress says how far a trace has come.
type Progress struct {
	Doing       string // ASCII
	Done, Total int    // both 0 if there is nothing to count
	Pass        string // the pass that is running, if that is known
}

type tracer struct {
	Config
	subject  trial.Case
	explorer trial.Explorer // needed only for Config.Target

	trialLimit time.Duration // for a trial of passes that the user did not choose
}

// result is how a whole run came out, as far as two runs can be compared.
type result struct {
	trial.Ending
	output uint64 // the hash of the output, if there is one
}

// Run traces the case's pipeline. A pass that fails is no error: see [Report.Failure].
func Run(ctx context.Context, c trial.Case, config Config) (*Report, error) {
	t := &tracer{Config: config, subject: c}
	if t.Progress == nil {
		t.Progress = func(Progress) {}
	}
	t.explorer, _ = c.Compiler.(trial.Explorer)
	if t.explorer == nil && len(t.Target.To) > 0 {
		return nil, errors.New("--to names dialects, which only MLIR has")
	}
	report, err := t.record(ctx)
	if err != nil {
		return nil, err
	}
	if len(t.Target.To) > 0 && report.Failure == nil {
		report.Lowering, err = t.explainLowering(ctx, report)
	}
	return report, err
}

// record takes the quickest way that agrees with the user's own command.
func (t *tracer) record(ctx context.Context) (*Report, error) {
	written := t.subject.Pipeline
	p := written
	if !t.AsWritten {
		var err error
		if p, err = t.subject.Expand(ctx); err != nil {
			return nil, err
		}
	}
	// This comes first, so that the progress names a pass that hangs.
	report, got, err := t.recordInOneRun(ctx, p)
	if err != nil {
		return nil, err
	}
	t.Progress(Progress{Doing: "running the command as it is"})
	control, err := t.subject.Control(ctx)
	want, err := resultOf(control, err)
	if err != nil {
		return nil, err
	}

	var notes []string
	folded := false
	if (report == nil || got != want) && p.String() != written.String() {
		expanded, err := resultOf(t.subject.With(p).Try(ctx))
		if err != nil {
			return nil, err
		}
		if expanded != want {
			notes = append(notes, "The passes that the tool lists for this pipeline give another result than the pipeline itself, "+
				"so a registered pipeline is one row. To trace those passes anyway, take them from `expand`.")
			p, folded = written, true
			if report, got, err = t.recordInOneRun(ctx, p); err != nil {
				return nil, err
			}
		}
	}
	if report == nil || got != want {
		if report, got, err = t.recordPrefixes(ctx, p); err != nil {
			return nil, err
		}
	}
	if got != want {
		notes = append(notes, fmt.Sprintf("The command itself, which %s, gave another result than the last row. "+
			"It may not do the same each time.", want))
	}
	report.Notes = append(report.Notes, notes...)
	report.Messages, report.Folded = control.Messages, folded
	return report, nil
}

// resultOf takes what a trial returns, and discards its output.
func resultOf(outcome trial.Outcome, err error) (result, error) {
	defer outcome.Discard()
	if err != nil || !outcome.OK() {
		return result{Ending: outcome.Ending}, err
	}
	output, err := newSnapshot(outcome.IR)
	return result{outcome.Ending, output.hash}, err
}

func (t *tracer) passProgress(steps []passtree.Step, index int) {
	t.Progress(Progress{Doing: "pass", Done: index + 1, Total: len(steps), Pass: steps[index].Pass.Name})
}
