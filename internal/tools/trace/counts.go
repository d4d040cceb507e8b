package trace

import (
	"maps"

	"github.com/pipeopt/pipeopt/internal/trial"
)

// Came returns the operations of which there are more after the pass.
func (p Pass) Came() trial.Counts { return p.After.Ops.Beyond(p.Before.Ops) }

// Went returns the operations of which there are fewer after the pass.
func (p Pass) Went() trial.Counts { return p.Before.Ops.Beyond(p.After.Ops) }

// Change is how many operations of a dialect came and went.
type Change struct {
	Dialect    string
	Came, Went int
}

// Changes returns the dialects that the pass touched, the most touched first.
func (p Pass) Changes() []Change {
	came := p.Came().ByDialect()
	went := p.Went().ByDialect()
	touched := maps.Clone(came)
	for dialect, n := range went {
		touched[dialect] += n
	}
	var changes []Change
	for _, dialect := range touched.LargestFirst() {
		changes = append(changes, Change{Dialect: dialect, Came: came[dialect], Went: went[dialect]})
	}
	return changes
}
