package trace

import (
	"context"
	"runtime"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/parallel"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// reconcile is the pass that removes casts, once nothing else is left.
const reconcile = "reconcile-unrealized-casts"

// draft is an order of passes. Each is an index into mender.steps, so that a pass
// can be found again after others have moved.
type draft []int

// mender looks for a pipeline that leaves less, by running a few that might.
type mender struct {
	*tracer
	root  passtree.Pipeline
	steps []passtree.Step // the user's, then those that were added
	best  draft
	left  trial.Counts // by best
}

// mend sets l.Mended, if some change to the pipeline helps.
func (t *tracer) mend(ctx context.Context, r *Report, l *Lowering) error {
	m := &mender{tracer: t, root: r.pipeline, steps: r.pipeline.Steps(), left: outside(r.Last().Ops, t.To)}
	for i := range m.steps {
		m.best = append(m.best, i)
	}
	original := m.best
	t.Progress(Progress{Doing: "mending the pipeline"})

	// Misplaced passes come first, as they may be the cause of all else.
	for _, leftover := range l.Left {
		if early := leftover.TooEarly; early != nil {
			if err := m.adopt(ctx, leftover.Op, m.reordered(early.Pass, early.Needs)); err != nil {
				return err
			}
		}
	}
	for _, leftover := range l.Left {
		if leftover.Op != CastOp && len(leftover.LoweredBy) > 0 {
			if err := m.adopt(ctx, leftover.Op, m.inserted(leftover.LoweredBy[0], leftover.MadeBy)); err != nil {
				return err
			}
		}
	}
	if err := m.followUp(ctx, l); err != nil {
		return err
	}
	if slices.ContainsFunc(t.explorer.Passes(), func(pass trial.Listed) bool { return pass.Name == reconcile }) {
		last := append(slices.Clone(m.best), m.add(passtree.Step{Pass: passtree.Node{Name: reconcile}}))
		if err := m.adopt(ctx, CastOp, []draft{last}); err != nil {
			return err
		}
	}

	if !slices.Equal(m.best, original) {
		mended := m.pipelineOf(m.best)
		l.Mended = &mended
		l.MendedLeft = m.left
	}
	return nil
}

// followUp lowers the operations that the mends themselves have brought in. No trial
// has seen those, so it tries the passes that are named after their dialects.
func (m *mender) followUp(ctx context.Context, l *Lowering) error {
	seen := map[string]bool{CastOp: true}
	for _, leftover := range l.Left {
		seen[leftover.Op] = true
	}
	for {
		fresh := slices.DeleteFunc(m.left.LargestFirst(), func(op string) bool { return seen[op] })
		if len(fresh) == 0 {
			return nil
		}
		op := fresh[0]
		seen[op] = true
		var drafts []draft
		for _, name := range m.passesFrom(trial.DialectOf(op)) {
			drafts = append(drafts, m.inserted(passtree.Step{Pass: passtree.Node{Name: name}}, nil)[0])
		}
		if err := m.adopt(ctx, op, drafts); err != nil {
			return err
		}
	}
}

// passesFrom returns the passes whose names lead from a dialect to a wanted one or,
// if there are none, to any on the way.
func (m *mender) passesFrom(dialect string) []string {
	var direct, others []string
	for _, pass := range m.explorer.Passes() {
		_, target, found := strings.Cut("-"+pass.Name, "-"+dialect+"-to-")
		switch {
		case pass.Name == "lower-"+dialect:
			others = append(others, pass.Name)
		case !found || !worthTrying(pass):
		case slices.Contains(m.To, target):
			direct = append(direct, pass.Name)
		case !isForElsewhere(pass.Name, dialect, m.To):
			others = append(others, pass.Name)
		}
	}
	if len(direct) > 0 {
		return direct
	}
	return others
}

func (m *mender) add(step passtree.Step) int {
	m.steps = append(m.steps, step)
	return len(m.steps) - 1
}

func (m *mender) pipelineOf(d draft) passtree.Pipeline {
	steps := make([]passtree.Step, len(d))
	for i, index := range d {
		steps[i] = m.steps[index]
	}
	return m.root.WithSteps(steps)
}

// reordered returns ways to have the pass early run after maker, the mildest first.
func (m *mender) reordered(early, maker int) []draft {
	d := m.best
	from := slices.Index(d, early)
	to := slices.Index(d, maker)
	if from > to {
		return nil
	}
	before, passed, after := d[:from], d[from+1:to], d[to+1:]
	return []draft{
		slices.Concat(before, passed, draft{maker, early}, after),
		slices.Concat(before, draft{maker, early}, passed, after),
		slices.Concat(d[:to+1], draft{early}, after),
		slices.Concat(d[:to+1], draft{early}, passed, after),
	}
}

// inserted returns places for a missing pass: at the end, before any clean-up of
// casts, and then early enough for the later passes to lower what it makes.
func (m *mender) inserted(step passtree.Step, madeBy []int) []draft {
	d := m.best
	end := len(d)
	for end > 0 && m.steps[d[end-1]].Pass.Name == reconcile {
		end--
	}
	start := 0
	if len(madeBy) > 0 {
		start = slices.Index(d, madeBy[len(madeBy)-1]) + 1
	}
	added := draft{m.add(step)}
	drafts := []draft{slices.Concat(d[:end], added, d[end:])}
	if start < end {
		drafts = append(drafts, slices.Concat(d[:start], added, d[start:]))
	}
	return drafts
}

// adopt runs the drafts, and takes the one that leaves least of all among those that
// leave fewer of op.
func (m *mender) adopt(ctx context.Context, op string, drafts []draft) error {
	if m.left[op] == 0 {
		return nil
	}
	lefts := make([]trial.Counts, len(drafts))
	err := parallel.Each(len(drafts), runtime.GOMAXPROCS(0), func(i int) error {
		ops, err := m.countAfter(ctx, m.trialOf(m.pipelineOf(drafts[i])))
		if ops != nil {
			lefts[i] = outside(ops, m.To)
		}
		return err
	})
	if err != nil {
		return err
	}
	chosen := -1
	for i, left := range lefts {
		helps := left != nil && left[op] < m.left[op]
		if helps && (chosen < 0 || left.Total() < lefts[chosen].Total()) {
			chosen = i
		}
	}
	if chosen >= 0 {
		m.best = drafts[chosen]
		m.left = lefts[chosen]
	}
	return nil
}
