package lower

import (
	"context"
	"maps"
	"slices"

	"github.com/pipeopt/pipeopt/internal/syntax/generic"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
)

// mostMoves bounds a way on which passes undo each other's work.
const mostMoves = 80

// attempt is a way to go about it: which of the user's passes to keep, and which rules to avoid.
type attempt struct {
	kept   []passtree.Step
	asOne  bool // run the kept passes first and in one process, since one may leave state for the next
	banned []*rule
}

// find sets s.settled if some attempt succeeds.
func (s *search) find(ctx context.Context) error {
	own := s.subject.Pipeline.Steps()
	attempts := []attempt{{kept: own, asOne: true}}
	if len(own) > 0 {
		if done, err := s.settle(ctx, movesOf(own)); done || err != nil {
			return err
		}
		attempts = []attempt{{kept: own}, {kept: own, asOne: true}}
		for i := range slices.Backward(own) {
			attempts = append(attempts, attempt{kept: slices.Concat(own[:i], own[i+1:])})
		}
		attempts = append(attempts, attempt{})
	}
	// The table is quick, so it gets its turn with each attempt before any pass is learnt.
	for _, a := range attempts {
		if _, done, err := s.try(ctx, a); done || err != nil {
			return err
		}
	}
	if s.TableOnly {
		return nil
	}
	for _, a := range slices.CompactFunc([]attempt{attempts[0], attempts[len(attempts)-1]}, func(a, b attempt) bool { return len(a.kept) == len(b.kept) }) {
		if done, err := s.persist(ctx, a); done || err != nil {
			return err
		}
	}
	return nil
}

func movesOf(own []passtree.Step) []move {
	moves := make([]move, len(own))
	for i, step := range own {
		moves[i].step = step
	}
	return moves
}

// isFurther compares two ways by the kinds of operation that they leave. Casts follow from the others.
func isFurther(a, b way) bool {
	measure := func(w way) []int {
		left := maps.Clone(w.end().left)
		delete(left, generic.CastOp)
		return []int{len(left), left.Total(), w.end().left[generic.CastOp]}
	}
	return slices.Compare(measure(a), measure(b)) < 0
}

// try follows the rules, and settles the result if they lead to one.
func (s *search) try(ctx context.Context, a attempt) (w way, done bool, err error) {
	if w, err = s.keep(ctx, a); err == nil {
		w, err = s.follow(ctx, w, a, func(*rule) bool { return true })
	}
	if isFurther(w, s.best) {
		s.best = w
	}
	if err != nil {
		return w, false, err
	}
	if done, err = s.isLowered(ctx, w.end()); done {
		done, err = s.settle(ctx, withoutRepeats(w))
	}
	return w, done, err
}

// keep runs the user's passes, each after the rules that must come before it. One that fails
// waits until the rules have made it work, and is left out if they never do.
func (s *search) keep(ctx context.Context, a attempt) (w way, err error) {
	w = way{start: s.input}
	if a.asOne && len(a.kept) > 0 {
		end, _, err := s.reach(ctx, s.subject.Input, s.subject.Pipeline.WithSteps(a.kept))
		for i := 0; end != nil && i < len(a.kept); i++ {
			w = w.then(move{step: a.kept[i], to: end})
		}
		return w, err
	}
	for i, step := range a.kept {
		if stage := stageOf(step.Pass.Name); stage >= 0 {
			// A later pass that no rule would move ahead must not lose its work to an added one.
			for _, later := range a.kept[i+1:] {
				movable := slices.ContainsFunc(s.rules, func(r *rule) bool { return r.pass == later.Pass.Name })
				if earlier := stageOf(later.Pass.Name); earlier >= 0 && !movable {
					stage = min(stage, earlier)
				}
			}
			if w, err = s.follow(ctx, w, a, func(r *rule) bool { return r.comesBefore(stage) }); err != nil {
				return w, err
			}
		}
		for later, advanced := w, true; advanced; {
			to, err := s.apply(ctx, later.end(), move{step: step})
			if to != nil {
				w = later.then(move{step: step, to: to})
				break
			}
			if err == nil {
				later, advanced, err = s.advance(ctx, later, a, func(r *rule) bool { return r.to == "" })
			}
			if err != nil {
				return w, err
			}
		}
	}
	return w, nil
}

// follow takes the first rule that helps, again and again.
func (s *search) follow(ctx context.Context, w way, a attempt, allowed func(*rule) bool) (_ way, err error) {
	for advanced := true; advanced && err == nil; {
		w, advanced, err = s.advance(ctx, w, a, allowed)
	}
	return w, err
}

func (s *search) advance(ctx context.Context, w way, a attempt, allowed func(*rule) bool) (way, bool, error) {
	at := w.end()
	if len(at.left) == 0 || len(w.moves) >= len(a.kept)+mostMoves {
		return w, false, nil
	}
	for _, r := range s.rules {
		if !r.suits(at) || !allowed(r) || slices.Contains(a.banned, r) || r.sign != "" && w.hasTaken(r) {
			continue
		}
		// The user's options go with the pass, if it must run sooner than it did.
		steps := slices.DeleteFunc(slices.Clone(a.kept), func(own passtree.Step) bool { return own.Pass.Name != r.pass || r.script != "" })
		for _, step := range append(steps[:min(len(steps), 1)], r.step()) {
			to, err := s.apply(ctx, at, move{step: step, rule: r})
			if err != nil {
				return w, false, err
			}
			if to != nil && !w.hasBeenAt(to) && (!r.learnt || r.hasWorked(at, to)) {
				return w.then(move{step, r, to}), true, nil
			}
		}
	}
	return w, false, nil
}
