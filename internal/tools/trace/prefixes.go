package trace

import (
	"context"
	"slices"

	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/internal/tools/process"
)

// recordPrefixes runs the pipeline up to each of its passes, one run at a time so
// that they do not disturb each other's times.
func (t *tracer) recordPrefixes(ctx context.Context, p job.Pipeline) (*Report, ending, error) {
	report := t.newReport(p)
	empty := p.First(0)
	result, end, ir, err := t.run(ctx, job.Run{Pipeline: &empty})
	if err != nil {
		return nil, end, err
	}
	if !result.OK() {
		return nil, end, job.Refuse("read the input and run no pass", result)
	}
	if report.Input, err = t.stateOf(ctx, empty, ir); err != nil {
		return nil, end, err
	}

	steps := p.Steps()
	var timers []timer
	for i, step := range steps {
		t.passProgress(steps, i)
		prefix := p.First(i + 1)
		var use usage
		if t.job.IsLLVM() {
			end, ir, use, err = t.runLLVMPrefix(ctx, prefix, step)
		} else {
			var timing timingReader
			_, end, ir, err = t.run(ctx, job.Run{Pipeline: &prefix, Flags: mlirTimingFlags(), Stderr: linesTo(timing.read)})
			use = usageOf(added(timers, timing.timers), t.isPipeline(step))
			timers = timing.timers
		}
		if err != nil {
			return nil, end, err
		}
		if !end.OK() {
			report.fail(end.Ending)
			break
		}

		state := report.Last()
		if ir.equal(state.IR) {
			ir.discard()
		} else if state, err = t.stateOf(ctx, prefix, ir); err != nil {
			return nil, end, err
		}
		report.add(step, state, use)
	}
	return report, end, nil
}

// stateOf counts the operations in ir, which is the output of p.
func (t *tracer) stateOf(ctx context.Context, p job.Pipeline, ir Snapshot) (State, error) {
	if t.job.IsLLVM() {
		ops, err := countOps(ir, true)
		return State{IR: ir, Ops: ops}, err
	}
	ops, result, err := t.countAfter(ctx, job.Run{Pipeline: &p, Timeout: t.Timeout})
	if err == nil && !result.OK() {
		err = job.Refuse("print the IR in generic form", result)
	}
	return State{IR: ir, Ops: ops}, err
}

// asGeneric returns r, set to print all of the IR in the form that needs no dialect.
func (t *tracer) asGeneric(r job.Run) job.Run {
	r.Flags = []string{"--mlir-print-op-generic"}
	r.Output = t.job.NewFile()
	return t.job.AsText(r)
}

// countAfter returns the operations in the output of a run of mlir-opt, if that succeeds.
func (t *tracer) countAfter(ctx context.Context, r job.Run) (Counts, process.Result, error) {
	r = t.asGeneric(r)
	result, err := t.job.Run(ctx, r)
	if err != nil || !result.OK() {
		return nil, result, err
	}
	output := Snapshot{path: r.Output}
	defer output.discard()
	ops, err := countOps(output, false)
	return ops, result, err
}

// runLLVMPrefix runs a pipeline, and measures its last pass.
func (t *tracer) runLLVMPrefix(ctx context.Context, prefix job.Pipeline, last job.Step) (ending, Snapshot, usage, error) {
	marker := job.Node{Name: "require", Groups: []job.Group{{Angled: true, Options: []string{"no-op-" + levelOf(last)}}}}
	lastIndex := len(prefix.Steps()) - 1
	marked := prefix.Replace(func(index int, pass job.Node) []job.Node {
		if index == lastIndex {
			return []job.Node{marker, pass, marker}
		}
		return []job.Node{pass}
	})
	log := newLLVMLog()
	_, end, ir, err := t.run(ctx, job.Run{Pipeline: &marked, Flags: llvmTimingFlags(), Stderr: linesTo(log.read)})
	if err != nil || end.OK() || end.How == process.Hung {
		return end, ir, log.usage, err
	}
	// The markers may be at fault, where the nesting is left to opt.
	_, end, ir, err = t.run(ctx, job.Run{Pipeline: &prefix})
	return end, ir, usage{ran: true}, err
}

// levelOf returns the kind of IR unit that opt gives to a step.
func levelOf(step job.Step) string {
	for _, anchor := range slices.Backward(step.Anchors) {
		switch anchor.Name {
		case "module", "cgscc", "function", "loop":
			return anchor.Name
		case "loop-mssa":
			return "loop"
		}
	}
	return "module"
}
