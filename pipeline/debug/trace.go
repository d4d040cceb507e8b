package debug

import (
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/cli/show"
	"github.com/pipeopt/pipeopt/internal/tools/trace"
	"github.com/pipeopt/pipeopt/internal/trial"
	"github.com/pipeopt/pipeopt/pipeline"
)

// Report says what each pass of a pipeline did.
type Report struct {
	Passes []Pass // up to and including one that failed

	report *trace.Report
}

// Pass is what one pass did, on all the operations that it ran on.
type Pass struct {
	Text                 string // with its anchors, as "func(fold)"
	Ran, Changed, Failed bool   // Changed goes by the IR's text, whatever the pass says
	Time                 time.Duration
	IR                   string // after it or, if it failed, before it
}

// Trace runs p on the input, and records the IR after each pass. Each pass runs on all
// its operations before the next one starts.
func Trace[Root any](ctx context.Context, c Compiler[Root], p *pipeline.Pipeline, input string) (*Report, error) {
	_, subject, err := c.open(p, input)
	if err != nil {
		return nil, err
	}
	traced, err := trace.Run(ctx, subject, trace.Config{})
	if err != nil {
		return nil, err
	}
	traced.Command = subject.Pipeline.String()
	r := &Report{report: traced}
	var text string
	for i, pass := range traced.Passes {
		if i == 0 || pass.Changed {
			data, err := trial.Read(pass.After.IR)
			if err != nil {
				return nil, err
			}
			text = string(data)
		}
		r.Passes = append(r.Passes, Pass{Text: pass.String(), Ran: pass.Ran, Changed: pass.Changed, Failed: pass.Failed, Time: pass.Time, IR: text})
	}
	return r, nil
}

// String returns the table that `pipeopt trace` prints.
func (r *Report) String() string {
	var table strings.Builder
	if r != nil && r.report != nil {
		show.Trace(console.NewStream(&table), r.report)
	}
	return table.String()
}

// WriteHTML writes the page that `pipeopt trace --html` does.
func (r *Report) WriteHTML(w io.Writer) error {
	if r == nil || r.report == nil {
		return errors.New("the report does not come from Trace")
	}
	return r.report.WriteHTML(context.Background(), w)
}
