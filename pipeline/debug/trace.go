package debug

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/cli/show"
	"github.com/pipeopt/pipeopt/internal/tools/trace"
	"github.com/pipeopt/pipeopt/internal/trial"
	"github.com/pipeopt/pipeopt/pipeline"
)

// Traced says what each pass of a pipeline did.
type Traced struct {
	Passes []Pass // up to and including one that failed

	report *trace.Report
}

// Pass is what one pass did, on all the operations that it ran on.
type Pass struct {
	Text    string // with its anchors, as "func(fold)"
	Ran     bool   // false if its anchor found no operation
	Changed bool   // by the IR's text, whatever the pass says
	Failed  bool
	Elapsed time.Duration
	IR      string // after it or, if it failed, before it
}

// Trace runs p on the input, and records the IR after each pass. Each pass runs on all
// its operations before the next one starts. A pass that runs others, as a fixed point does, is one row.
func Trace[Root any](ctx context.Context, c Compiler[Root], p *pipeline.Pipeline, input string) (*Traced, error) {
	_, subject, err := c.open(p, input)
	if err != nil {
		return nil, err
	}
	traced, err := trace.Run(ctx, subject, trace.Config{})
	if refusal := (*trial.Refusal)(nil); errors.As(err, &refusal) {
		return nil, fmt.Errorf("%s: %s", refusal.Ending.Sentence(), strings.TrimPrefix(trial.Shorten(refusal.Messages), "error: "))
	}
	if err != nil {
		return nil, err
	}
	traced.Command = subject.Pipeline.String()
	r := &Traced{report: traced}
	var text string
	for i, pass := range traced.Passes {
		if i == 0 || pass.Changed {
			data, err := trial.Read(pass.After.IR)
			if err != nil {
				return nil, err
			}
			text = string(data)
		}
		r.Passes = append(r.Passes, Pass{Text: pass.String(), Ran: pass.Ran, Changed: pass.Changed, Failed: pass.Failed, Elapsed: pass.Time, IR: text})
	}
	return r, nil
}

// String returns the table that `pipeopt trace` prints.
func (r *Traced) String() string {
	var table strings.Builder
	if r != nil && r.report != nil {
		show.Trace(console.NewStream(&table), r.report)
	}
	return table.String()
}

// WriteHTML writes the page that `pipeopt trace --html` does.
func (r *Traced) WriteHTML(w io.Writer) error {
	if r == nil || r.report == nil {
		return errors.New("the report does not come from Trace")
	}
	return r.report.WriteHTML(context.Background(), w)
}
