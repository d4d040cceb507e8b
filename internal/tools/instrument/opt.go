package instrument

import (
	"context"

	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// opt is LLVM's opt.
type opt struct{ plain }

var _ interface {
	trial.Counter
	trial.Timer
	trial.Recorder
} = opt{}

// unprinted holds the flags that stand for what a level sets in its passes, and opt leaves out
// when it prints them.
var unprinted = map[string][]string{
	"default<O3>": {"-inlinedefault-threshold=250", "-locally-hot-callsite-threshold=525", "-unroll-threshold-default=300"},
	"default<Os>": {"-inlinedefault-threshold=50"},
	"default<Oz>": {"-inlinedefault-threshold=5"},
}

// Count implements trial.Counter.
func (opt) Count(_ context.Context, _ trial.Case, out trial.IR) (trial.Counts, error) {
	return countOps(out, instructionOf)
}

// TimeLast implements trial.Timer.
func (t opt) TimeLast(ctx context.Context, c trial.Case) (trial.Outcome, trial.Usage, error) {
	steps := c.Pipeline.Steps()
	last := len(steps) - 1
	marker := mark(false, levelOf(steps[last]))
	marked := c.Pipeline.Replace(func(index int, pass passtree.Node) []passtree.Node {
		if index == last {
			return []passtree.Node{marker, pass, marker}
		}
		return []passtree.Node{pass}
	})
	log := newLLVMLog()
	run := runOf(c.With(marked))
	run.Flags = llvmTimingFlags()
	run.Stderr = linesTo(log.read)
	outcome, err := t.run(ctx, run)
	if err != nil || outcome.OK() || outcome.Ending.How == trial.Hung {
		return outcome, log.Usage, err
	}
	// The markers may be at fault, where the nesting is left to opt.
	outcome, err = t.run(ctx, runOf(c))
	return outcome, trial.Usage{Ran: true}, err
}

// levelOf returns the kind of IR unit that opt gives to a step.
func levelOf(step passtree.Step) string {
	level := "module"
	for _, anchor := range step.Anchors {
		level = levelInside(anchor, level)
	}
	return level
}
