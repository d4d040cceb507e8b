package trace

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/pipeopt/pipeopt/internal/tools/job"
)

// barrier is the pass that stands between any two of the user's. It counts the
// operations, makes the tool finish a pass on every function before it starts the
// next, and is the only pass after which the IR is printed. Printing the module after
// each function instead would take quadratic time.
const barrier = "print-op-stats"

func (t *tracer) hasBarrier() bool {
	if t.help == nil {
		return false
	}
	_, listed := t.help.Find(barrier)
	return listed
}

func (t *tracer) isPipeline(step job.Step) bool {
	listed, _ := t.help.Find(step.Pass.Name)
	return listed.Pipeline
}

// withBarriers returns nodes with a barrier before, between and after them.
func withBarriers(nodes []job.Node) []job.Node {
	all := []job.Node{{Name: barrier}}
	for _, n := range nodes {
		all = append(all, n, job.Node{Name: barrier})
	}
	return all
}

func instrumented(p job.Pipeline, steps []job.Step) *job.Pipeline {
	nodes := make([]job.Node, len(steps))
	for i, step := range steps {
		nodes[i] = step.Node()
	}
	p = p.With(withBarriers(nodes)...)
	return &p
}

// recordInOneRun returns no report if this way does not work for the tool or pipeline.
func (t *tracer) recordInOneRun(ctx context.Context, p job.Pipeline) (*Report, ending, error) {
	// The tool prints to standard error with no buffer, which is far too slow for IR.
	if !t.hasBarrier() || !t.help.HasFlag("mlir-print-ir-tree-dir") || strings.Contains(p.String(), barrier) {
		return nil, ending{}, nil
	}
	steps := p.Steps()
	dir := t.job.NewFile() + ".d"
	var stats statsReader
	var timing timingReader
	stderr := linesTo(func(line string) {
		timing.read(line)
		if stats.read(line) && len(stats.tables) <= len(steps) {
			t.passProgress(steps, len(stats.tables)-1)
		}
	})
	flags := append(mlirTimingFlags(), "--mlir-print-ir-after="+barrier, "--mlir-print-ir-tree-dir="+dir)
	t.Progress(Progress{Doing: "reading the input"})
	_, end, output, err := t.run(ctx, job.Run{Pipeline: instrumented(p, steps), Flags: flags, Stderr: stderr})
	if err != nil {
		return nil, end, err
	}
	output.discard()

	states, err := statesIn(dir, stats.tables)
	done := len(states) - 1
	if err != nil || done < 0 || done > len(steps) || end.OK() && done < len(steps) {
		return nil, end, err
	}
	if len(timing.timers) == 0 { // a crash takes the timing report with it
		run := job.Run{Pipeline: instrumented(p, steps[:done]), Flags: mlirTimingFlags(), Stderr: linesTo(timing.read), Timeout: t.Timeout}
		if _, err := t.job.Run(ctx, run); err != nil {
			return nil, end, err
		}
	}
	timers := between(timing.timers)
	if len(timers) < done {
		return nil, end, nil
	}

	report := t.newReport(p)
	report.Input = states[0]
	for i, step := range steps[:done] {
		report.add(step, states[i+1], usageOf(timers[i], t.isPipeline(step)))
	}
	if !end.OK() {
		report.fail(end.Ending)
	}
	return report, end, nil
}

func (t *tracer) passProgress(steps []job.Step, index int) {
	t.Progress(Progress{Doing: "pass", Done: index + 1, Total: len(steps), Pass: steps[index].Pass.Name})
}

// statesIn pairs the tables of operations with the IR that the tool has written under
// dir, in a folder that it names after the module.
func statesIn(dir string, tables []Counts) ([]State, error) {
	folders, _ := os.ReadDir(dir) // it is missing if no barrier was reached
	var states []State
	for i, ops := range tables {
		found := ""
		for _, folder := range folders {
			path := filepath.Join(dir, folder.Name(), fmt.Sprintf("%d_%s.mlir", i, barrier))
			if info, err := os.Stat(path); err == nil && info.Size() > 0 {
				found = path
			}
		}
		if found == "" {
			break
		}
		ir, err := newSnapshot(found, true)
		if err != nil {
			return nil, err
		}
		states = append(states, State{IR: ir, Ops: ops})
	}
	return states, nil
}
