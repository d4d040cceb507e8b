package tune

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/pipeopt/pipeopt/internal/trial"
)

// Fate is what became of a candidate. The values appear in JSON.
type Fate string

// The fates. Those from Invalid on rule a candidate out.
const (
	Measured   Fate = "measured"
	SameKey    Fate = "same-key"
	SameOutput Fate = "same-output"
	Invalid    Fate = "invalid"
	Failed     Fate = "failed"
	Crashed    Fate = "crashed"
	Hung       Fate = "hung"
	Unmeasured Fate = "measurement-failed"
)

// Trial is one candidate of a search.
type Trial struct {
	Candidate
	Number int      // 0 for the user's own pipeline
	Values []string // for each axis; nil for the user's own
	Fate   Fate

	SameAs            *Trial    // an earlier one with its key or its output
	Again             []float64 // its measurements in the final
	Problem, Messages string    // why it is ruled out

	first       float64
	took        time.Duration // to measure
	compiled    trial.Outcome
	observation *observation
}

// Score returns the median of the final or else the one measurement, or +Inf if it is ruled out.
func (t *Trial) Score() float64 {
	switch {
	case t.SameAs != nil:
		return t.SameAs.Score()
	case t.Fate != Measured:
		return math.Inf(1)
	case len(t.Again) > 0:
		return median(t.Again)
	}
	return t.first
}

// HasScore reports whether the candidate is not ruled out.
func (t *Trial) HasScore() bool { return !math.IsInf(t.Score(), 1) }

func median(numbers []float64) float64 {
	sorted := slices.Sorted(slices.Values(numbers))
	return sorted[(len(sorted)-1)/2]/2 + sorted[len(sorted)/2]/2
}

// Result is what a search has found.
type Result struct {
	Space  Space
	Trials []*Trial // in order, from the user's own pipeline on

	Compiled  int  // the candidates that were compiled
	Round     int  // of the final; 0 before it
	Confirmed bool // the final is over
}

// Own returns the trial of the user's own pipeline.
func (r *Result) Own() *Trial { return r.Trials[0] }

// Exhausted reports whether every point of the space was tried.
func (r *Result) Exhausted() bool { return uint64(len(r.Trials)-1) == r.Space.Size() }

// With returns the trials that have the fate.
func (r *Result) With(fate Fate) []*Trial {
	return slices.DeleteFunc(slices.Clone(r.Trials), func(t *Trial) bool { return t.Fate != fate })
}

// ranked returns the measured trials, the best first.
func (r *Result) ranked() []*Trial {
	measured := r.With(Measured)
	slices.SortStableFunc(measured, func(a, b *Trial) int { return cmp.Compare(a.Score(), b.Score()) })
	return measured
}

// Leaders returns the best few and the user's own pipeline, the best first.
func (r *Result) Leaders() (leaders []*Trial) {
	for place, t := range r.ranked() {
		if t == r.Own() || len(t.Again) > 0 || !r.Confirmed && place < finalists {
			leaders = append(leaders, t)
		}
	}
	return leaders
}

// Best returns the best leader that is clearly better than the user's own pipeline, or else
// that. Before the final is over, it returns the best so far.
func (r *Result) Best() *Trial {
	for _, t := range r.Leaders() {
		if !r.Confirmed || t.clearlyBeats(r.Own()) {
			return t
		}
	}
	return r.Own()
}

// Effect says how much an axis mattered: the median scores of the trials with its best value
// and with its worst. The other axes varied meanwhile, so it is a hint and no proof.
type Effect struct {
	Axis        string
	Best, Worst Level
}

// Level is a value, or a part of a range, with the median score of the trials that had it.
type Level struct {
	Value string
	Score float64
}

// rangeParts is the number of levels of a range that has too many values for one each.
const rangeParts = 8

// Effects returns those of the axes on which two values were measured, the largest first.
func (r *Result) Effects() (effects []Effect) {
	winner := r.Best().observation
	for at, axis := range r.Space.Axes {
		scores := map[string][]float64{}
		for _, t := range r.Trials[1:] {
			if t.HasScore() {
				level := axis.level(t.observation.point[at])
				scores[level] = append(scores[level], t.Score())
			}
		}
		var levels []Level
		for value, all := range scores {
			levels = append(levels, Level{value, median(all)})
		}
		slices.SortFunc(levels, func(a, b Level) int { return cmp.Or(cmp.Compare(a.Score, b.Score), cmp.Compare(a.Value, b.Value)) })
		if winner != nil { // among equals, its value is the one to name
			if i := slices.Index(levels, Level{axis.level(winner.point[at]), levels[0].Score}); i > 0 {
				levels[0], levels[i] = levels[i], levels[0]
			}
		}
		if len(levels) > 1 {
			effects = append(effects, Effect{axis.Name, levels[0], levels[len(levels)-1]})
		}
	}
	slices.SortStableFunc(effects, func(a, b Effect) int { return cmp.Compare(b.Worst.Score-b.Best.Score, a.Worst.Score-a.Best.Score) })
	return effects
}

func (a Axis) level(index uint64) string {
	if !a.isLogarithmic() {
		return a.value(index)
	}
	part := min(math.Floor(a.position(index)*rangeParts), rangeParts-1)
	return a.value(a.at(part/rangeParts)) + ".." + a.value(a.at((part+1)/rangeParts))
}
