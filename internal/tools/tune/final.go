package tune

import (
	"context"
	"slices"
)

const (
	finalists = 4
	// Rounds is how often each leader is measured again.
	Rounds = 5
	// A leader is clearly better if it loses at most so many of the 25 comparisons between its
	// measurements and those of the user's own pipeline. An equal one does that 8 times in 1,000.
	mostLosses = 1
)

// holdFinal measures the leaders and the user's own pipeline again. Their first scores do not
// count, since they lead partly by luck. They take turns, so a slow spell harms all alike.
func (s *search) holdFinal(ctx context.Context) error {
	r, own := s.result, s.result.Own()
	field := slices.DeleteFunc(r.ranked(), func(t *Trial) bool { return t == own || t.compiled.IR == nil })
	if len(field) == 0 {
		r.Confirmed = true
		return nil
	}
	field = append(field[:min(len(field), finalists)], own)
	again := map[*Trial][]float64{}
	for r.Round = 1; r.Round <= Rounds; r.Round++ {
		s.report()
		for i := range field {
			t := field[(i+r.Round)%len(field)]
			if t.Fate != Measured {
				continue
			}
			score, err := s.measure(ctx, t)
			if err != nil {
				return err
			}
			again[t] = append(again[t], score)
		}
		if own.Fate != Measured {
			return &NoBaseline{Reason: "your own pipeline cannot be measured each time: " + own.Problem, Messages: own.Messages}
		}
	}
	for _, t := range field {
		if t.Fate == Measured {
			t.Again = again[t]
		}
	}
	r.Confirmed = true
	return nil
}

func (t *Trial) clearlyBeats(other *Trial) bool {
	losses := 0
	for _, score := range t.Again {
		for _, theirs := range other.Again {
			if score >= theirs {
				losses++
			}
		}
	}
	return len(t.Again) > 0 && losses <= mostLosses
}
