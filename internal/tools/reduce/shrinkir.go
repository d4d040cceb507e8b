package reduce

import (
	"bytes"
	"context"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/pipeopt/pipeopt/internal/base/parallel"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// Adopt judges candidates for the input. It makes the first on which the failure stays the
// best so far, and returns its index or -1.
type Adopt func(ctx context.Context, candidates ...trial.IR) (int, error)

// A Shrinker offers ever smaller inputs to adopt, until it finds no more.
type Shrinker func(ctx context.Context, c trial.Case, adopt Adopt) error

// CannotShrink is a Shrinker's error for IR that it must leave as it is.
type CannotShrink struct{ Reason string }

func (e *CannotShrink) Error() string { return e.Reason }

// Small is an input with a pipeline that was seen to fail on it.
type Small struct {
	Pipeline passtree.Pipeline
	Input    trial.IR
}

// ShrinkIR shrinks the input and then the passes, again and again until neither gets smaller.
// It returns the best so far even beside an error, such as that of ctx or a *CannotShrink.
// progress gets the number of lines of each input that is adopted.
func (result *Result) ShrinkIR(ctx context.Context, start Small, shrink Shrinker, progress func(lines int)) (Small, error) {
	s := &irShrinker{reducer: *result.reducer, best: start, progress: progress}
	s.Progress = nil
	for {
		s.subject.Pipeline, s.subject.Input = s.best.Pipeline, s.best.Input
		s.verdicts = map[uint64]bool{}
		if err := shrink(ctx, s.subject, s.adopt); err != nil {
			return s.best, err
		}
		s.subject.Input = s.best.Input
		passes := s.newShrinker(s.best.Pipeline)
		err := passes.shrink(ctx)
		if err != nil || len(passes.best.String()) >= len(s.best.Pipeline.String()) {
			return s.best, err
		}
		s.best.Pipeline = passes.best
	}
}

type irShrinker struct {
	reducer
	best     Small
	verdicts map[uint64]bool // by the hash of an input, for the pipeline at hand
	progress func(lines int)
}

func (s *irShrinker) adopt(ctx context.Context, candidates ...trial.IR) (int, error) {
	for start := 0; start < len(candidates); start += s.Workers {
		round := candidates[start:min(start+s.Workers, len(candidates))]
		texts, fails := make([][]byte, len(round)), make([]bool, len(round))
		err := parallel.Each(len(round), s.Workers, func(i int) (err error) {
			var known bool
			if texts[i], err = trial.Read(round[i]); err != nil {
				return err
			}
			if fails[i], known = s.verdicts[xxhash.Sum64(texts[i])]; !known {
				fails[i], err = s.failsOn(ctx, trial.Text(texts[i]))
			}
			return err
		})
		if err != nil {
			return -1, err
		}
		for i, text := range texts {
			s.verdicts[xxhash.Sum64(text)] = fails[i]
		}
		if at := slices.Index(fails, true); at >= 0 {
			s.best.Input = trial.Text(texts[at])
			s.progress(bytes.Count(texts[at], []byte("\n")))
			return start + at, nil
		}
	}
	return -1, nil
}

// failsOn reports whether the failure stays, on an input that is valid. Otherwise the error of
// a verifier after a pass could turn into the same error about the input.
func (s *irShrinker) failsOn(ctx context.Context, input trial.IR) (bool, error) {
	c := s.subject
	c.Input = input
	o, err := s.observe(ctx, c, trial.Case.Try)
	if err != nil || s.compare(o) != bad || len(c.Pipeline.Steps()) == 0 {
		return err == nil && s.compare(o) == bad, err
	}
	// It must not show without passes too, or they would no longer be what is at fault.
	o, err = s.observe(ctx, c.With(c.Pipeline.First(0)), trial.Case.Try)
	return err == nil && s.compare(o) != bad, err
}
