package instrument

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// barrier is the pass that stands between any two of the user's. It counts the
// operations, makes the tool finish a pass on every function before it starts the
// next, and is the only pass after which the IR is printed. Printing the module after
// each function instead would take quadratic time.
const barrier = "print-op-stats"

func (t *mlirOpt) hasBarrier() bool {
	_, listed := t.help.Find(barrier)
	return listed
}

// withBarriers returns nodes with a barrier before, between and after them.
func withBarriers(nodes []passtree.Node) []passtree.Node {
	all := []passtree.Node{{Name: barrier}}
	for _, n := range nodes {
		all = append(all, n, passtree.Node{Name: barrier})
	}
	return all
}

func instrumented(c trial.Case, steps []passtree.Step) trial.Case {
	nodes := make([]passtree.Node, len(steps))
	for i, step := range steps {
		nodes[i] = step.Node()
	}
	return c.With(c.Pipeline.With(withBarriers(nodes)...))
}

// Record implements trial.Recorder.
func (t *mlirOpt) Record(ctx context.Context, c trial.Case, starts func(index int)) ([]trial.Stage, trial.Outcome, error) {
	// The tool prints to standard error with no buffer, which is far too slow for IR.
	if !t.hasBarrier() || !t.help.HasFlag("mlir-print-ir-tree-dir") || strings.Contains(c.Pipeline.String(), barrier) {
		return nil, trial.Outcome{}, nil
	}
	steps := c.Pipeline.Steps()
	dir := t.job.NewFile() + ".d"
	var stats statsReader
	var timing timingReader
	run := runOf(instrumented(c, steps))
	run.Flags = append(mlirTimingFlags(), "--mlir-print-ir-after="+barrier, "--mlir-print-ir-tree-dir="+dir)
	run.Stderr = linesTo(func(line string) {
		timing.read(line)
		if stats.read(line) && len(stats.tables) <= len(steps) {
			starts(len(stats.tables) - 1)
		}
	})
	outcome, err := t.run(ctx, run)
	stages := stagesIn(dir, stats.tables)
	done := len(stages) - 1
	if err != nil || done < 0 || done > len(steps) || outcome.OK() && done < len(steps) {
		return nil, outcome, err
	}
	if len(timing.timers) == 0 { // a crash takes the timing report with it
		if _, timing.timers, err = t.timed(ctx, instrumented(c, steps[:done])); err != nil {
			return nil, outcome, err
		}
	}
	timers := between(timing.timers)
	if len(timers) < done {
		return nil, outcome, nil
	}
	for i, step := range steps[:done] {
		stages[i+1].Usage = usageOf(timers[i], t.isPipeline(step))
	}
	return stages, outcome, nil
}

// stagesIn pairs the tables of operations with the IR that the tool has written under
// dir, in a folder that it names after the module.
func stagesIn(dir string, tables []trial.Counts) []trial.Stage {
	folders, _ := os.ReadDir(dir) // it is missing if no barrier was reached
	var stages []trial.Stage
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
		stages = append(stages, trial.Stage{IR: dumpedIR(found), Ops: ops})
	}
	return stages
}

// dumpedIR is the path of a file from --mlir-print-ir-after.
type dumpedIR string

// Open returns the IR as the tool would have written it to its output.
func (path dumpedIR) Open() (io.ReadCloser, error) {
	file, err := os.Open(string(path))
	if err != nil {
		return nil, err
	}
	text, err := withoutFrame(file)
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	return struct {
		io.Reader
		io.Closer
	}{text, file}, nil
}

// withoutFrame drops a dump's heading, and ends it in one empty line as output ends.
func withoutFrame(dump *os.File) (io.Reader, error) {
	size, err := dump.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	tail := make([]byte, min(size, 8))
	if _, err := dump.ReadAt(tail, size-int64(len(tail))); err != nil {
		return nil, err
	}
	newlines := len(tail) - len(bytes.TrimRight(tail, "\n"))
	text := bufio.NewReader(io.NewSectionReader(dump, 0, size-int64(newlines)))
	_, err = text.ReadString('\n')
	return io.MultiReader(text, strings.NewReader("\n\n")), err
}
