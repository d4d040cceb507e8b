package show

import (
	"errors"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/patch"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/tools/trace"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// Comparison writes where two runs part to out, which stays empty if they end alike, and the rest to notes.
func Comparison(out, notes *console.Stream, c *trace.Comparison) error {
	if c.Same {
		notes.Printf("%s\n", c.Verdict())
	} else {
		out.Printf("%s\n", out.Paint(console.Bold, printable.Line(c.Verdict())))
	}
	if !c.Same && c.First >= 0 {
		a, errA := trial.Read(c.Points[c.First].IR[0])
		b, errB := trial.Read(c.Points[c.First].IR[1])
		if err := errors.Join(errA, errB); err != nil {
			return err
		}
		if hunks := patch.Hunks(string(a), string(b)); hunks != "" {
			styles := map[byte]console.Style{'+': console.Green, '-': console.Red, '@': console.Cyan}
			for _, line := range patch.Lines("--- A\n+++ B\n" + hunks) {
				out.Printf("%s\n", out.Paint(styles[line[0]], printable.Text(strings.TrimSuffix(line, "\n"))))
			}
		}
	}
	for _, note := range c.Notes() {
		notes.Printf("%s %s\n", notes.Paint(console.Yellow, "Note:"), note)
	}
	for _, side := range c.Sides {
		if side.Failure != nil {
			notes.Quote(side.ShortMessages())
		}
	}
	return nil
}
