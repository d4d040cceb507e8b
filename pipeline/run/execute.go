package run

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Event is one run of a pass on one operation.
type Event struct {
	Step      pipeline.Step
	Operation string // the name of its kind, such as "func"
	IR        any    // of the type that was declared for it
	Depth     int    // how many passes are running this one through Subpipeline

	// Only an After hook gets these.
	Elapsed time.Duration // with that of nested passes, but not of their hooks
	Err     error         // what the pass returned
}

// Hooks are called around each pass. Either may be nil, and an error from one ends the run.
type Hooks struct {
	Before func(context.Context, Event) error
	After  func(context.Context, Event) error // also for a pass that failed
}

// Run runs p on ir. Under an anchor, each operation goes through all the passes before
// the next one starts.
//
// Nothing runs if p nests wrongly or has a pass without a function. The error of a pass
// comes wrapped in a *[diag.Error] that points at its step in the text. Once ctx has
// ended no further pass starts, and the error is that of ctx.
func (r *Runner[Root]) Run(ctx context.Context, p *pipeline.Pipeline, ir Root, hooks ...Hooks) error {
	if r == nil || r.layout == nil {
		return errors.New("the runner does not come from New")
	}
	x := &execution{layout: r.layout, hooks: hooks}
	return x.start(ctx, p, r.layout.root, ir)
}

// Subpipeline runs a pipeline from within a pass, with the same runner and hooks. It takes
// the context that the pass got, and is meant for options that hold a pipeline.
func Subpipeline[IR any](ctx context.Context, p *pipeline.Pipeline, ir IR) error {
	x, ok := ctx.Value(executionKey{}).(*execution)
	if !ok {
		return errors.New("a nested pipeline needs the context of a running pass")
	}
	on := x.byType[reflect.TypeFor[IR]()]
	if on == nil {
		return fmt.Errorf("%v is no operation of this runner", reflect.TypeFor[IR]())
	}
	return x.start(ctx, p, on, ir)
}

// execution is the state of one Run, or of the pipelines that one run of a pass nests.
type execution struct {
	*layout
	hooks   []Hooks
	depth   int
	inHooks atomic.Int64 // nanoseconds, which are not the passes' time
}

type executionKey struct{}

func (x *execution) start(ctx context.Context, p *pipeline.Pipeline, on *kind, ir any) error {
	if p == nil {
		return nil
	}
	nodes, err := model.NodesOf(p)
	if err != nil {
		return err
	}
	var problems []diag.Diagnostic
	refuse := func(n *model.Node, d diag.Diagnostic) {
		if len(problems) < report.Most {
			problems = append(problems, errorAt(n, d))
		}
	}
	arranger{layout: x.layout, needsCode: true, refuse: refuse}.nodes(nodes, on, true)
	if problems != nil {
		return &diag.Error{Diagnostics: problems}
	}
	return x.steps(ctx, p.Steps(), on, ir, true)
}

func (x *execution) steps(ctx context.Context, steps []pipeline.Step, on *kind, ir any, outermost bool) error {
	for _, step := range steps {
		var err error
		switch n := nodeOf(step); {
		case n.Expanded:
			err = x.steps(ctx, step.Steps(), on, ir, outermost && n.Entry.Anchor == "")
		case !n.Anchor:
			err = x.pass(ctx, step, on, ir)
		case isItself(n.Name, on, outermost):
			err = x.steps(ctx, step.Steps(), on, ir, false)
		default:
			err = x.eachInside(ctx, step.Steps(), on.inner(n.Name), ir)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (x *execution) eachInside(ctx context.Context, steps []pipeline.Step, way *nesting, parent any) error {
	for _, child := range way.find(parent) {
		if err := x.steps(ctx, steps, way.child, child, false); err != nil {
			return err
		}
	}
	return nil
}

func (x *execution) pass(ctx context.Context, step pipeline.Step, on *kind, ir any) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	event := Event{Step: step, Operation: on.name, IR: ir, Depth: x.depth}
	for _, h := range x.hooks {
		if err := x.callHook(ctx, h.Before, event); err != nil {
			return err
		}
	}

	n := nodeOf(step)
	inner := &execution{layout: x.layout, hooks: x.hooks, depth: x.depth + 1}
	started := time.Now()
	event.Err = x.implementationOn(on, n.Entry).call(context.WithValue(ctx, executionKey{}, inner), ir, step)
	event.Elapsed = max(time.Since(started)-time.Duration(inner.inHooks.Load()), 0)
	x.inHooks.Add(inner.inHooks.Load())

	var hookErr error
	for _, h := range slices.Backward(x.hooks) {
		if hookErr == nil {
			hookErr = x.callHook(ctx, h.After, event)
		}
	}
	if event.Err != nil {
		return failure(ctx, n, event.Err)
	}
	return hookErr
}

func (x *execution) callHook(ctx context.Context, hook func(context.Context, Event) error, event Event) error {
	if hook == nil {
		return nil
	}
	started := time.Now()
	err := hook(ctx, event)
	x.inHooks.Add(int64(time.Since(started)))
	return err
}

// failure returns the error for a pass that returned err.
func failure(ctx context.Context, n *model.Node, err error) error {
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return err
	}
	var nested *diag.Error
	if errors.As(err, &nested) && slices.ContainsFunc(nested.Diagnostics, isPlacedFailure) {
		return err // it points at the very pass, inside an option of this one
	}
	return &diag.Error{Diagnostics: []diag.Diagnostic{errorAt(n, diag.Diagnostic{
		Code: report.PassFailed, Pass: n.Name, Message: "`" + n.Name + "` failed: " + err.Error(), Cause: report.Cause(err),
	})}}
}

func isPlacedFailure(d diag.Diagnostic) bool { return d.Code == report.PassFailed && d.Start.Line > 0 }

// errorAt makes d an error at the text that n came from, if there is one.
func errorAt(n *model.Node, d diag.Diagnostic) diag.Diagnostic {
	d.Severity = diag.SeverityError
	if n.Origin == nil || n.At == report.Nowhere {
		return d
	}
	d.File = n.Origin.File
	d.Start.Offset = n.At.Start
	d.End.Offset = n.At.End
	located := []diag.Diagnostic{d}
	report.Locate(n.Origin.Text, located)
	return located[0]
}

// nodeOf returns the node behind a step of a pipeline, which always has one.
func nodeOf(step pipeline.Step) *model.Node {
	nodes, _ := model.NodesOf(step)
	return nodes[0]
}
