package tune

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Number returns a score to four significant digits, or an integer in full.
func Number(score float64) string {
	if score == math.Trunc(score) && math.Abs(score) < 1e15 {
		return strconv.FormatFloat(score, 'f', -1, 64)
	}
	return strconv.FormatFloat(score, 'g', 4, 64)
}

// Verdict returns a sentence on the best pipeline.
func (r *Result) Verdict() string {
	best, own := r.Best(), r.Own()
	switch {
	case !r.Confirmed:
		return fmt.Sprintf("The best so far measured %s, and your own pipeline %s. The search was cut short, so that may be luck.", Number(best.Score()), Number(own.Score()))
	case len(r.Trials) == 1:
		return "The budget ran out before any candidate was tried."
	case best == own:
		return fmt.Sprintf("No candidate is clearly better than your own pipeline, which measures %s.", Number(own.Score()))
	case best.Score() > 0:
		return fmt.Sprintf("The best measures %s, and your own pipeline %s: %.2f times as much.", Number(best.Score()), Number(own.Score()), own.Score()/best.Score())
	}
	return fmt.Sprintf("The best measures %s, and your own pipeline %s.", Number(best.Score()), Number(own.Score()))
}

// Tally returns a sentence on how many candidates met which fate.
func (r *Result) Tally() string {
	tried := fmt.Sprintf("Tried %d of %d candidates", len(r.Trials)-1, r.Space.Size())
	if r.Exhausted() {
		tried = fmt.Sprintf("Tried all %d candidates", r.Space.Size())
	} else if r.Space.Size() == math.MaxUint64 {
		tried = fmt.Sprintf("Tried %d of over 10^19 candidates", len(r.Trials)-1)
	}
	var parts []string
	for _, kind := range []struct {
		fate  Fate
		words string
	}{
		{Measured, "measured"}, {SameKey, "with an earlier one's key"}, {SameOutput, "with an earlier one's output"}, {Invalid, "invalid"},
		{Failed, "failed to compile"}, {Crashed, "crashed"}, {Hung, "hung"}, {Unmeasured, "failed the measurement"},
	} {
		if n := len(slices.DeleteFunc(r.With(kind.fate), func(t *Trial) bool { return t == r.Own() })); n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", kind.words))
		}
	}
	if len(parts) == 0 {
		return tried + "."
	}
	return tried + ": " + strings.Join(parts, ", ") + "."
}

// LeaderTable returns the titles of a table, and a row for each leader.
func (r *Result) LeaderTable() [][]string {
	rows := [][]string{{"Trial", "Score", "Range", "Values"}}
	for _, t := range r.Leaders() {
		spread := "measured once"
		if len(t.Again) > 0 {
			spread = Number(slices.Min(t.Again)) + " to " + Number(slices.Max(t.Again))
		}
		rows = append(rows, []string{strconv.Itoa(t.Number), Number(t.Score()), spread, r.Describe(t)})
	}
	return rows
}

// EffectTable returns the titles of a table and a row for each effect, or nil if there is none.
func (r *Result) EffectTable() (rows [][]string) {
	for _, e := range r.Effects() {
		if e.Best.Score == e.Worst.Score {
			rows = append(rows, []string{e.Axis, "equal medians"})
			continue
		}
		rows = append(rows, []string{e.Axis, e.Best.Value, Number(e.Best.Score), e.Worst.Value, Number(e.Worst.Score)})
	}
	if rows == nil {
		return nil
	}
	return slices.Insert(rows, 0, []string{"What mattered most", "Best value", "Median", "Worst value", "Median"})
}

// Describe returns a trial's values with their names. The items of a list share theirs.
func (r *Result) Describe(t *Trial) string {
	if t == r.Own() {
		return "your own pipeline"
	}
	var text strings.Builder
	previous := ""
	for i, axis := range r.Space.Axes {
		name, _, _ := strings.Cut(axis.Name, "[")
		if name == previous {
			text.WriteString("," + t.Values[i])
		} else {
			text.WriteString(" " + name + "=" + t.Values[i])
		}
		previous = name
	}
	return text.String()[1:]
}
