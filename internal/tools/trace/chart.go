package trace

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/pipeopt/pipeopt/internal/trial"
)

// The chart's measures, in the units of its view box.
const (
	chartLeft   = 64.0
	chartWidth  = 936.0
	opsBase     = 150.0 // where the bars of operations stand
	opsHeight   = 140.0
	timeBase    = 222.0
	timeHeight  = 50.0
	widestBar   = 44.0
	colourCount = 8 // the dialects past these share one more colour
	mostNumbers = 30
)

// chart has a column for the input and for each pass: its operations by dialect,
// and under those its time.
type chart struct {
	Columns     []column
	Legend      []legendEntry
	MostOps     int
	LongestTime string
}

type column struct {
	Number  int
	Title   string
	Middle  float64
	Labeled bool
	Idle    bool // the pass changed nothing
	Boxes   []box
}

type box struct {
	X, Y, Width, Height float64
	Class, Title        string
}

type legendEntry struct{ Class, Name string }

func (r *Report) chart() chart {
	states := []trial.Counts{r.Input.Ops.ByDialect()}
	longest := time.Duration(0)
	for _, pass := range r.Passes {
		states = append(states, pass.After.Ops.ByDialect())
		longest = max(longest, pass.Time)
	}
	c := chart{LongestTime: formatDuration(longest)}
	peaks := trial.Counts{}
	for _, ops := range states {
		c.MostOps = max(c.MostOps, ops.Total())
		for dialect, n := range ops {
			peaks[dialect] = max(peaks[dialect], n)
		}
	}
	dialects := peaks.LargestFirst()
	for i, dialect := range dialects[:min(len(dialects), colourCount)] {
		c.Legend = append(c.Legend, legendEntry{Class: colourClass(i), Name: dialect})
	}
	if len(dialects) > colourCount {
		c.Legend = append(c.Legend, legendEntry{Class: colourClass(colourCount), Name: "others"})
	}

	slot := chartWidth / float64(len(states))
	width := min(slot*0.78, widestBar)
	labelEvery := (len(states) + mostNumbers - 1) / mostNumbers
	for i, ops := range states {
		col := column{Number: i, Title: "input", Middle: round(chartLeft + slot*(float64(i)+0.5)), Labeled: i%labelEvery == 0}
		var pass Pass
		if i > 0 {
			pass = r.Passes[i-1]
			col.Title = pass.Label()
			col.Idle = !pass.Changed
		}
		add := func(base, height float64, class, title string) {
			col.Boxes = append(col.Boxes, box{
				X: round(col.Middle - width/2), Y: round(base - height), Width: round(width), Height: round(height),
				Class: class, Title: col.Title + ": " + title,
			})
		}
		base := opsBase
		for _, dialect := range dialects {
			if ops[dialect] > 0 {
				height := opsHeight * float64(ops[dialect]) / float64(c.MostOps)
				add(base, height, colourClass(slices.Index(dialects, dialect)), fmt.Sprint(ops[dialect], " ", dialect))
				base -= height
			}
		}
		if pass.Time > 0 {
			add(timeBase, max(timeHeight*float64(pass.Time)/float64(longest), 1), "time", pass.Duration())
		}
		c.Columns = append(c.Columns, col)
	}
	return c
}

func colourClass(rank int) string { return fmt.Sprint("c", min(rank, colourCount)) }

func round(x float64) float64 { return math.Round(x*100) / 100 }
