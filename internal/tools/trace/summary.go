package trace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/syntax/generic"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// Status is the one thing to say of a pass.
type Status string

// The statuses of a pass.
const (
	Changed   Status = "changed"
	Unchanged Status = "no change"
	NeverRan  Status = "never ran"
	Failed    Status = "failed"
)

// Status returns what became of the pass.
func (p Pass) Status() Status {
	switch {
	case p.Failed:
		return Failed
	case p.Changed:
		return Changed
	case p.Ran:
		return Unchanged
	}
	return NeverRan
}

// Duration returns the pass's time for people, or "" if it is not known. The tools
// measure in tenths of a millisecond.
func (p Pass) Duration() string {
	if !p.Timed {
		return ""
	}
	return formatDuration(p.Time)
}

func formatDuration(d time.Duration) string {
	if d >= time.Second {
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return fmt.Sprintf("%.1f ms", float64(d)/float64(time.Millisecond))
}

// String returns the change as "arith +2 -1".
func (c Change) String() string {
	text := c.Dialect
	if c.Came > 0 {
		text += fmt.Sprintf(" +%d", c.Came)
	}
	if c.Went > 0 {
		text += fmt.Sprintf(" -%d", c.Went)
	}
	return text
}

// With returns the indexes of the passes that have a status.
func (r *Report) With(status Status) []int {
	var indexes []int
	for i, pass := range r.Passes {
		if pass.Status() == status {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// Slowest returns the indexes of up to three passes, the slowest first.
func (r *Report) Slowest() []int {
	var indexes []int
	for i, pass := range r.Passes {
		if pass.Timed {
			indexes = append(indexes, i)
		}
	}
	slices.SortStableFunc(indexes, func(a, b int) int { return cmp.Compare(r.Passes[b].Time, r.Passes[a].Time) })
	return indexes[:min(len(indexes), 3)]
}

// Name returns a pass with its row's number, as "cse (#3)".
func (r *Report) Name(index int) string {
	return fmt.Sprintf("%s (#%d)", r.Passes[index].Pass.Name, index+1)
}

// FailureText returns a sentence on the failure, or "" if there is none.
func (r *Report) FailureText() string {
	switch {
	case r.Failure == nil:
		return ""
	case r.Failure.Pass == nil:
		return fmt.Sprintf("After the last pass, %s.", r.Failure.Ending.Sentence())
	}
	return fmt.Sprintf("Pass %d of %d, %s, failed: the tool %s.", len(r.Passes), r.Total, r.Failure.Pass.Step, r.Failure.Ending)
}

// Explain returns the lines that say where a leftover comes from and what to do.
func (r *Report) Explain(l Leftover) []string {
	const shown = 4
	var sources []string
	if l.FromInput {
		sources = append(sources, "in the input")
	}
	var makers []string
	for _, index := range l.MadeBy {
		makers = append(makers, r.Name(index))
	}
	if len(makers) > 0 {
		sources = append(sources, "made by "+strings.Join(makers, ", "))
	}
	lines := []string{strings.Join(sources, ", and ")}

	var passes []string
	for _, step := range l.LoweredBy[:min(len(l.LoweredBy), shown)] {
		passes = append(passes, step.String())
	}
	if more := len(l.LoweredBy) - shown; more > 0 {
		passes = append(passes, fmt.Sprintf("and %d more", more))
	}
	switch {
	case len(passes) > 0:
		lines = append(lines, "lowered by "+strings.Join(passes, ", "))
	case l.Op == generic.CastOp && len(r.Lowering.Left) > 1:
		lines = append(lines, "no pass removes it yet: a cast stays until the operations that use it are lowered")
	default:
		lines = append(lines, fmt.Sprintf("no pass lowers it alone and with default options (%d tried)", r.Lowering.Tried))
	}
	if l.TooEarly != nil {
		lines = append(lines, fmt.Sprintf("%s is in the pipeline, but too early: it runs before %s",
			r.Name(l.TooEarly.Pass), r.Name(l.TooEarly.Needs)))
	}
	return lines
}

// Headline returns a sentence on what is left, without its full stop.
func (l *Lowering) Headline() string {
	total := 0
	for _, leftover := range l.Left {
		total += leftover.Count
	}
	dialects := strings.Join(l.To, ", ")
	switch total {
	case 0:
		if l.Proof.Problem != "" {
			return "No operation is left outside " + dialects + ", but " + l.Proof.Problem
		}
		return "Nothing is left outside " + dialects
	case 1:
		return "1 operation is left outside " + dialects
	}
	return fmt.Sprintf("%d operations are left outside %s", total, dialects)
}

// MendedText returns the words that introduce the mended pipeline.
func (l *Lowering) MendedText() string {
	if len(l.MendedLeft) == 0 {
		return "This mended pipeline was run, and leaves nothing"
	}
	return "This mended pipeline was run, and gets further, but leaves " + strings.Join(l.MendedLeft.LargestFirst(), ", ")
}

// ShortMessages returns the start of what the tool said or, if it failed, what it said from its first error on.
func (r *Report) ShortMessages() string {
	if r.Failure != nil {
		return trial.Shorten(trial.FromFirstError(r.Messages))
	}
	return trial.Shorten(r.Messages)
}

// SomeOf returns the first few names, and the number of the others.
func SomeOf(names []string) string { return printable.Some(names, 3) }
