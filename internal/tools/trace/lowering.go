package trace

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// CastOp stands where a pass has converted a value, but not all that use it.
const CastOp = "builtin.unrealized_conversion_cast"

// Lowering explains why a pipeline does not end in the wanted dialects.
type Lowering struct {
	To    []string
	Left  []Leftover // the most frequent first
	Tried int        // the number of passes

	// Mended is a pipeline that was run and left fewer operations, or nil.
	Mended     *passtree.Pipeline
	MendedLeft trial.Counts
}

// Leftover is an operation outside the wanted dialects.
type Leftover struct {
	Op        string
	Count     int
	FromInput bool  // some have been there from the start
	MadeBy    []int // indexes of the passes that have added some since there were none

	LoweredBy []passtree.Step // best first
	TooEarly  *Misplaced
}

// Misplaced is a pass that runs before another that it should follow. Both are indexes.
type Misplaced struct{ Pass, Needs int }

// outside returns the operations that are not in the wanted dialects. A module is
// in every dialect.
func outside(ops trial.Counts, to []string) trial.Counts {
	left := trial.Counts{}
	for op, n := range ops {
		if op != passtree.ModuleAnchor && !slices.Contains(to, trial.DialectOf(op)) {
			left[op] = n
		}
	}
	return left
}

func (t *tracer) explainLowering(ctx context.Context, r *Report) (*Lowering, error) {
	lowering := &Lowering{To: t.To}
	ops := r.Last().Ops
	left := outside(ops, t.To)
	if len(left) == 0 {
		return lowering, nil
	}
	effects, tried, err := t.tryPasses(ctx, r, left)
	if err != nil {
		return nil, err
	}
	lowering.Tried = tried
	known := map[Misplaced]trial.Counts{}
	for _, op := range left.LargestFirst() {
		leftover := r.originOf(op)
		leftover.LoweredBy = rank(op, ops, effects, t.To)
		if leftover.TooEarly, err = t.misplaced(ctx, r, leftover, known); err != nil {
			return nil, err
		}
		lowering.Left = append(lowering.Left, leftover)
	}
	return lowering, t.mend(ctx, r, lowering)
}

func (r *Report) originOf(op string) Leftover {
	leftover := Leftover{Op: op, Count: r.Last().Ops[op], FromInput: r.Input.Ops[op] > 0}
	for i, pass := range r.Passes {
		switch after := pass.After.Ops[op]; {
		case after == 0:
			leftover.FromInput = false
			leftover.MadeBy = nil
		case after > pass.Before.Ops[op]:
			leftover.MadeBy = append(leftover.MadeBy, i)
		}
	}
	return leftover
}

// misplaced looks for a pass of the pipeline that lowers a leftover, but ran before the
// pass that made it or, as bufferizing does, made it fit to be lowered.
func (t *tracer) misplaced(ctx context.Context, r *Report, l Leftover, known map[Misplaced]trial.Counts) (*Misplaced, error) {
	early := r.lastLowering(l)
	if early < 0 {
		return nil, nil
	}
	if len(l.MadeBy) > 0 && early < slices.Max(l.MadeBy) {
		return &Misplaced{Pass: early, Needs: slices.Max(l.MadeBy)}, nil
	}
	for later := early + 1; later < len(r.Passes); later++ {
		if !r.Passes[later].Changed {
			continue
		}
		guess := Misplaced{Pass: early, Needs: later}
		ops, tried := known[guess]
		if !tried {
			again := r.pipeline.WithSteps(append(r.pipeline.First(later+1).Steps(), r.Passes[early].Step))
			var err error
			if ops, err = t.countAfter(ctx, t.trialOf(again)); err != nil {
				return nil, err
			}
			known[guess] = ops
		}
		if ops != nil && ops[l.Op] < r.Passes[later].After.Ops[l.Op] {
			return &guess, nil
		}
	}
	return nil, nil
}

// lastLowering returns the index of the last run of the best pass for a leftover that
// the pipeline has, or -1.
func (r *Report) lastLowering(l Leftover) int {
	for rank, lowering := range l.LoweredBy {
		// A general clean-up such as canonicalize may remove a few, but is not misplaced.
		if rank > 0 && !soundsLikeLowering(lowering.Pass.Name) {
			continue
		}
		for i, pass := range slices.Backward(r.Passes) {
			if pass.Pass.Name == lowering.Pass.Name {
				return i
			}
		}
	}
	return -1
}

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
	case e.ops[op] != e.folded[op] || name == canonicalize || name == reconcile && op == CastOp:
		return true
	}
	return op != CastOp && e.ops[op] == 0 && len(e.ops.Beyond(e.folded)) > 0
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
	delete(came, CastOp)
	foreign := outside(came, to).ByDialect()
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
	case len(came) > 0 || op == CastOp:
		return toTarget
	}
	return toNothing
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' || r == '.' })
}

func soundsLikeLowering(pass string) bool {
	return slices.ContainsFunc(wordsOf(pass), func(word string) bool {
		return word == "to" || word == "lower" || word == "convert" || word == "bufferize" || word == "reconcile"
	})
}

// isForElsewhere reports whether a pass is named after another kind of target, as
// gpu-to-llvm is, which lowers much else on its way.
func isForElsewhere(pass, from string, to []string) bool {
	return slices.ContainsFunc(wordsOf(pass), func(word string) bool {
		return leadsElsewhere(word) && word != from && !slices.Contains(to, word)
	})
}

// rank returns the passes that leave fewer of an operation, best first.
func rank(op string, before trial.Counts, effects []effect, to []string) []passtree.Step {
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
	for _, e := range effects {
		if !e.lowers(op, before) {
			continue
		}
		name := e.step.Pass.Name
		route := routeOf(op, before, e.ops, to)
		namesOp := slices.ContainsFunc(wordsOf(name), func(word string) bool { return slices.Contains(wordsOf(op), word) })
		candidates = append(candidates, candidate{e.step, []int{
			flaw(route == detour),
			e.ops[op],
			flaw(!soundsLikeLowering(name)),
			flaw(isForElsewhere(name, trial.DialectOf(op), to)),
			int(route),
			flaw(!namesOp),
			len(wordsOf(name)), // the plain way, before convert-linalg-to-parallel-loops
			outside(e.ops, to).Total(),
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
