// Package inprocess makes trials with a driver's own runner.
package inprocess

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/trial"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
	"github.com/pipeopt/pipeopt/pipeline/run"
)

// Compiler is a trial.Compiler, a trial.Recorder and a trial.Counter.
type Compiler[Root any] struct {
	runner   *run.Runner[Root]
	read     func(string) (Root, error)
	write    func(Root) string
	count    func(Root) map[string]int // may be nil
	registry *pipeline.Registry
}

// Open returns a compiler, and the trial of p on the input.
func Open[Root any](runner *run.Runner[Root], read func(string) (Root, error), write func(Root) string, count func(Root) map[string]int,
	p *pipeline.Pipeline, input string) (*Compiler[Root], trial.Case, error) {
	if runner == nil || read == nil || write == nil {
		return nil, trial.Case{}, errors.New("the compiler needs a Runner, Read and Write")
	}
	if _, err := read(input); err != nil {
		return nil, trial.Case{}, fmt.Errorf("the input cannot be read: %w", err)
	}
	registry, err := pipeline.NewRegistry(runner)
	if err != nil {
		return nil, trial.Case{}, err
	}
	t := &Compiler[Root]{runner, read, write, count, registry}
	tree, err := t.TreeOf(p.Expand())
	return t, trial.Case{Compiler: t, Pipeline: tree, Input: trial.Text(input)}, err
}

// TreeOf returns a pipeline as trials take it.
func (t *Compiler[Root]) TreeOf(p *pipeline.Pipeline) (passtree.Pipeline, error) {
	if len(p.Steps()) == 0 {
		return passtree.Pipeline{}, nil
	}
	text, err := p.Text()
	if err == nil {
		_, err = t.registry.Parse(text) // or each trial would fail, and a pass be blamed
	}
	if err != nil {
		return passtree.Pipeline{}, err
	}
	nodes, err := passtree.Parse(syntax.GrammarOf(pipeline.Registry{}), text)
	if len(nodes) == 1 && nodes[0].Anchor && nodes[0].Name == model.LayoutOf(model.TableOf(t.registry)).Root() {
		return passtree.Pipeline{Root: nodes[0].Name, Nodes: nodes[0].Children}, err
	}
	return passtree.Pipeline{Nodes: nodes}, err
}

// Parse is the inverse of TreeOf. No passes give nil.
func (t *Compiler[Root]) Parse(p passtree.Pipeline) (*pipeline.Pipeline, error) {
	if len(p.Nodes) == 0 {
		return nil, nil
	}
	return t.registry.Parse(p.String())
}

// Read returns the IR in the driver's own form.
func (t *Compiler[Root]) Read(in trial.IR) (ir Root, err error) {
	text, err := trial.Read(in)
	if err != nil {
		return ir, err
	}
	return t.read(string(text))
}

// Try implements trial.Compiler.
func (t *Compiler[Root]) Try(ctx context.Context, p passtree.Pipeline, in trial.IR) (trial.Outcome, error) {
	ir, err := t.Read(in)
	if err != nil {
		return trial.Outcome{Ending: refused, Messages: err.Error()}, nil //nolint:nilerr // it is the outcome of a trial
	}
	outcome, _, err := t.runOn(ctx, p, ir)
	return outcome, err
}

const who = "the compiler"

var (
	failed   = trial.Ending{How: trial.Failed, Who: who, Words: "returned an error"}
	brokeIR  = trial.Ending{How: trial.Failed, Who: who, Words: "left IR that its verifier refuses"}
	panicked = trial.Ending{How: trial.Crashed, Who: who, Words: "panicked"}
	refused  = trial.Ending{How: trial.Failed, Who: who, Words: "did not take its input"}
)

// runOn runs passes on IR in memory, and measures them.
func (t *Compiler[Root]) runOn(ctx context.Context, p passtree.Pipeline, ir Root) (trial.Outcome, trial.Usage, error) {
	var usage trial.Usage
	measure := func(_ context.Context, e run.Event) error {
		usage = trial.Usage{Ran: true, Timed: true, Time: usage.Time + e.SelfTime}
		return nil
	}
	started := time.Now()
	passes, err := t.Parse(p)
	if err == nil {
		err = t.runner.Run(ctx, passes, ir, run.Hooks{After: measure, NoIncremental: true})
	}
	outcome := trial.Outcome{Ending: trial.Success, Elapsed: time.Since(started)}
	var failure *run.Failure
	switch {
	case ctx.Err() != nil:
		return trial.Outcome{}, usage, ctx.Err()
	case err == nil:
		outcome.IR = trial.Text(t.write(ir))
	case errors.As(err, &failure):
		// The operation stands apart, as its position may change while the failure is the same.
		outcome.Ending = failed
		if invalid := (*diag.Error)(nil); errors.As(err, &invalid) && invalid.Diagnostics[0].Code == report.BrokenIR {
			outcome.Ending = brokeIR
		}
		outcome.Messages = fmt.Sprintf("error: %s: %v\non %s\n%s", failure.Step.Name(), failure.Err, failure.Where, failure.Stack)
		if failure.Stack != nil {
			outcome.Ending = panicked
		}
	default:
		outcome.Ending = refused
		outcome.Messages = err.Error()
		if trial.Complaints(outcome.Messages) == nil {
			outcome.Messages = "error: " + outcome.Messages
		}
	}
	return outcome, usage, nil
}

// Record implements trial.Recorder.
func (t *Compiler[Root]) Record(ctx context.Context, c trial.Case, starts func(index int)) ([]trial.Stage, trial.Outcome, error) {
	ir, err := t.Read(c.Input)
	if err != nil {
		return nil, trial.Outcome{}, err
	}
	outcome, _, err := t.runOn(ctx, c.Pipeline.First(0), ir)
	if err != nil || !outcome.OK() {
		return nil, outcome, err
	}
	stages := []trial.Stage{{IR: outcome.IR, Ops: t.countIn(ir)}}
	for i, step := range c.Pipeline.Steps() {
		starts(i)
		var usage trial.Usage
		if outcome, usage, err = t.runOn(ctx, c.Pipeline.With(step.Node()), ir); err != nil || !outcome.OK() {
			break
		}
		stages = append(stages, trial.Stage{IR: outcome.IR, Ops: t.countIn(ir), Usage: usage})
	}
	return stages, outcome, err
}

// Count implements trial.Counter.
func (t *Compiler[Root]) Count(_ context.Context, _ trial.Case, out trial.IR) (trial.Counts, error) {
	if t.count == nil {
		return nil, nil
	}
	ir, err := t.Read(out)
	if err != nil {
		return nil, err
	}
	return t.countIn(ir), nil
}

func (t *Compiler[Root]) countIn(ir Root) trial.Counts {
	if t.count == nil {
		return nil
	}
	return t.count(ir)
}
