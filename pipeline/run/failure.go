package run

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Failure says how a pass failed, panicked or broke the IR. [errors.As] finds it in the
// error of [Runner.Run].
type Failure struct {
	Step  pipeline.Step // the pass or, if no single pass is known, its anchor
	Where string        // the operation, for people, as "func `main`" or "func 2 of 3"
	Err   error         // of the pass or the verifier
	Stack []byte        // of a panic, and otherwise nil

	// Pipeline is as much of the whole pipeline as had run. On a fresh copy of the input,
	// it runs the same passes up to the failure.
	Pipeline *pipeline.Pipeline

	of     *execution
	passes int // the length of Pipeline
}

func (f *Failure) Error() string {
	return fmt.Sprintf("`%s` on %s: %v", f.Step.Name(), f.Where, f.Err)
}

// Unwrap returns f.Err.
func (f *Failure) Unwrap() error { return f.Err }

// panicError is a panic in a driver's code.
type panicError struct {
	value any
	stack []byte
}

func (e *panicError) Error() string { return fmt.Sprint("panic: ", e.value) }

func (e *panicError) Unwrap() error {
	err, _ := e.value.(error)
	return err
}

// catch, if it is deferred, turns a panic into an error.
func catch(err *error) {
	if value := recover(); value != nil {
		*err = &panicError{value, debug.Stack()}
	}
}

func guard(do func() error) (err error) {
	defer catch(&err)
	return do()
}

// fail returns the error for something that happened in a task.
func (x *execution) fail(t *task, at *visit, code report.Code, what string, err error) error {
	failure := &Failure{Step: t.step, Where: at.String(), Err: err, of: x, passes: t.end}
	var panicked *panicError
	if errors.As(err, &panicked) {
		failure.Stack = panicked.stack
	}
	d := diag.Diagnostic{Code: code, Message: what + at.on() + ": " + err.Error(), Cause: failure}
	if t.pass != nil {
		d.Pass = t.node.Name
	}
	return &diag.Error{Diagnostics: []diag.Diagnostic{errorAt(t.node, d)}}
}

// passFailed returns the error for a pass that returned err.
func (x *execution) passFailed(ctx context.Context, t *task, at *visit, err error) error {
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return err
	}
	if d, _ := x.failureIn(err); d != nil && d.Start.Line > 0 {
		x.needs(err, t)
		return err // it points at the very pass, inside an option of this one
	}
	return x.fail(t, at, report.PassFailed, "`"+t.node.Name+"` failed", err)
}

// failureIn returns the failure of this run that err is, with its diagnostic, or nil.
func (x *execution) failureIn(err error) (*diag.Diagnostic, *Failure) {
	if err == nil {
		return nil, nil
	}
	var invalid *diag.Error
	var failure *Failure
	if errors.As(err, &invalid) && errors.As(invalid, &failure) && failure.of == x {
		return &invalid.Diagnostics[0], failure
	}
	return nil, nil
}

// needs notes that a failure, if err is one, takes all the passes of a task to happen again.
func (x *execution) needs(err error, t *task) {
	if _, failure := x.failureIn(err); failure != nil {
		failure.passes = t.end
	}
}

func (x *execution) addReproducer(err error, p *pipeline.Pipeline) {
	d, failure := x.failureIn(err)
	if failure == nil {
		return
	}
	failure.Pipeline = p.Prefix(failure.passes)
	if text, err := failure.Pipeline.Text(); err == nil {
		d.Hint = "to reproduce it, run `" + printable.Line(text) + "`"
	}
}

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
