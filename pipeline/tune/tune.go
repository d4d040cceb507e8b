// Package tune finds the passes and options with which a [debug.Compiler] gives the best result,
// as `pipeopt tune` does for a tool.
package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/cli/show"
	search "github.com/pipeopt/pipeopt/internal/tools/tune"
	"github.com/pipeopt/pipeopt/internal/trial"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/debug"
	"github.com/pipeopt/pipeopt/pipeline/internal/inprocess"
)

// Config says how candidates are measured, and how many are tried.
type Config[Root any] struct {
	// Measure scores compiled IR, and lower is better. An error rules the candidate out.
	// Nothing else checks that the IR is right, and nothing else of the search runs meanwhile.
	Measure func(ctx context.Context, ir Root) (float64, error)

	Trials  int           // the most candidates to compile; by default 40, or 10,000 with a budget
	Budget  time.Duration // after which no candidate is started
	Seed    uint64
	Workers int // that compile at once; by default 1, as passes may share state
}

// Result is what a search has found.
type Result struct {
	// Best is the best candidate that is clearly better than the space's own pipeline, or else that.
	Best                 *pipeline.Pipeline
	Score, BaselineScore float64

	found *search.Result
}

// Search compiles the input with pipelines from the space, and measures the results. It tries
// all of them if it may, and otherwise learns from each which to try next. The leaders are
// then measured five more times, and one is clearly better if it wins 24 of the 25 comparisons
// with the measurements of the space's own pipeline, which is the baseline.
//
// It returns an error if the space's own pipeline fails or cannot be measured. If ctx ends after
// that, the best so far comes with its error.
func Search[Root any](ctx context.Context, c debug.Compiler[Root], space *Space, input string, config Config[Root]) (*Result, error) {
	switch {
	case space == nil || space.own == nil || config.Measure == nil:
		return nil, errors.New("a search needs a space from NewSpace, and Measure")
	case config.Trials < 0 || config.Trials > search.MaxTrials || config.Budget < 0 || config.Workers < 0:
		return nil, fmt.Errorf("no limit can be negative, and the most trials are %d", search.MaxTrials)
	}
	compiler, subject, err := inprocess.Open(c.Runner, c.Read, c.Write, nil, space.own, input)
	if err != nil {
		return nil, err
	}
	found, err := search.Search(ctx, subject, search.SpaceOf(space), search.Config{
		Trials: config.Trials, Budget: config.Budget, Seed: config.Seed, Workers: cmp.Or(config.Workers, 1),
		Measure: func(ctx context.Context, output trial.IR) (score float64, _ trial.Outcome, _ error) {
			started := time.Now()
			ir, err := compiler.Read(output)
			if err == nil {
				score, err = config.Measure(ctx, ir)
			}
			outcome := trial.Outcome{Ending: trial.Success, Elapsed: time.Since(started)}
			if err != nil {
				outcome.Ending = trial.Ending{How: trial.Failed, Words: "failed: " + err.Error()}
			}
			return score, outcome, ctx.Err()
		},
	})
	if none := (*search.NoBaseline)(nil); errors.As(err, &none) {
		return nil, errors.New(strings.TrimSpace(none.Reason + "\n" + trial.Shorten(none.Messages)))
	}
	if found == nil {
		return nil, err
	}
	best, buildErr := space.build(found.Best().Values)
	return &Result{Best: best, Score: found.Best().Score(), BaselineScore: found.Own().Score(), found: found}, cmp.Or(err, buildErr)
}

// String returns the tables that `pipeopt tune` prints.
func (r *Result) String() string {
	var text strings.Builder
	if r != nil && r.found != nil {
		show.Tuned(console.NewStream(&text), r.found)
	}
	return text.String()
}

// WriteHTML writes the page that `pipeopt tune --html` does.
func (r *Result) WriteHTML(w io.Writer) error {
	if r == nil || r.found == nil {
		return errors.New("the result does not come from Search")
	}
	return r.found.WriteHTML(w, r.found.Own().Text)
}
