package lower

import (
	"slices"

	"github.com/pipeopt/pipeopt/internal/trial"
)

// Known is a row of the table, for the tests that start tools.
type Known struct {
	Pass, Text string
	Scripted   bool
}

// KnownPasses returns the rows that a tool can follow towards any target, and then the passes of all rows.
func KnownPasses(passes []trial.Listed) (rows []Known, all []string) {
	for i := range upstreamRules {
		r := &upstreamRules[i]
		all = append(all, r.pass)
		if slices.ContainsFunc(passes, r.isOf) {
			rows = append(rows, Known{r.pass, r.step().String(), r.script != ""})
		}
	}
	return rows, all
}
