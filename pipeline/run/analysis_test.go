package run_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/pipeline/run"
)

func (o *op) sum() int {
	total := o.value
	for _, inner := range o.inside {
		total += inner.sum()
	}
	return total
}

func TestAnalysesAreKeptUntilAChange(t *testing.T) {
	for spec, want := range map[string]string{
		"func(probe,probe),func(probe)":       "f0 f1",
		"func(probe,halve,probe)":             "f0 f0 f1",
		"probe,func(halve),probe,func(probe)": "top f0 f1 top f0",
		"func(probe),halve,func(probe)":       "f0 f1 f0 f1",
		"func(probe,verify,probe)":            "f0 f1",
		"func(repeat{body=probe,halve})":      "f0 f0 f1",
	} {
		var computed []string
		var sum *run.Analysis[*op, int]
		sum = run.NewAnalysis(func(ctx context.Context, o *op) (int, error) {
			computed = append(computed, o.name)
			total := o.value
			for _, inner := range o.inside {
				total += must(sum.Of(ctx, inner))
			}
			return total, nil
		})
		r := newTree(func(ctx context.Context, o *op) (bool, error) {
			_, err := sum.Of(ctx, o)
			return false, err
		}, run.Changing(verify, func(ctx context.Context, _ *op, _ *struct{}) (bool, error) {
			sum.Preserve(ctx)
			return true, nil
		}))
		ir := file(2, 3)
		ir.value = 2
		if err := r.run(spec, ir); err != nil || strings.Join(computed, " ") != want {
			t.Errorf("%s computes %v (%v), want %s", spec, computed, err, want)
		}
	}
}

func TestNoAnalysisIsEverStale(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sum := run.NewAnalysis(func(_ context.Context, o *op) (int, error) { return o.sum(), nil })
	var all []*op
	r := newTree(func(ctx context.Context, o *op) (bool, error) {
		for range 3 {
			if asked := all[random.IntN(len(all))]; must(sum.Of(ctx, asked)) != asked.sum() {
				return false, fmt.Errorf("the sum of %s is stale", asked.name)
			}
		}
		changed := o
		for changed.inside != nil && random.IntN(2) == 0 {
			changed = changed.inside[random.IntN(len(changed.inside))]
		}
		step := random.IntN(2)
		changed.value += step
		return step > 0, nil
	})
	specs := []string{"probe", "func(probe,probe)", "func(loop(probe))", "each{body=probe,loop(probe)}", "func(repeat{body=probe,loop(probe)})"}
	for range 300 {
		ir := file(1, 2, 3)
		all = []*op{ir}
		for _, f := range ir.inside {
			f.inside = []*op{{kind: "loop", name: f.name + "a"}, {kind: "loop", name: f.name + "b"}}
			all = append(append(all, f), f.inside...)
		}
		var chosen []string
		for range 6 {
			chosen = append(chosen, specs[random.IntN(len(specs))])
		}
		if err := r.run(strings.Join(chosen, ","), ir); err != nil {
			t.Fatal(chosen, err)
		}
	}
}

func TestParallelPassesGetOnlySharedAnalysesOfWhatIsAround(t *testing.T) {
	sum := run.NewAnalysis(func(_ context.Context, o *op) (int, error) { return o.sum(), nil })
	takeSum := func(ctx context.Context, o *op) (changed bool, err error) {
		around, _ := run.Around[*op](ctx, "file")
		o.value, err = sum.Of(ctx, around)
		return true, err
	}
	ir := file(1, 2)
	expectText(t, newTree(takeSum, run.Parallel("func")).run("func(probe)", ir), `Shared("file", "func")`)
	for _, more := range [][]run.Declaration{{sum.Shared("file", "func")}, {sum.Shared("file", "func"), run.Parallel("func")}} {
		ir = file(1, 2)
		expectText(t, fmt.Sprint(newTree(takeSum, more...).run("func(probe),func(probe)", ir), ir), "<nil> top=0[f0=6 f1=6]")
	}
}
