package lower

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/parallel"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/syntax/generic"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
)

// withoutRepeats returns the moves of a way. A pass of the user's that has run elsewhere, and
// does nothing in its own place, counts as moved.
func withoutRepeats(w way) []move {
	moves := slices.Clone(w.moves)
	idle := make([]bool, len(moves))
	for i, own := range w.moves {
		if own.rule != nil || w.before(i).after[own.step.String()] != w.before(i) {
			continue
		}
		if at := slices.IndexFunc(moves, func(m move) bool { return m.rule != nil && m.step.String() == own.step.String() }); at >= 0 {
			moves[at].rule, idle[i] = nil, true
		}
	}
	var kept []move
	for i, m := range moves {
		if !idle[i] {
			kept = append(kept, m)
		}
	}
	return kept
}

func (s *search) pipelineOf(moves []move) (passtree.Pipeline, error) {
	var all []passtree.Step
	for _, m := range moves {
		steps, err := s.stepsOf(m)
		if err != nil {
			return passtree.Pipeline{}, err
		}
		all = append(all, steps...)
	}
	return s.subject.Pipeline.WithSteps(all), nil
}

// lowersWhole runs moves as one pipeline, which need not do what they do one by one.
func (s *search) lowersWhole(ctx context.Context, moves []move) (bool, error) {
	p, err := s.pipelineOf(moves)
	if err != nil {
		return false, err
	}
	end, _, err := s.reach(ctx, s.subject.Input, p)
	if err != nil {
		return false, err
	}
	return s.isLowered(ctx, end)
}

// settle makes moves the result, if they lower the input. It then shortens and explains them.
func (s *search) settle(ctx context.Context, moves []move) (done bool, err error) {
	result, err := s.resultOf(ctx, moves)
	if err != nil || result == nil || !result.Lowered() {
		return false, err
	}
	if s.settled = result; s.AnyLength {
		return true, nil
	}
	shorter, err := s.shorten(ctx, moves)
	if err == nil && len(shorter) < len(moves) {
		result, err = s.resultOf(ctx, shorter)
	}
	if err != nil || result == nil || !result.Lowered() {
		return true, err
	}
	result.Shortest = true
	s.settled = result
	return true, nil
}

// shorten leaves out added passes until each that is left is needed.
func (s *search) shorten(ctx context.Context, moves []move) ([]move, error) {
	without := func(i int) []move { return slices.Concat(moves[:i], moves[i+1:]) }
	for {
		s.Progress(fmt.Sprintf("lowered with %d passes; looking for one to leave out", len(moves)))
		needless := make([]bool, len(moves))
		err := parallel.Each(len(moves), runtime.GOMAXPROCS(0), func(i int) (err error) {
			if moves[i].rule != nil {
				needless[i], err = s.lowersWhole(ctx, without(i))
			}
			return err
		})
		if err != nil || !slices.Contains(needless, true) {
			return moves, err
		}
		// Each can go by itself, but one may stand in for another.
		first := true
		for i := range slices.Backward(needless) {
			if needless[i] && !first {
				if needless[i], err = s.lowersWhole(ctx, without(i)); err != nil {
					return moves, err
				}
			}
			if needless[i] {
				moves, first = without(i), false
			}
		}
	}
}

// resultOf runs moves as one pipeline. It returns nil if that fails.
func (s *search) resultOf(ctx context.Context, moves []move) (*Result, error) {
	p, err := s.pipelineOf(moves)
	if err != nil {
		return nil, err
	}
	r := &Result{Pipeline: p}
	own := s.subject.Pipeline.Steps()
	if !slices.ContainsFunc(moves, func(m move) bool { return m.rule != nil || m.to != nil }) && len(moves) == len(own) {
		r.Pipeline = s.subject.Pipeline // with its own anchors
	}
	end, _, err := s.reach(ctx, s.subject.Input, r.Pipeline)
	if err != nil || end == nil {
		return nil, err
	}
	if r.Left = end.left; len(r.Left) == 0 {
		if r.Proof, err = s.prove(ctx, end); err != nil {
			return nil, err
		}
	}
	return r, s.explain(ctx, r, moves)
}

// unfinished returns the furthest way as it was seen step by step, and makes no further trial.
func (s *search) unfinished() *Result {
	r := &Result{Left: s.best.end().left, Dropped: s.dropped(s.best.moves)}
	r.Pipeline, _ = s.pipelineOf(s.best.moves) // they have been run, so their scripts are saved
	if len(r.Left) == 0 {
		r.Problem = "it was not seen to work as one pipeline, and to pass its checks"
	}
	for i, m := range s.best.moves {
		pass := Pass{Step: m.step, Why: yourOwn}
		if m.rule != nil {
			pass.Added, pass.Why = true, purposeOf(m.rule, s.best.before(i), m.to)
		}
		r.Passes = append(r.Passes, pass)
	}
	return r
}

const yourOwn = "is your own"

// explain says what each pass of a result is there for, and which of the user's it lacks.
func (s *search) explain(ctx context.Context, r *Result, moves []move) (err error) {
	at := s.input
	for _, m := range moves {
		if steps, _ := s.stepsOf(m); len(steps) > 1 { // the result has been run, so its script is saved
			r.Passes = append(r.Passes, Pass{Step: steps[0], Added: true, Why: "loads the script for the next pass"})
			r.Needs = append(slices.Clip(r.Needs), "the script "+s.scripts[m.rule])
		}
		pass := Pass{Step: m.step, Added: m.rule != nil, Why: yourOwn}
		if pass.Added {
			next := m.to
			if at != nil {
				if next, err = s.apply(ctx, at, m); err != nil {
					return err
				}
			}
			pass.Why, at = purposeOf(m.rule, at, next), next
		} else {
			at = m.to
		}
		r.Passes = append(r.Passes, pass)
	}
	r.Dropped = s.dropped(moves)
	return nil
}

// dropped returns those of the user's passes that the moves lack.
func (s *search) dropped(moves []move) []passtree.Step {
	own := s.subject.Pipeline.Steps()
	for _, m := range moves {
		if i := slices.IndexFunc(own, func(step passtree.Step) bool { return m.rule == nil && step.String() == m.step.String() }); i >= 0 {
			own = slices.Delete(own, i, i+1)
		}
	}
	return own
}

// purposeOf says what an added pass did between two states, either of which may be unknown.
func purposeOf(r *rule, before, after *state) string {
	const shown = 4
	var went []string
	if before != nil && after != nil {
		went = before.left.Beyond(after.left).LargestFirst()
	}
	// Many passes fold other operations on their way.
	if named := slices.DeleteFunc(slices.Clone(went), func(op string) bool { return !r.names(op) }); len(named) > 0 {
		went = named
	}
	switch {
	case r.why != "":
		return r.why
	case len(went) == 0 && before != nil && slices.ContainsFunc(before.left.LargestFirst(), r.names):
		return "takes apart " + strings.Join(slices.DeleteFunc(before.left.LargestFirst(), func(op string) bool { return !r.names(op) }), ", ")
	case len(went) == 0:
		return "prepares for the passes after it"
	case went[0] == generic.CastOp && len(went) <= shown:
		return "removes the casts between converted operations"
	}
	return "lowers " + printable.Some(went, shown)
}
