// Package show writes the results of the searches as text, for the command and the library.
package show

import (
	"fmt"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/tools/trace"
)

// Trace writes a table of the passes, and what stands out.
func Trace(out *console.Stream, r *trace.Report) {
	out.Table("", traceRows(r))
	out.Printf("\n")
	list := func(title string, indexes []int, describe func(int) string) {
		var names []string
		for _, index := range indexes {
			names = append(names, describe(index))
		}
		if len(names) > 0 {
			out.Printf("%s %s\n", out.Paint(console.Bold, title), printable.Line(strings.Join(names, ", ")))
		}
	}
	list("Never ran:", r.With(trace.NeverRan), r.Name)
	list("Changed nothing:", r.With(trace.Unchanged), r.Name)
	list("Slowest:", r.Slowest(), func(index int) string { return r.Name(index) + " " + r.Passes[index].Duration() })
	for _, note := range r.Notes {
		out.Printf("%s %s\n", out.Paint(console.Yellow, "Note:"), note)
	}

	if r.Failure != nil {
		out.Printf("%s\n", out.Paint(console.Red, printable.Line(r.FailureText())))
	} else if r.ShortMessages() != "" {
		out.Printf("%s\n", out.Paint(console.Yellow, "The tool succeeded, but said:"))
	}
	out.Quote(r.ShortMessages())
	if r.Lowering != nil {
		showLowering(out, r)
	}
}

func traceRows(r *trace.Report) []console.Row {
	styles := map[trace.Status]console.Style{trace.Unchanged: console.Faint, trace.NeverRan: console.Yellow, trace.Failed: console.Red}
	numberWidth := len(fmt.Sprint(len(r.Passes)))
	opsWidth := max(len("ops"), len(fmt.Sprint(r.Input.Ops.Total())))
	timeWidth := len("time")
	for _, pass := range r.Passes {
		opsWidth = max(opsWidth, len(fmt.Sprint(pass.After.Ops.Total())))
		timeWidth = max(timeWidth, len(pass.Duration()))
	}
	row := func(style console.Style, number, pass, time, result, ops, changes, functions string) console.Row {
		return console.Row{Style: style, Cells: []string{
			fmt.Sprintf("%*s", numberWidth, number), fmt.Sprintf("%*s", timeWidth, time), result,
			fmt.Sprintf("%*s", opsWidth, ops), pass, changes, functions,
		}}
	}

	rows := []console.Row{
		row(console.Bold, "#", "pass", "time", "result", "ops", "came and went", "in"),
		row(console.Faint, "", "(input)", "", "", fmt.Sprint(r.Input.Ops.Total()), "", ""),
	}
	for i, pass := range r.Passes {
		var changes []string
		for _, change := range pass.Changes() {
			changes = append(changes, change.String())
		}
		ops := fmt.Sprint(pass.After.Ops.Total())
		if pass.Failed {
			ops = ""
		}
		status := pass.Status()
		rows = append(rows, row(styles[status], fmt.Sprint(i+1), pass.Label(), pass.Duration(), string(status), ops, strings.Join(changes, ", "), trace.SomeOf(pass.Functions)))
	}
	return rows
}

func showLowering(out *console.Stream, r *trace.Report) {
	lowering := r.Lowering
	if lowering.Holds() {
		out.Printf("\n%s\n", out.Paint(console.Green, printable.Line(lowering.Headline())+"."))
		proof(out, lowering.Proof)
		return
	}
	out.Printf("\n%s\n", out.Paint(console.Red, printable.Line(lowering.Headline())+":"))
	for _, leftover := range lowering.Left {
		out.Printf("  %s (%d)\n", out.Paint(console.Bold, printable.Line(leftover.Op)), leftover.Count)
		for _, line := range r.Explain(leftover) {
			out.Printf("    %s\n", printable.Line(line))
		}
	}
	if lowering.Mended != nil {
		out.Printf("%s:\n", printable.Line(lowering.MendedText()))
		out.Quote(lowering.Mended.String())
		proof(out, lowering.MendedProof)
	}
}
