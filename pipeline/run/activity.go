package run

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline"
)

// activity is one run of a pass, which reaches it through its context.
type activity struct {
	*execution
	task *task
	at   *visit

	mutex             sync.Mutex // a pass may have goroutines of its own
	counts            map[string]int
	preserved         []*analysis
	nestedChanged     bool
	inNested, inHooks time.Duration // of the pipelines that it runs, and of their hooks
}

type activityKey struct{}

func (a *activity) context(ctx context.Context) context.Context {
	return context.WithValue(ctx, activityKey{}, a)
}

// activityOf returns nil outside a pass.
func activityOf(ctx context.Context) *activity {
	a, _ := ctx.Value(activityKey{}).(*activity)
	return a
}

// update changes the activity, unless it is nil.
func (a *activity) update(change func()) {
	if a != nil {
		a.mutex.Lock()
		defer a.mutex.Unlock()
		change()
	}
}

// depth returns that of the passes which a runs, or those of the whole pipeline if it is nil.
func (a *activity) depth() int {
	if a == nil {
		return 0
	}
	return a.at.holder.depth() + 1
}

func (a *activity) addHookTime(d time.Duration) { a.update(func() { a.inHooks += d }) }

func (a *activity) callHook(ctx context.Context, hook func(context.Context, Event) error, event Event) error {
	if hook == nil {
		return nil
	}
	if holder := a.at.holder; holder != nil {
		started := time.Now()
		defer func() { holder.addHookTime(time.Since(started)) }()
	}
	return hook(ctx, event)
}

// Count adds n to a statistic of the pass that got ctx. Hooks find it in [Event.Counts],
// and a [Timer] shows the sums. Outside a pass it does nothing.
func Count(ctx context.Context, name string, n int) {
	a := activityOf(ctx)
	a.update(func() {
		if a.counts == nil {
			a.counts = map[string]int{}
		}
		a.counts[name] += n
	})
}

// Around returns the nearest operation of a kind, such as "module", around that of the pass
// that got ctx. It is for IR whose operations do not know their parents. It finds none
// if no such operation is around that one, or if its type is not IR.
func Around[IR any](ctx context.Context, operation string) (ir IR, found bool) {
	if a := activityOf(ctx); a != nil {
		if outer := a.at.parent.nearest(operation); outer != nil {
			ir, found = outer.ir.(IR)
		}
	}
	return ir, found
}

// Subpipeline runs a pipeline from within a pass, with the same runner and hooks. It takes
// the context that the pass got, and is meant for options that hold a pipeline. If one of
// its passes changes the IR, the calling pass counts as having done so.
//
// An option's pipeline is for the operation of its pass, unless it is declared as
// `opt:"body,anchor=func"`.
func Subpipeline[IR any](ctx context.Context, p *pipeline.Pipeline, ir IR) error {
	a := activityOf(ctx)
	if a == nil || a.task == nil {
		return errors.New("a nested pipeline needs the context of a running pass")
	}
	on, err := a.kindOf(ir, reflect.TypeFor[IR]())
	if err != nil {
		return err
	}
	at := a.nestedVisit(ir, on)
	// The pass may have changed the IR already, and has not yet said so.
	a.update(func() { a.analyses.drop(a.at, a.preserved) })
	if broken, err := a.verifyAll(at); err != nil {
		return fmt.Errorf("the IR is not valid before its pipeline runs%s: %w", broken.on(), err)
	}
	_, err = a.runNested(ctx, p, at)
	return err
}

// kindOf returns the kind of an operation that the pass gives to a pipeline.
func (a *activity) kindOf(ir any, t reflect.Type) (*kind, error) {
	kinds := a.byType[t]
	switch {
	case kinds == nil:
		return nil, fmt.Errorf("%v is no operation of this runner", t)
	case len(kinds) == 1:
		return kinds[0], nil
	case a.at.is(ir):
		return a.at.kind, nil
	}
	declared := slices.DeleteFunc(slices.Clone(kinds), func(k *kind) bool {
		return !slices.ContainsFunc(a.task.node.Entry.Fields, func(f *model.Field) bool { return f.Anchor == k.name })
	})
	if len(declared) != 1 {
		return nil, fmt.Errorf("%v is several kinds of operation; give the pass one option that says which, as in opt:\"body,anchor=%s\"", t, kinds[1].name)
	}
	return declared[0], nil
}

// nestedVisit returns the visit on which the pass runs a pipeline.
func (a *activity) nestedVisit(ir any, on *kind) *visit {
	own := a.at
	if on != own.kind || hasIdentity(ir) && !own.is(ir) {
		return &visit{ir: ir, kind: on, parent: own, holder: a}
	}
	return &visit{
		ir: ir, kind: on, parent: own.parent, position: own.position, siblings: own.siblings,
		holder: a, shared: own.shared, apart: own.apart,
	}
}

func (a *activity) runNested(ctx context.Context, p *pipeline.Pipeline, at *visit) (changed bool, err error) {
	started := time.Now()
	tasks, err := a.plan(p, at.kind, true)
	if err == nil {
		changed, err = a.run(ctx, tasks, at)
	}
	if at.spoke.Load() {
		a.at.spoke.Store(true)
	}
	a.update(func() {
		a.inNested += time.Since(started)
		a.nestedChanged = a.nestedChanged || changed
	})
	return changed, err
}
