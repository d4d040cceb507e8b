package reduce

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/cespare/xxhash/v2"
	"pgregory.net/rapid"

	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/pipeline"
)

// shrunk returns the result and the number of trials. It fails if one is repeated.
func shrunk(t rapid.TB, p passtree.Pipeline, workers int, fails func(passtree.Pipeline) bool) (passtree.Pipeline, int) {
	var mu sync.Mutex
	tried := map[string]bool{}
	s := &shrinker{
		workers: workers, changed: func() {}, best: p, verdicts: map[string]verdict{p.String(): bad},
		expand: func(_ context.Context, p passtree.Pipeline) (passtree.Pipeline, error) { return p, nil },
		judge: func(_ context.Context, p passtree.Pipeline) (verdict, error) {
			mu.Lock()
			defer mu.Unlock()
			if tried[p.String()] {
				return unclear, fmt.Errorf("%s is tried twice", p)
			}
			tried[p.String()] = true
			if fails(p) {
				return bad, nil
			}
			return good, nil
		},
	}
	if err := s.shrink(context.Background()); err != nil {
		t.Fatal(err)
	}
	return s.best, len(tried)
}

func numbered(n int) passtree.Pipeline {
	p := passtree.Pipeline{Root: passtree.ModuleAnchor}
	for i := range n {
		p.Nodes = append(p.Nodes, passtree.Node{Name: fmt.Sprint("p", i)})
	}
	return p
}

func TestOneGuiltyPassAmong128(t *testing.T) {
	for _, workers := range []int{1, 2, 64} {
		for _, guilty := range passNames(numbered(128)) {
			best, trials := shrunk(t, numbered(128), workers, func(p passtree.Pipeline) bool { return slices.Contains(passNames(p), guilty) })
			// Two for each halving, and the empty pipeline.
			if !slices.Equal(passNames(best), []string{guilty}) || trials > 15 {
				t.Fatalf("%s, %d workers: %s after %d trials", guilty, workers, best, trials)
			}
		}
	}
}

// Real failures come and go as passes are removed, so this one does so at random.
func TestNoSinglePassCanGo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole := numbered(rapid.IntRange(1, 30).Draw(t, "passes"))
		needed := rapid.SliceOfN(rapid.SampledFrom(passNames(whole)), 0, 4).Draw(t, "needed")
		salt := rapid.String().Draw(t, "salt")
		fails := func(p passtree.Pipeline) bool {
			missing := slices.ContainsFunc(needed, func(name string) bool { return !slices.Contains(passNames(p), name) })
			return p.String() == whole.String() || !missing && xxhash.Sum64String(salt+p.String())%3 > 0
		}
		best, _ := shrunk(t, whole, rapid.IntRange(1, 4).Draw(t, "workers"), fails)
		if !fails(best) {
			t.Fatalf("%s does not fail", best)
		}
		for i := range best.Steps() {
			if fails(best.Without(i, i+1)) {
				t.Fatalf("pass %d of %s can go", i, best)
			}
		}
		if alone, _ := shrunk(t, whole, 1, fails); alone.String() != best.String() {
			t.Fatalf("one worker finds %s, several %s", alone, best)
		}
	})
}

func TestOptionsAndAnchorsGo(t *testing.T) {
	nodes, err := passtree.Parse(syntax.GrammarOf(pipeline.Registry{}), "x(y(a{k=1 l=2 m=3},b),c{n=1},d<o;p>)")
	if err != nil {
		t.Fatal(err)
	}
	best, _ := shrunk(t, passtree.Pipeline{Nodes: nodes}, 2, func(p passtree.Pipeline) bool {
		hasA := slices.ContainsFunc(p.Steps(), func(s passtree.Step) bool {
			inY := len(s.Anchors) > 0 && s.Anchors[len(s.Anchors)-1].Name == "y"
			return inY && s.Pass.Name == "a" && len(s.Pass.Groups) > 0 && slices.Contains(s.Pass.Groups[0].Options, "l=2")
		})
		return hasA && slices.Contains(passNames(p), "d")
	})
	if best.String() != "y(a{l=2}),d" {
		t.Errorf("got %s", best)
	}
}

func TestComplaintsMayDifferInNamesAndAddresses(t *testing.T) {
	complaints := []string{"first", "bad %12 in ^bb1 at 0x7f3a"}
	if !repeats(complaints, "bad %x in ^bb7 at 0x55") || repeats(complaints, "odd %12 in ^bb1 at 0x7f3a") {
		t.Error("only what is incidental may differ")
	}
}
