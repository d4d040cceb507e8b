package lower

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// state is IR that the search has reached.
type state struct {
	ir        trial.IR // in generic form
	ops, left trial.Counts
	signs     map[string]bool // those of the rules that its text holds

	after   map[string]*state // by the text of a step; nil for one that fails
	learnt  bool              // every pass has been tried on it
	verdict *Proof            // once it has been asked for
}

// move is a step that was taken.
type move struct {
	step passtree.Step
	rule *rule // nil for a pass of the user's
	to   *state
}

// way is the moves from the input on.
type way struct {
	start *state
	moves []move
}

func (w way) end() *state { return w.before(len(w.moves)) }

// before returns the state that the move with an index starts from.
func (w way) before(index int) *state {
	if index == 0 {
		return w.start
	}
	return w.moves[index-1].to
}

func (w way) then(m move) way { return way{w.start, append(slices.Clip(w.moves), m)} }

func (w way) hasBeenAt(s *state) bool {
	return s == w.start || slices.ContainsFunc(w.moves, func(m move) bool { return m.to == s })
}

// reach runs a pipeline on some IR, and returns the state of its output or nil. Equal IR is one state.
func (s *search) reach(ctx context.Context, in trial.IR, p passtree.Pipeline) (*state, trial.Outcome, error) {
	c := s.subject.With(p)
	c.Input = in
	outcome, ops, err := s.explorer.Survey(ctx, c)
	if err != nil || !outcome.OK() {
		return nil, outcome, err
	}
	text, err := trial.Read(outcome.IR)
	if err != nil {
		return nil, outcome, err
	}
	reached := &state{ir: outcome.IR, ops: ops, left: Outside(ops, s.To), signs: map[string]bool{}, after: map[string]*state{}}
	for _, r := range upstreamRules {
		if _, known := reached.signs[r.sign]; !known {
			reached.signs[r.sign] = bytes.Contains(text, []byte(r.sign))
		}
	}
	known, wasKnown := s.states.LoadOrStore(sha256.Sum256(text), reached)
	if wasKnown {
		outcome.Discard()
	}
	return known.(*state), outcome, nil
}

// apply returns the state after one step, or nil if that fails.
func (s *search) apply(ctx context.Context, from *state, m move) (*state, error) {
	text := m.step.String()
	if to, known := from.after[text]; known {
		return to, nil
	}
	s.Progress(fmt.Sprintf("%d operations left; trying %s", from.left.Total(), m.step.Pass.Name))
	p, err := s.pipelineOf([]move{m})
	if err != nil {
		return nil, err
	}
	to, _, err := s.reach(ctx, from.ir, p)
	if err == nil {
		from.after[text] = to
	}
	return to, err
}

// prove returns what the checks say of a state in which nothing is left.
func (s *search) prove(ctx context.Context, at *state) (Proof, error) {
	s.mutex.Lock()
	known := at.verdict
	s.mutex.Unlock()
	if known != nil {
		return *known, nil
	}
	var proof Proof
	if s.Prove != nil {
		var err error
		if proof, err = s.Prove(ctx, s.input.ir, at.ir); err != nil {
			return proof, err
		}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	at.verdict = &proof
	return proof, nil
}

// isLowered reports whether a state, which may be nil, is what the search is for.
func (s *search) isLowered(ctx context.Context, at *state) (bool, error) {
	if at == nil || len(at.left) > 0 {
		return false, nil
	}
	proof, err := s.prove(ctx, at)
	return err == nil && proof.Problem == "", err
}

func (w way) hasTaken(r *rule) bool {
	return slices.ContainsFunc(w.moves, func(m move) bool { return m.rule == r })
}
