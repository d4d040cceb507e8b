package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/pipeline"
)

// Run runs p on ir. Under an anchor, each operation goes through all the passes before
// the next one starts.
//
// Nothing runs if p nests wrongly or has a pass without a function. The error or panic of
// a pass comes as a *[diag.Error] that points at its step in the text, and that wraps a
// *[Failure]. Once ctx has ended no further pass starts, and the error is that of ctx.
func (r *Runner[Root]) Run(ctx context.Context, p *pipeline.Pipeline, ir Root, hooks ...Hooks) error {
	if r == nil || r.layout == nil {
		return errors.New("the runner does not come from New")
	}
	x := &execution{
		layout: r.layout, hooks: hooks,
		serial:        slices.ContainsFunc(hooks, Hooks.needsSerialRun),
		noIncremental: slices.ContainsFunc(hooks, func(h Hooks) bool { return h.NoIncremental }),
	}
	tasks, err := x.plan(p, x.root, false)
	if err != nil {
		return err
	}
	root := &visit{ir: ir, kind: x.root}
	if at, err := x.verifyAll(root); err != nil {
		return fmt.Errorf("the IR is not valid before any pass runs%s: %w", at.on(), err)
	}
	_, err = x.run(ctx, tasks, root)
	x.addReproducer(err, p)
	for _, h := range hooks {
		if h.end != nil {
			err = cmp.Or(err, h.end())
		}
	}
	return err
}

// execution is the state of one Run.
type execution struct {
	*layout
	hooks                 []Hooks
	serial, noIncremental bool

	plans    sync.Map // from planKey to []task
	analyses analysisCache
}

// run runs tasks on one operation.
func (x *execution) run(ctx context.Context, tasks []task, at *visit) (changed bool, err error) {
	for i := range tasks {
		do := x.anchor
		if tasks[i].pass != nil {
			do = x.pass
		}
		did, err := do(ctx, &tasks[i], at)
		changed = changed || did
		if err != nil {
			return changed, err
		}
	}
	return changed, nil
}

func (x *execution) anchor(ctx context.Context, t *task, parent *visit) (bool, error) {
	k := t.way.child
	children := parent.inside(t.way)
	shared, err := x.share(ctx, k, parent)
	if err != nil {
		return false, x.fail(t, parent, report.PassFailed, "an analysis for `"+k.name+"` failed", err)
	}
	x.analyses.adopt(children)

	var changed atomic.Bool
	each := func(ctx context.Context, i int) error {
		child := &children[i]
		child.shared = shared
		child.apart = k.parallel
		did, err := x.runOrReuse(ctx, t, child)
		if did {
			changed.Store(true)
		}
		if i > 0 { // those before it have been through all of the anchor
			x.needs(err, t)
		}
		return err
	}
	if k.parallel && !x.serial {
		err = inParallel(ctx, len(children), each)
	} else {
		for i := 0; i < len(children) && err == nil; i++ {
			err = each(ctx, i)
		}
	}
	if err == nil && changed.Load() {
		err = x.verifyAfterAnchor(t, parent)
	}
	return changed.Load(), err
}

func (x *execution) pass(ctx context.Context, t *task, at *visit) (bool, error) {
	if err := ctx.Err(); err != nil {
		return false, err
	}
	a := &activity{execution: x, task: t, at: at}
	event := Event{Step: t.step, Operation: at.kind.name, IR: at.ir, Depth: at.holder.depth(), at: at}
	for _, h := range x.hooks {
		if err := a.callHook(ctx, h.Before, event); err != nil {
			return false, err
		}
	}

	var started time.Time
	if len(x.hooks) > 0 { // the clock costs as much as all the rest
		started = time.Now()
	}
	var changed bool
	event.Err = guard(func() (err error) {
		changed, err = t.pass.call(a.context(ctx), at.ir, t.step)
		return err
	})
	if changed || event.Err != nil {
		x.analyses.drop(at, a.preserved)
	}
	event.changedItself = changed
	event.Changed = changed || a.nestedChanged
	if len(x.hooks) > 0 {
		elapsed := time.Since(started)
		event.Elapsed = max(elapsed-a.inHooks, 0)
		event.SelfTime = max(elapsed-a.inNested, 0)
		event.Counts = a.counts
		at.holder.addHookTime(a.inHooks)
	}

	var hookErr error
	for _, h := range slices.Backward(x.hooks) {
		if hookErr == nil {
			hookErr = a.callHook(ctx, h.After, event)
		}
	}
	switch {
	case event.Err != nil:
		return event.Changed, x.passFailed(ctx, t, at, event.Err)
	case hookErr == nil && changed:
		return true, x.verifyAfterPass(t, at)
	}
	return event.Changed, hookErr
}
