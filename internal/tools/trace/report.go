package trace

import (
	"context"
	"fmt"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// Report is a trace. Its IR lasts as long as the compiler keeps it.
type Report struct {
	Command  string // for the caller to fill in
	Input    State
	Passes   []Pass // up to and including the one that failed
	Total    int    // the number of passes in the pipeline
	Failure  *Failure
	Messages string   // what the tool said
	Notes    []string // sentences on how far the trace can be trusted
	Lowering *Lowering
	Folded   bool // its registered pipelines could not be taken apart

	pipeline passtree.Pipeline
	steps    []passtree.Step
}

// State is the IR between two passes.
type State struct {
	IR  Snapshot
	Ops trial.Counts

	plain *trial.Case // if the IR is only for reading, the trial that gives a module for this point
}

// Module returns IR that the compiler can read, or nil if a plain run up to this point fails.
func (s State) Module(ctx context.Context) (trial.IR, error) {
	if s.plain == nil {
		return s.IR, nil
	}
	outcome, err := s.plain.Try(ctx)
	if !outcome.OK() {
		return nil, err
	}
	return outcome.IR, err
}

// Pass is what one pass did, on all the operations that it ran on.
type Pass struct {
	passtree.Step
	Ran, Changed, Failed bool
	Implied              bool     // the compiler ran it without being asked
	Functions            []string // that it changed
	Time                 time.Duration
	Timed                bool  // Time is known
	Before, After        State // the same if it failed
}

// Failure says how the tool failed.
type Failure struct {
	Ending trial.Ending
	Pass   *Pass // nil if it failed after the last pass, as in printing
}

// Last returns the state after the last pass that succeeded.
func (r *Report) Last() State {
	if len(r.Passes) == 0 {
		return r.Input
	}
	return r.Passes[len(r.Passes)-1].After
}

// add appends the row of a pass that succeeded.
func (r *Report) add(step passtree.Step, after State, use trial.Usage) (err error) {
	pass := Pass{Step: step, Time: use.Time, Timed: use.Timed, Before: r.Last(), After: after}
	if pass.Changed = !after.IR.equal(pass.Before.IR); pass.Changed {
		pass.Functions, err = changedFunctions(pass.Before.IR, after.IR)
	}
	pass.Ran = use.Ran || pass.Changed
	r.Passes = append(r.Passes, pass)
	return err
}

// toCome returns the steps of the pipeline that have no row yet.
func (r *Report) toCome() []passtree.Step { return r.steps[len(r.steps)-(r.Total-len(r.Passes)):] }

// fail ends the report at the next pass.
func (r *Report) fail(ending trial.Ending) {
	r.Failure = &Failure{Ending: ending}
	if steps := r.toCome(); len(steps) > 0 {
		state := r.Last()
		r.Passes = append(r.Passes, Pass{Step: steps[0], Ran: true, Failed: true, Before: state, After: state})
		r.Failure.Pass = &r.Passes[len(r.Passes)-1]
	}
}

func newReport(p passtree.Pipeline) *Report {
	steps := p.Steps()
	return &Report{pipeline: p, steps: steps, Total: len(steps)}
}

// Then returns r, which may be nil, followed by the trace of the next program of a pipe.
func (r *Report) Then(next *Report, program string) *Report {
	if r == nil {
		return next
	}
	earlier := len(r.Passes)
	r.Passes = append(r.Passes, next.Passes...)
	r.Total += next.Total
	r.Messages += next.Messages
	r.Notes = append(r.Notes, next.Notes...)
	if len(next.Passes) > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("Pass %d starts the next command of the pipe, %s.", earlier+1, printable.Quote(program)))
	}
	if r.Failure = next.Failure; r.Failure != nil && r.Failure.Pass != nil {
		r.Failure.Pass = &r.Passes[len(r.Passes)-1]
	}
	if next.Lowering != nil {
		r.Lowering = next.Lowering
		for i := range r.Lowering.Left {
			r.Lowering.Left[i].shift(earlier)
		}
		if !r.Lowering.Holds() {
			r.Notes = append(r.Notes, "The target is judged for the pipe's last MLIR tool. Below, the input and the mended pipeline are that tool's alone.")
		}
	}
	return r
}

// shift moves the indexes of passes.
func (l *Leftover) shift(by int) {
	for i := range l.MadeBy {
		l.MadeBy[i] += by
	}
	if l.TooEarly != nil {
		l.TooEarly = &Misplaced{l.TooEarly.Pass + by, l.TooEarly.Needs + by}
	}
}
