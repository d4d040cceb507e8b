// Package debug traces and reduces the pipelines of a [run.Runner] inside the process,
// as `pipeopt trace` and `pipeopt reduce` do for a tool.
//
// Both run passes many times, one run after another, each on IR that is freshly read from
// text. A pass that fails or panics is a result, and no error. Go cannot stop a pass that
// hangs, unless the pass heeds its context.
package debug

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/pipeline/diag"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/trial"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/run"
)

// Compiler is a runner with the means to read and write its IR.
type Compiler[Root any] struct {
	Runner *run.Runner[Root]
	Read   func(text string) (Root, error)
	Write  func(ir Root) string

	// Count, if not nil, returns how many operations of each name the IR has, for a trace.
	Count func(ir Root) map[string]int
	// Shrink, if not nil, lets Reduce make the input smaller too. It yields texts that are each
	// a step smaller than the one given, the boldest first. One that Read refuses is passed over.
	Shrink func(input string) iter.Seq[string]
}

// inProcess makes trials with a compiler.
type inProcess[Root any] struct {
	Compiler[Root]
	registry *pipeline.Registry
}

// open returns the trial of p on the input.
func (c Compiler[Root]) open(p *pipeline.Pipeline, input string) (*inProcess[Root], trial.Case, error) {
	if c.Runner == nil || c.Read == nil || c.Write == nil {
		return nil, trial.Case{}, errors.New("the compiler needs a Runner, Read and Write")
	}
	if _, err := c.Read(input); err != nil {
		return nil, trial.Case{}, fmt.Errorf("the input cannot be read: %w", err)
	}
	registry, err := pipeline.NewRegistry(c.Runner)
	if err != nil {
		return nil, trial.Case{}, err
	}
	t := &inProcess[Root]{c, registry}
	tree, err := t.treeOf(p.Expand())
	return t, trial.Case{Compiler: t, Pipeline: tree, Input: trial.Text(input)}, err
}

// treeOf returns a pipeline as trials take it.
func (t *inProcess[Root]) treeOf(p *pipeline.Pipeline) (passtree.Pipeline, error) {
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

func (t *inProcess[Root]) parse(p passtree.Pipeline) (*pipeline.Pipeline, error) {
	if len(p.Nodes) == 0 {
		return nil, nil
	}
	return t.registry.Parse(p.String())
}

func (t *inProcess[Root]) read(in trial.IR) (ir Root, err error) {
	text, err := trial.Read(in)
	if err != nil {
		return ir, err
	}
	return t.Read(string(text))
}

// Try implements trial.Compiler.
func (t *inProcess[Root]) Try(ctx context.Context, p passtree.Pipeline, in trial.IR) (trial.Outcome, error) {
	ir, err := t.read(in)
	if err != nil {
		return trial.Outcome{Ending: refused, Messages: err.Error()}, nil //nolint:nilerr // it is the outcome of a trial
	}
	outcome, _, err := t.runOn(ctx, p, ir)
	return outcome, err
}

var (
	succeeded = trial.Ending{How: trial.Succeeded, Words: "succeeded"}
	failed    = trial.Ending{How: trial.Failed, Words: "returned an error"}
	brokeIR   = trial.Ending{How: trial.Failed, Words: "left IR that its verifier refuses"}
	panicked  = trial.Ending{How: trial.Crashed, Words: "panicked"}
	refused   = trial.Ending{How: trial.Failed, Words: "did not take its input"}
)

// runOn runs passes on IR in memory, and measures them.
func (t *inProcess[Root]) runOn(ctx context.Context, p passtree.Pipeline, ir Root) (trial.Outcome, trial.Usage, error) {
	var usage trial.Usage
	measure := func(_ context.Context, e run.Event) error {
		usage = trial.Usage{Ran: true, Timed: true, Time: usage.Time + e.Own}
		return nil
	}
	started := time.Now()
	passes, err := t.parse(p)
	if err == nil {
		err = t.Runner.Run(ctx, passes, ir, run.Hooks{After: measure, EveryPass: true})
	}
	outcome := trial.Outcome{Ending: succeeded, Elapsed: time.Since(started)}
	var failure *run.Failure
	switch {
	case ctx.Err() != nil:
		return trial.Outcome{}, usage, ctx.Err()
	case err == nil:
		outcome.IR = trial.Text(t.Write(ir))
	case errors.As(err, &failure):
		// The operation stands apart, as its position may change while the failure is the same.
		outcome.Ending = failed
		if invalid := (*diag.Error)(nil); errors.As(err, &invalid) && invalid.Diagnostics[0].Code == report.BrokenIR {
			outcome.Ending = brokeIR
		}
		outcome.Messages = fmt.Sprintf("error: %s: %v\non %s\n%s", failure.Step.Name(), failure.Err, failure.Operation, failure.Stack)
		if failure.Stack != nil {
			outcome.Ending = panicked
		}
	default:
		outcome.Ending = refused
		outcome.Messages = err.Error()
	}
	return outcome, usage, nil
}
