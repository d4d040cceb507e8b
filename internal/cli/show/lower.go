package show

import (
	"fmt"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/tools/lower"
)

// Lowered writes what each pass of a result is there for, and how far they get.
func Lowered(out *console.Stream, r *lower.Result, to []string) {
	var rows []console.Row
	for _, pass := range r.Passes {
		rows = append(rows, console.Row{Cells: []string{pass.Label(), pass.Why}})
	}
	out.Table("  ", rows)
	for _, step := range r.Dropped {
		out.Printf("%s %s is left out, as no pipeline with it got this far.\n", out.Paint(console.Yellow, "Note:"), printable.Line(step.String()))
	}
	target := printable.Line(strings.Join(to, ", "))
	switch {
	case r.Lowered():
		out.Printf("%s\n", out.Paint(console.Green, "This pipeline was run, and leaves nothing outside "+target+"."))
		proof(out, r.Proof)
		if !r.Shortest {
			out.Printf("The search ended early, so some pass may not be needed.\n")
		}
	case r.Problem != "":
		out.Printf("%s\n", out.Paint(console.Red, "Not lowered. This pipeline leaves no operation outside "+target+", but "+printable.Line(r.Problem)+"."))
	default:
		var left []string
		for _, op := range r.Left.LargestFirst() {
			left = append(left, fmt.Sprintf("%s (%d)", op, r.Left[op]))
		}
		out.Printf("%s\n", out.Paint(console.Red, "Not lowered. This pipeline got furthest, and leaves outside "+target+":"))
		out.Quote(strings.Join(left, ", "))
	}
}

func proof(out *console.Stream, p lower.Proof) {
	if p.Checked != "" {
		out.Printf("Checked: %s.\n", p.Checked)
	}
	if p.Needs != nil {
		out.Printf("It needs %s.\n", printable.Line(strings.Join(p.Needs, "; ")))
	}
	for _, unchecked := range p.Unchecked {
		out.Printf("%s %s.\n", out.Paint(console.Yellow, "Not checked:"), printable.Line(unchecked))
	}
}
