package show

import (
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/tools/tune"
)

// Tuned writes the leaders of a search, what mattered, and the verdict.
func Tuned(out *console.Stream, r *tune.Result) {
	out.Printf("%s\n", r.Tally())
	for _, table := range [][][]string{r.LeaderTable(), r.EffectTable()} {
		if table == nil {
			continue
		}
		rows := []console.Row{{Style: console.Faint, Cells: table[0]}}
		for _, cells := range table[1:] {
			rows = append(rows, console.Row{Cells: cells})
		}
		out.Printf("\n")
		out.Table("  ", rows)
	}
	out.Printf("\n%s\n", r.Verdict())
}
