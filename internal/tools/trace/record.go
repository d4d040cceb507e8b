package trace

import (
	"context"

	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// recordInOneRun returns no report if this way does not work for the compiler or the pipeline.
func (t *tracer) recordInOneRun(ctx context.Context, p passtree.Pipeline) (*Report, result, error) {
	recorder, ok := t.subject.Compiler.(trial.Recorder)
	if !ok {
		return nil, result{}, nil
	}
	steps := p.Steps()
	t.Progress(Progress{Doing: "reading the input"})
	stages, outcome, err := recorder.Record(ctx, t.subject.With(p), func(index int) { t.passProgress(steps, index) })
	end, err := resultOf(outcome, err)
	if err != nil || stages == nil {
		return nil, end, err
	}

	report := newReport(p)
	for i, stage := range stages {
		if err := report.addStage(i, stage, t.subject); err != nil {
			return nil, end, err
		}
	}
	if !end.OK() {
		report.fail(end.Ending)
	}
	return report, end, nil
}

// addStage takes the input, or else the next pass.
func (r *Report) addStage(index int, stage trial.Stage, subject trial.Case) error {
	ir, err := newSnapshot(stage.IR)
	if err != nil {
		return err
	}
	state, watched := State{IR: ir, Ops: stage.Ops}, stage.Watched
	if watched != nil {
		plain := subject.With(watched.Prefix)
		state.plain = &plain
	}
	switch {
	case index == 0:
		if r.Input = state; watched != nil && watched.Skipped != nil {
			r.Notes = append(r.Notes, "opt skips most passes on a function that is marked `optnone`, as these are: "+SomeOf(watched.Skipped)+
				". Clang marks every function so at -O0, unless it gets `-Xclang -disable-O0-optnone`.")
		}
		return nil
	case watched == nil:
		return r.add(r.toCome()[0], state, stage.Usage)
	}
	pass := Pass{
		Ran: stage.Ran || watched.Changed, Changed: watched.Changed, Functions: watched.Functions,
		Time: stage.Time, Timed: stage.Timed, Before: r.Last(), After: state,
	}
	if pass.Implied = watched.Implied != nil; pass.Implied {
		pass.Step = *watched.Implied
		r.Total++
	} else {
		pass.Step = r.toCome()[0]
	}
	pass.Before.IR, err = newSnapshot(watched.Before)
	r.Passes = append(r.Passes, pass)
	return err
}

// recordPrefixes tries the pipeline up to each of its passes, one trial at a time so
// that they do not disturb each other's times.
func (t *tracer) recordPrefixes(ctx context.Context, p passtree.Pipeline) (*Report, result, error) {
	report := newReport(p)
	prefix := t.subject.With(p.First(0))
	outcome, err := prefix.Try(ctx)
	if err != nil {
		return nil, result{}, err
	}
	if !outcome.OK() {
		return nil, result{}, trial.Refuse("read the input and run no pass", outcome)
	}
	if report.Input, err = stateAfter(ctx, prefix, outcome, State{}); err != nil {
		return nil, result{}, err
	}

	steps := p.Steps()
	for i, step := range steps {
		t.passProgress(steps, i)
		prefix = t.subject.With(p.First(i + 1))
		var usage trial.Usage
		if outcome, usage, err = timeLast(ctx, prefix); err != nil {
			return nil, result{}, err
		}
		if !outcome.OK() {
			report.fail(outcome.Ending)
			return report, result{Ending: outcome.Ending}, nil
		}
		state, err := stateAfter(ctx, prefix, outcome, report.Last())
		if err != nil {
			return nil, result{}, err
		}
		if err := report.add(step, state, usage); err != nil {
			return nil, result{}, err
		}
	}
	return report, result{outcome.Ending, report.Last().IR.hash}, nil
}

func timeLast(ctx context.Context, c trial.Case) (trial.Outcome, trial.Usage, error) {
	if timer, ok := c.Compiler.(trial.Timer); ok {
		return timer.TimeLast(ctx, c)
	}
	outcome, err := c.Try(ctx)
	return outcome, trial.Usage{Ran: true}, err
}

// stateAfter returns the state of a case's successful outcome, which may be the one before.
func stateAfter(ctx context.Context, c trial.Case, outcome trial.Outcome, before State) (State, error) {
	ir, err := newSnapshot(outcome.IR)
	if err != nil {
		return State{}, err
	}
	if before.IR.IR != nil && ir.equal(before.IR) {
		outcome.Discard()
		return before, nil
	}
	state := State{IR: ir}
	if counter, ok := c.Compiler.(trial.Counter); ok {
		state.Ops, err = counter.Count(ctx, c, ir)
	}
	return state, err
}
