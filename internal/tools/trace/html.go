package trace

import (
	"context"
	"io"
	"strings"
	"time"
)

// WriteHTML writes the report as one page, which loads nothing.
func (r *Report) WriteHTML(ctx context.Context, w io.Writer) error {
	p := page{
		Title: "trace", Commands: []string{r.Command}, Sides: [2]string{"Before", "After"},
		Notes: r.Notes, Problem: r.FailureText(), Said: r.ShortMessages(), Trace: r,
	}
	if strings.TrimSpace(r.Messages) != strings.TrimSpace(p.Said) {
		p.AllSaid = r.Messages
	}
	p.Rows = []viewRow{{Label: "(input)", Status: "input", Ops: r.Input.Ops, left: r.Input.IR, right: r.Input.IR}}
	var total time.Duration
	for i, pass := range r.Passes {
		total += pass.Time
		p.Rows = append(p.Rows, viewRow{
			Label: pass.Label(), Text: pass.String(), Status: string(pass.Status()), Notable: pass.Changed || pass.Failed,
			Time: pass.Duration(), Seconds: pass.Time.Seconds(), Functions: pass.Functions,
			Ops: pass.After.Ops, Came: pass.Came(), Went: pass.Went(), left: pass.Before.IR, right: pass.After.IR,
		})
		if pass.Failed || pass.Changed && p.First == 0 {
			p.First = i + 1
		}
	}
	chart := r.chart()
	p.Time, p.Chart = formatDuration(total), &chart
	return p.write(ctx, w)
}
