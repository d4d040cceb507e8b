package tune

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// echo is a compiler whose output is the name of its one pass, up to any slash.
type echo struct{ running, compiles atomic.Int32 }

func (e *echo) Try(_ context.Context, p passtree.Pipeline, _ trial.IR) (trial.Outcome, error) {
	e.compiles.Add(1)
	e.running.Add(1)
	defer e.running.Add(-1)
	output, _, _ := strings.Cut(p.Nodes[0].Name, "/")
	return trial.Outcome{IR: trial.Text(output), Ending: trial.Success}, nil
}

func candidate(text string) Candidate {
	return Candidate{Text: text, Key: text, Passes: passtree.Pipeline{Nodes: []passtree.Node{{Name: text}}}}
}

func spaceOf(axes ...Axis) Space {
	return Space{Axes: axes, Own: candidate("own"), Build: func(values []string) (Candidate, error) {
		return candidate(strings.Join(values, "/")), nil
	}}
}

func run(ctx context.Context, t *testing.T, space Space, config Config, score func(ctx context.Context, output string) float64) (*Result, *echo, error) {
	compiler := &echo{}
	config.Measure = func(ctx context.Context, output trial.IR) (float64, trial.Outcome, error) {
		if compiler.running.Load() > 0 {
			t.Error("a compile runs beside a measurement")
		}
		return score(ctx, string(output.(trial.Text))), trial.Outcome{Ending: trial.Success}, ctx.Err()
	}
	r, err := Search(ctx, trial.Case{Compiler: compiler, Pipeline: space.Own.Passes, Limit: 50 * time.Millisecond}, space, config)
	return r, compiler, err
}

func TestNothingIsPaidTwice(t *testing.T) {
	space := spaceOf(Axis{Name: "a", Low: 1, High: 3}, Axis{Name: "b", Low: 1, High: 2}, Axis{Name: "c", Low: 1, High: 2})
	space.Build = func(values []string) (Candidate, error) { // c is not in the key, and b does not show in the output
		if values[0] == "3" {
			return Candidate{}, errors.New("too large")
		}
		return candidate(values[0] + "/" + values[1]), nil
	}
	measured := map[string]int{}
	r, compiler, err := run(context.Background(), t, space, Config{Workers: 3}, func(_ context.Context, output string) float64 {
		measured[output]++
		return map[string]float64{"own": 9, "1": 5, "2": 4}[output]
	})
	if err != nil {
		t.Fatal(err)
	}
	const want = "Tried all 12 candidates: 2 measured, 4 with an earlier one's key, 2 with an earlier one's output, 4 invalid."
	if compiles := compiler.compiles.Load(); r.Tally() != want || compiles != 2+4 || measured["2"] != 1+Rounds || r.Best().Values[0] != "2" {
		t.Errorf("%s %d compiles, %v, and %v is the best", r.Tally(), compiles, measured, r.Best().Values)
	}
	if effects := r.Effects(); effects[0].Axis != "a" || effects[0].Best != (Level{"2", 4}) {
		t.Errorf("the effects are %v", effects)
	}
}

func TestNoiseIsSeldomAWinner(t *testing.T) {
	random, winners := rand.New(rand.NewPCG(1, 2)), 0
	for range 200 {
		r, _, err := run(context.Background(), t, spaceOf(Axis{Low: 1, High: 20}), Config{}, func(context.Context, string) float64 { return random.Float64() })
		if err != nil {
			t.Fatal(err)
		}
		if r.Best() != r.Own() {
			winners++
		}
	}
	if winners > 10 {
		t.Errorf("of 200 searches among equal candidates, %d name a winner", winners)
	}
}

func TestWhatHangsOrGivesNoNumberIsRuledOut(t *testing.T) {
	r, _, err := run(context.Background(), t, spaceOf(Axis{Words: []string{"hangs", "NaN", "-Inf", "1"}}), Config{}, func(ctx context.Context, output string) float64 {
		if output == "hangs" {
			<-ctx.Done()
		}
		score, _ := strconv.ParseFloat(strings.Replace(output, "own", "2", 1), 64)
		return score
	})
	if err != nil || r.Best().Text != "1" || len(r.With(Hung)) != 1 || len(r.With(Unmeasured)) != 2 {
		t.Errorf("%v: %s", err, r.Tally())
	}
}

func TestAnInterruptKeepsTheBestSoFar(t *testing.T) {
	ctx, interrupt := context.WithCancel(context.Background())
	defer interrupt()
	left := 10.0
	r, _, err := run(ctx, t, spaceOf(Axis{Low: math.MinInt64, High: math.MaxInt64, Ordered: true}), Config{}, func(context.Context, string) float64 {
		if left--; left == 0 {
			interrupt()
		}
		return left
	})
	if !errors.Is(err, context.Canceled) || r.Confirmed || r.Best().Score() != 1 {
		t.Errorf("%v: %s", err, r.Verdict())
	}
}

func TestASpaceOfInvalidCandidatesEnds(t *testing.T) {
	space := spaceOf(Axis{Low: 0, High: 1 << 40, Ordered: true})
	space.Build = func([]string) (Candidate, error) { return Candidate{}, errors.New("no") }
	r, _, err := run(context.Background(), t, space, Config{}, func(context.Context, string) float64 { return 1 })
	if err != nil || r.Best() != r.Own() || len(r.With(Invalid)) != mostFreeInARow {
		t.Errorf("%v: %s", err, r.Tally())
	}
}
