package lower

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/syntax/generic"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// effect is what a pass makes of the pipeline's result.
type effect struct {
	step passtree.Step
	ops  trial.Counts

	folded trial.Counts // what folding alone makes of it
}

// lowers reports whether the pass leaves fewer of an operation, by more than the
// folding that many passes do on their way.
func (e effect) lowers(op string, before trial.Counts) bool {
	name := e.step.Pass.Name
	switch {
	case e.ops[op] >= before[op]:
		return false
	case e.ops[op] != e.folded[op] || name == canonicalize || name == reconcile && op == generic.CastOp:
		return true
	}
	return op != generic.CastOp && e.ops[op] == 0 && len(e.ops.Beyond(e.folded)) > 0
}

// route is what a pass puts in the place of an operation, from best to worst.
type route int

const (
	toTarget    route = iota // only operations of the wanted dialects
	onTheWay                 // operations that need more passes
	toNothing                // it only deletes, as for dead code
	sameDialect              // others of the same dialect
	detour                   // operations for another kind of target
)

// leadsElsewhere reports whether a dialect commits to a kind of device, runtime or
// output. A pass that brings one in removes the operation, but is rarely what is wanted.
// The list also has the words by which passes name these dialects.
func leadsElsewhere(dialect string) bool {
	return slices.Contains([]string{
		"acc", "amdgpu", "amx", "apfloat", "arm_neon", "arm_sme", "arm_sve", "async", "emitc", "gpu", "mpi", "nvgpu", "nvvm",
		"omp", "openacc", "openmp", "rocdl", "shard", "spirv", "tosa", "x86vector", "xegpu", "xevm",
	}, dialect)
}

func routeOf(op string, before, after trial.Counts, to []string) route {
	came := after.Beyond(before)
	delete(came, generic.CastOp)
	foreign := Outside(came, to).ByDialect()
	present := before.ByDialect()
	for dialect := range foreign {
		if leadsElsewhere(dialect) && present[dialect] == 0 {
			return detour
		}
	}
	switch {
	case foreign[trial.DialectOf(op)] > 0 && after.ByDialect()[trial.DialectOf(op)] >= present[trial.DialectOf(op)]:
		return sameDialect
	case len(foreign) > 0:
		return onTheWay
	case len(came) > 0 || op == generic.CastOp:
		return toTarget
	}
	return toNothing
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' || r == '.' })
}

// SoundsLikeLowering reports whether a pass is named as those that lower are.
func SoundsLikeLowering(pass string) bool {
	return slices.ContainsFunc(wordsOf(pass), func(word string) bool {
		return word == "to" || word == "lower" || word == "convert" || word == "conversion" || word == "bufferize" || word == "reconcile"
	})
}

// isForElsewhere reports whether a pass is named after another kind of target, as
// gpu-to-llvm is, which lowers much else on its way.
func isForElsewhere(pass, from string, to []string) bool {
	return slices.ContainsFunc(wordsOf(pass), func(word string) bool {
		return leadsElsewhere(word) && word != from && !slices.Contains(to, word)
	})
}

// Rank returns the passes that leave fewer of an operation, best first.
func (l *Lesson) Rank(op string, to []string) []passtree.Step {
	before := l.ops
	type candidate struct {
		passtree.Step
		flaws []int // in order of weight
	}
	flaw := func(is bool) int {
		if is {
			return 1
		}
		return 0
	}
	var candidates []candidate
	for _, e := range l.effects {
		if !e.lowers(op, before) {
			continue
		}
		name := e.step.Pass.Name
		route := routeOf(op, before, e.ops, to)
		namesOp := slices.ContainsFunc(wordsOf(name), func(word string) bool { return slices.Contains(wordsOf(op), word) })
		candidates = append(candidates, candidate{e.step, []int{
			flaw(route == detour),
			e.ops[op],
			flaw(!SoundsLikeLowering(name)),
			flaw(isForElsewhere(name, trial.DialectOf(op), to)),
			int(route),
			flaw(!namesOp),
			len(wordsOf(name)), // the plain way, before convert-linalg-to-parallel-loops
			Outside(e.ops, to).Total(),
		}})
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(slices.Compare(a.flaws, b.flaws), strings.Compare(a.Pass.Name, b.Pass.Name))
	})
	steps := make([]passtree.Step, len(candidates))
	for i, c := range candidates {
		steps[i] = c.Step
	}
	return steps
}
