// Package trace finds out what each pass of a pipeline does to the IR.
//
// What it records after a pass is what a plain run of the pipeline up to that pass
// prints. It can always learn that by making those runs (prefixes.go), which takes
// quadratic time. Where the tool allows, it makes one instrumented run instead
// (onerun.go), and believes it only if it ends as the user's own command does.
package trace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/internal/tools/process"
)

// Config adjusts a trace. The zero value is ready for use.
type Config struct {
	Timeout  time.Duration  // for each start of the tool
	To       []string       // the dialects that the pipeline should end in
	Progress func(Progress) // never called concurrently
}

// Progress says how far a trace has come.
type Progress struct {
	Doing       string // ASCII
	Done, Total int    // both 0 if there is nothing to count
	Pass        string // the pass that is running, if that is known
}

// Report is a trace. Its IR can be read until the job is closed.
type Report struct {
	Command  string
	Input    State
	Passes   []Pass // up to and including the one that failed
	Total    int    // the number of passes in the pipeline
	Failure  *Failure
	Messages string   // what the tool printed to standard error
	Notes    []string // sentences on how far the trace can be trusted
	Lowering *Lowering

	pipeline  job.Pipeline
	extension string
}

// State is the IR between two passes.
type State struct {
	IR  Snapshot
	Ops Counts
}

// Pass is what one pass did, on all the operations that it ran on.
type Pass struct {
	job.Step
	Ran, Changed, Failed bool
	Time                 time.Duration
	Timed                bool  // Time is known
	Before, After        State // the same if it failed
}

// Failure says how the tool failed.
type Failure struct {
	Ending process.Ending
	Pass   *Pass // nil if it failed after the last pass, as in printing
}

// Last returns the state after the last pass that succeeded.
func (r *Report) Last() State {
	if len(r.Passes) == 0 {
		return r.Input
	}
	return r.Passes[len(r.Passes)-1].After
}

// add appends the row of a pass that succeeded.
func (r *Report) add(step job.Step, after State, use usage) {
	before := r.Last()
	changed := !after.IR.equal(before.IR)
	r.Passes = append(r.Passes, Pass{
		Step: step, Ran: use.ran || changed, Changed: changed,
		Time: use.time, Timed: use.timed, Before: before, After: after,
	})
}

// fail ends the report at the next pass.
func (r *Report) fail(ending process.Ending) {
	r.Failure = &Failure{Ending: ending}
	if steps := r.pipeline.Steps(); len(r.Passes) < len(steps) {
		state := r.Last()
		r.Passes = append(r.Passes, Pass{Step: steps[len(r.Passes)], Ran: true, Failed: true, Before: state, After: state})
		r.Failure.Pass = &r.Passes[len(r.Passes)-1]
	}
}

type tracer struct {
	Config
	job  *job.Job
	help *job.Help // nil for opt

	trialTimeout time.Duration // for a run with passes that the user did not choose
}

// ending is how a whole run came out, as far as two runs can be compared.
type ending struct {
	process.Ending
	output uint64 // the hash of the output, if there is one
}

// Run traces the job's pipeline. A pass that fails is no error: see [Report.Failure].
func Run(ctx context.Context, j *job.Job, config Config) (*Report, error) {
	t := &tracer{Config: config, job: j}
	if t.Progress == nil {
		t.Progress = func(Progress) {}
	}
	command := j.CommandLine(job.Run{})
	if err := t.prepare(ctx); err != nil {
		return nil, err
	}
	report, err := t.record(ctx)
	if err != nil {
		return nil, err
	}
	report.Command = command
	if len(t.To) > 0 && report.Failure == nil {
		report.Lowering, err = t.explainLowering(ctx, report)
	}
	return report, err
}

