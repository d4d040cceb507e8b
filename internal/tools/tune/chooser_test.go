package tune

import (
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// recorded reads a file with the seconds that a kernel of examples/kernels took for each list of tile sizes.
func recorded(t *testing.T, kernel string) (Space, map[string]float64) {
	text, err := os.ReadFile("testdata/" + kernel + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	var axes []Axis
	seconds := map[string]float64{}
	for _, line := range strings.Split(strings.TrimSpace(string(text)), "\n") {
		sizes, time, _ := strings.Cut(line, " ")
		if seconds[sizes], err = strconv.ParseFloat(time, 64); err != nil {
			t.Fatal(err)
		}
		for i, size := range strings.Split(sizes, ",") {
			if i == len(axes) {
				axes = append(axes, Axis{Ordered: true})
			}
			if !slices.Contains(axes[i].Words, size) {
				axes[i].Words = append(axes[i].Words, size)
			}
		}
	}
	return Space{Axes: axes}, seconds
}

func TestLearningBeatsChance(t *testing.T) {
	const seeds = 20
	for _, kernel := range []string{"matmul", "convolution", "reduction"} {
		space, seconds := recorded(t, kernel)
		optimum := math.Inf(1)
		for _, time := range seconds {
			optimum = min(optimum, time)
		}
		// excess returns the geometric mean of the best time found, over the optimum.
		excess := func(trials int, learn bool) float64 {
			logs := 0.0
			for seed := range uint64(seeds) {
				c, best := newChooser(space, seed), math.Inf(1)
				for range trials / 2 { // two at a time, as on two cores
					for _, o := range []*observation{c.next(learn), c.next(learn)} {
						o.score = seconds[strings.Join(space.values(o.point), ",")]
						best = min(best, o.score)
					}
				}
				logs += math.Log(best / optimum)
			}
			return math.Exp(logs / seeds)
		}
		for _, trials := range []int{20, DefaultTrials} {
			learnt, chance := excess(trials, true), excess(trials, false)
			if t.Logf("%s, %d trials of %d: %.3f times the optimum, and %.3f by chance", kernel, trials, space.Size(), learnt, chance); learnt >= chance {
				t.Fail()
			}
		}
	}
}
