package tune

import (
	_ "embed" // for the page
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/webpage"
)

//go:embed page.html
var pageTemplate string

// The plot's measures, in the units of its view box.
const (
	plotLeft, plotWidth = 80.0, 900.0
	plotTop, plotHeight = 14.0, 220.0
	ruledOutY           = 256.0
	gridLines           = 5
)

// plot shows each trial's score, and the best up to it.
type plot struct {
	Marks     []mark
	Grid      []mark
	BestSoFar string // the points of a polyline
	OwnY      float64
}

type mark struct {
	X, Y         float64
	Class, Title string
}

// WriteHTML writes the result as one page, which has no script and loads nothing.
func (r *Result) WriteHTML(w io.Writer, command string) error {
	return webpage.Write(w, pageTemplate, struct {
		*Result
		Command string
		Plot    plot
	}{r, command, r.plot()})
}

// ScoreText returns the score, or nothing for a candidate that is ruled out.
func (t *Trial) ScoreText() string {
	if !t.HasScore() {
		return ""
	}
	return Number(t.Score())
}

func (r *Result) plot() plot {
	ranked := r.ranked()
	low, high := ranked[0].Score(), ranked[len(ranked)-1].Score()
	scale, unscale := func(x float64) float64 { return x }, func(x float64) float64 { return x }
	if low > 0 { // times differ by factors
		scale, unscale = math.Log, math.Exp
	}
	y := func(score float64) float64 {
		if low == high {
			return plotTop + plotHeight/2
		}
		return math.Round(plotTop + plotHeight*(scale(high)-scale(score))/(scale(high)-scale(low)))
	}
	p := plot{OwnY: y(r.Own().Score())}
	for i := range gridLines {
		score := unscale(scale(low) + (scale(high)-scale(low))*float64(i)/(gridLines-1))
		p.Grid = append(p.Grid, mark{Y: y(score), Title: fmt.Sprintf("%.4g", score)})
	}
	var points strings.Builder
	best, winner := r.Own().Score(), r.Best()
	for i, t := range r.Trials {
		m := mark{X: math.Round(plotLeft + plotWidth*(float64(i)+0.5)/float64(len(r.Trials))), Y: ruledOutY, Class: "out"}
		if t.HasScore() {
			m.Y, m.Class = y(t.Score()), "scored"
		}
		if t == winner {
			m.Class = "best"
		}
		m.Title = fmt.Sprintf("%d: %s, %s %s", i, r.Describe(t), t.Fate, t.ScoreText())
		p.Marks = append(p.Marks, m)
		fmt.Fprintf(&points, "%g,%g %g,%g ", m.X, y(best), m.X, y(min(best, t.Score())))
		best = min(best, t.Score())
	}
	p.BestSoFar = points.String()
	return p
}