func (t *tracer) prepare(ctx context.Context) error {
	if t.job.IsLLVM() && len(t.To) > 0 {
		return errors.New("--to names dialects, which only MLIR has")
	}
	if t.job.Has("split-input-file") {
		split, err := hasSplitMarker(t.job.Input())
		if err != nil {
			return err
		}
		if split {
			return errors.New("--split-input-file makes several runs of this input, and a trace is of one; put the part to trace in a file of its own")
		}
	}
	// These would get in the way of the trace's own instruments, or hide the IR.
	t.job.Drop(
		"split-input-file", "verify-diagnostics", "dump-pass-pipeline", "emit-bytecode", "emit-bytecode-version",
		"mlir-timing", "mlir-timing-display", "mlir-output-format", "mlir-pass-statistics",
		"mlir-print-ir-before", "mlir-print-ir-before-all", "mlir-print-ir-after", "mlir-print-ir-after-all",
		"mlir-print-ir-after-change", "mlir-print-ir-after-failure", "mlir-print-ir-module-scope",
		"disable-output", "thinlto-bc", "print-pipeline-passes", "time-passes", "time-passes-per-run", "debug-pass-manager",
		"print-before", "print-before-all", "print-after", "print-after-all", "print-changed",
	)
	if t.job.IsLLVM() {
		return nil
	}
	var err error
	t.help, err = t.job.Help(ctx)
	return err
}

// record takes the quickest way that agrees with the user's own command.
func (t *tracer) record(ctx context.Context) (*Report, error) {
	written := t.job.Pipeline
	p, err := t.job.Expand(ctx, written)
	if err != nil {
		return nil, err
	}
	// This comes first, so that the progress names a pass that hangs.
	report, got, err := t.recordInOneRun(ctx, p)
	if err != nil {
		return nil, err
	}
	t.Progress(Progress{Doing: "running the command as it is"})
	want, messages, err := t.runPlain(ctx, nil)
	if err != nil {
		return nil, err
	}

	var notes []string
	if (report == nil || got != want) && p.String() != written.String() {
		expanded, _, err := t.runPlain(ctx, &p)
		if err != nil {
			return nil, err
		}
		if expanded != want {
			notes = append(notes, "The passes that the tool lists for this pipeline give another result than the pipeline itself, "+
				"so a registered pipeline is one row. To trace those passes anyway, take them from `expand`.")
			p = written
			if report, got, err = t.recordInOneRun(ctx, p); err != nil {
				return nil, err
			}
		}
	}
	if report == nil || got != want {
		if report, got, err = t.recordPrefixes(ctx, p); err != nil {
			return nil, err
		}
	}
	if got != want {
		notes = append(notes, fmt.Sprintf("The command itself, which %s, gave another result than the last row. "+
			"It may not do the same each time.", want))
	}
	report.Notes = notes
	report.Messages = messages
	return report, nil
}

func (t *tracer) newReport(p job.Pipeline) *Report {
	return &Report{pipeline: p, Total: len(p.Steps()), extension: t.job.Extension()}
}

// run starts the tool so that it prints text, and says how that came out.
func (t *tracer) run(ctx context.Context, r job.Run) (process.Result, ending, Snapshot, error) {
	r.Output = t.job.NewFile()
	r.Timeout = t.Timeout
	if t.job.IsLLVM() {
		r.Flags = append([]string{"-S"}, r.Flags...)
	}
	result, err := t.job.Run(ctx, r)
	if err != nil || !result.OK() {
		return result, ending{Ending: result.Ending}, Snapshot{}, err
	}
	output, err := newSnapshot(r.Output, false)
	return result, ending{Ending: result.Ending, output: output.hash}, output, err
}

// runPlain runs a pipeline, or else the user's own, with no instruments.
func (t *tracer) runPlain(ctx context.Context, p *job.Pipeline) (end ending, messages string, err error) {
	result, end, output, err := t.run(ctx, job.Run{Pipeline: p})
	output.discard()
	return end, string(result.Stderr), err
}

func hasSplitMarker(path string) (bool, error) {
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	found := false
	err = eachLine(file, func(line string) { found = found || splitMarker().MatchString(line) })
	return found, err
}

var splitMarker = lazy.Regexp(`// -----([^-]|$)`)
