package trace

import (
	"context"
	_ "embed" // for the page
	"html/template"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/printable"
)

//go:embed page.html
var pageTemplate string

// page is what the template shows. html/template escapes all of it.
type page struct {
	*Report
	Time  string
	Chart chart
	Rows  []pageRow
}

type pageRow struct {
	Pass
	Number int
	Class  string
	Open   bool
	Diff   diffView
}

// WriteHTML writes the report as one page, which has no script and loads nothing.
func (r *Report) WriteHTML(ctx context.Context, w io.Writer) error {
	functions := template.FuncMap{"text": printable.Text}
	tmpl, err := template.New("page").Funcs(functions).Parse(pageTemplate)
	if err != nil {
		return err
	}
	p := page{Report: r, Chart: r.chart()}
	var total time.Duration
	firstChange := slices.IndexFunc(r.Passes, func(pass Pass) bool { return pass.Changed })
	for i, pass := range r.Passes {
		if err := ctx.Err(); err != nil {
			return err
		}
		total += pass.Time
		row := pageRow{Pass: pass, Number: i + 1, Class: strings.ReplaceAll(string(pass.Status()), " ", "-"), Open: i == firstChange}
		if pass.Changed {
			if row.Diff, err = diffOf(pass.Before.IR, pass.After.IR); err != nil {
				return err
			}
		}
		p.Rows = append(p.Rows, row)
	}
	p.Time = formatDuration(total)
	return tmpl.Execute(w, p)
}
