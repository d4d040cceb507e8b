package trace

import (
	"cmp"
	"context"
	"slices"

	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/tools/lower"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// Lowering explains why a pipeline does not end in the wanted dialects.
type Lowering struct {
	To    []string
	Left  []Leftover // the most frequent first
	Tried int        // the number of passes

	// Mended is a pipeline that was run and left fewer operations, or nil.
	Mended      *passtree.Pipeline
	MendedLeft  trial.Counts
	MendedProof lower.Proof

	Proof lower.Proof // of the user's own result, if nothing is left in it
}

// Leftover is an operation outside the wanted dialects.
type Leftover struct {
	Op        string
	Count     int
	FromInput bool  // some have been there from the start
	MadeBy    []int // indexes of the passes that have added some since there were none

	LoweredBy []passtree.Step // best first
	TooEarly  *Misplaced
}

// Misplaced is a pass that runs before another that it should follow. Both are indexes.
type Misplaced struct{ Pass, Needs int }

// Holds reports whether the pipeline has reached its target.
func (l *Lowering) Holds() bool { return len(l.Left) == 0 && l.Proof.Problem == "" }

func (t *tracer) explainLowering(ctx context.Context, r *Report) (*Lowering, error) {
	lowering := &Lowering{To: t.Target.To}
	result, ops, err := t.survey(ctx, r.pipeline)
	if err != nil {
		return nil, err
	}
	t.trialLimit = cmp.Or(t.subject.Limit, trial.LimitAfterReading(result.Elapsed))
	if left := lower.Outside(ops, t.Target.To); len(left) > 0 {
		err = t.explainLeftovers(ctx, r, lowering, result.IR, left)
	} else if t.Target.Prove != nil {
		var input trial.Outcome
		if input, _, err = t.survey(ctx, r.pipeline.First(0)); err == nil {
			lowering.Proof, err = t.Target.Prove(ctx, input.IR, result.IR)
		}
	}
	if err != nil || lowering.Holds() {
		return lowering, err
	}
	t.Target.Progress = func(doing string) { t.Progress(Progress{Doing: doing}) }
	mended, err := lower.Search(ctx, t.subject.With(r.pipeline), t.Target)
	if err == nil && (mended.Lowered() || len(mended.Left) > 0 && len(mended.Left) < len(lowering.Left)) {
		lowering.Mended, lowering.MendedLeft, lowering.MendedProof = &mended.Pipeline, mended.Left, mended.Proof
	}
	return lowering, err
}

// survey returns the result of a pipeline that is known to succeed, in generic form.
func (t *tracer) survey(ctx context.Context, p passtree.Pipeline) (trial.Outcome, trial.Counts, error) {
	outcome, ops, err := t.explorer.Survey(ctx, t.subject.With(p))
	if err == nil && !outcome.OK() {
		err = trial.Refuse("print the result in generic form", outcome)
	}
	return outcome, ops, err
}

func (t *tracer) explainLeftovers(ctx context.Context, r *Report, lowering *Lowering, result trial.IR, left trial.Counts) error {
	c := t.trialOf(r.pipeline)
	c.Input = result
	lesson, err := lower.Learn(ctx, c, r.Last().Ops, left, func(done, total int) { t.Progress(Progress{Doing: "trial", Done: done, Total: total}) })
	if err != nil {
		return err
	}
	lowering.Tried = lesson.Tried
	known := map[Misplaced]trial.Counts{}
	for _, op := range left.LargestFirst() {
		leftover := r.originOf(op)
		leftover.LoweredBy = lesson.Rank(op, t.Target.To)
		if leftover.TooEarly, err = t.misplaced(ctx, r, leftover, known); err != nil {
			return err
		}
		lowering.Left = append(lowering.Left, leftover)
	}
	return nil
}

// trialOf returns the case of a pipeline that the user did not choose.
func (t *tracer) trialOf(p passtree.Pipeline) trial.Case {
	c := t.subject.With(p)
	c.Limit = t.trialLimit
	return c
}

func (r *Report) originOf(op string) Leftover {
	leftover := Leftover{Op: op, Count: r.Last().Ops[op], FromInput: r.Input.Ops[op] > 0}
	for i, pass := range r.Passes {
		switch after := pass.After.Ops[op]; {
		case after == 0:
			leftover.FromInput = false
			leftover.MadeBy = nil
		case after > pass.Before.Ops[op]:
			leftover.MadeBy = append(leftover.MadeBy, i)
		}
	}
	return leftover
}

// misplaced looks for a pass of the pipeline that lowers a leftover, but ran before the
// pass that made it or, as bufferizing does, made it fit to be lowered.
func (t *tracer) misplaced(ctx context.Context, r *Report, l Leftover, known map[Misplaced]trial.Counts) (*Misplaced, error) {
	early := r.lastLowering(l)
	if early < 0 {
		return nil, nil
	}
	if len(l.MadeBy) > 0 && early < slices.Max(l.MadeBy) {
		return &Misplaced{Pass: early, Needs: slices.Max(l.MadeBy)}, nil
	}
	for later := early + 1; later < len(r.Passes); later++ {
		if !r.Passes[later].Changed {
			continue
		}
		guess := Misplaced{Pass: early, Needs: later}
		ops, tried := known[guess]
		if !tried {
			again := r.pipeline.WithSteps(append(r.pipeline.First(later+1).Steps(), r.Passes[early].Step))
			outcome, counted, err := t.explorer.Survey(ctx, t.trialOf(again))
			if outcome.Discard(); err != nil {
				return nil, err
			}
			ops, known[guess] = counted, counted
		}
		if ops != nil && ops[l.Op] < r.Passes[later].After.Ops[l.Op] {
			return &guess, nil
		}
	}
	return nil, nil
}

// lastLowering returns the index of the last run of the best pass for a leftover that
// the pipeline has, or -1.
func (r *Report) lastLowering(l Leftover) int {
	for rank, lowering := range l.LoweredBy {
		// A general clean-up such as canonicalize may remove a few, but is not misplaced.
		if rank > 0 && !lower.SoundsLikeLowering(lowering.Pass.Name) {
			continue
		}
		for i, pass := range slices.Backward(r.Passes) {
			if pass.Pass.Name == lowering.Pass.Name {
				return i
			}
		}
	}
	return -1
}
