package debug

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/tools/reduce"
	"github.com/pipeopt/pipeopt/internal/trial"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/internal/inprocess"
)

// Reduced is the smallest pipeline that was seen to fail.
type Reduced struct {
	Pipeline *pipeline.Pipeline // nil if the failure needs no pass
	Input    string             // that it fails on; smaller than the one given if the compiler can shrink
	Failure  string             // a sentence on how it fails

	// Guilty is the last pass without which all went well, with its anchors. It is empty
	// if no pass was shown to be that. A pass that runs others, as a fixed point does, counts as one.
	Guilty string
}

// Reduce removes passes, options and anchors from p while it fails on the input in the same
// way. If wrong is nil, the failure is the error or panic of a pass or of a verifier.
// Otherwise it is that the passes succeed, and wrong is true of their result. It also gets the
// input of that run, which may have been shrunk. An error or a panic of wrong says that it cannot
// tell, as for a program that has lost its entry point. No input is taken that is wrong without passes.
//
// It returns an error if p does not fail, or fails only sometimes. If ctx ends, the best
// result so far comes with its error.
func Reduce[Root any](ctx context.Context, c Compiler[Root], p *pipeline.Pipeline, input string, wrong func(ctx context.Context, input string, result Root) (bool, error)) (*Reduced, error) {
	t, subject, err := c.open(p, input)
	if err != nil {
		return nil, err
	}
	config := reduce.Config{Noun: "the pipeline", Workers: 1, Simplify: func(p passtree.Pipeline) []passtree.Pipeline { return withoutOneHeldPass(t, p) }} // a driver's passes may share state
	if wrong != nil {
		config.Test = func(ctx context.Context, input, output trial.IR) (trial.Outcome, error) {
			isWrong := false
			err := guard(func() error {
				text, _ := trial.Read(input) // it is in memory
				result, err := t.Read(output)
				if err == nil {
					isWrong, err = wrong(ctx, string(text), result)
				}
				return err
			})
			switch {
			case err != nil:
				return trial.Outcome{Ending: trial.Abstained, Messages: err.Error()}, ctx.Err()
			case isWrong:
				return trial.Outcome{Ending: trial.Ending{How: trial.Failed, Words: "found the result wrong"}}, nil
			}
			return trial.Outcome{Ending: trial.Success}, nil
		}
	}
	result, err := reduce.Reduce(ctx, subject, config)
	var none *reduce.NoFailure
	if errors.As(err, &none) && none.Messages != "" {
		err = fmt.Errorf("%w: %s", err, trial.Shorten(none.Messages))
	}
	if result == nil {
		return nil, err
	}
	reduced := &Reduced{Failure: result.Failure, Input: input}
	if err == nil && c.Shrink != nil {
		var small reduce.Small
		small, err = result.ShrinkIR(ctx, reduce.Small{Pipeline: result.Pipeline, Input: subject.Input}, c.shrink, func(int) {})
		text, _ := trial.Read(small.Input) // it is in memory
		if reduced.Input = string(text); err == nil {
			subject.Pipeline, subject.Input = small.Pipeline, small.Input
			if result, err = reduce.Reduce(ctx, subject, config); result == nil { // which confirms it, and finds the guilty pass anew
				return nil, err
			}
		} else {
			result.Pipeline, result.Guilty = small.Pipeline, -1
		}
	}
	var parseErr error
	reduced.Pipeline, parseErr = t.Parse(result.Pipeline)
	if passes := slices.Collect(reduced.Pipeline.Passes()); 0 <= result.Guilty && result.Guilty < len(passes) {
		anchors := passes[result.Guilty].Anchors()
		text, _ := passes[result.Guilty].Text() // it was parsed from text
		reduced.Guilty = strings.Join(append(anchors, text), "(") + strings.Repeat(")", len(anchors))
	}
	return reduced, cmp.Or(err, parseErr)
}

// guard turns a panic into an error. The caller of Reduce could not recover it, as trials have goroutines of their own.
func guard(do func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v", value)
		}
	}()
	return do()
}

// withoutOneHeldPass returns each pipeline that lacks one of the passes in p's options.
func withoutOneHeldPass[Root any](t *inprocess.Compiler[Root], p passtree.Pipeline) (smaller []passtree.Pipeline) {
	whole, err := t.Parse(p)
	for unwanted, passes := 0, 1; err == nil && unwanted < passes; unwanted++ {
		passes = 0
		edited, err := whole.Rewrite(func(step pipeline.Step) []pipeline.Element {
			if step.Kind() != pipeline.KindAnchor {
				if passes++; passes-1 == unwanted {
					return nil
				}
			}
			return []pipeline.Element{step}
		})
		if err != nil {
			continue
		}
		if tree, err := t.TreeOf(edited); err == nil && len(tree.Steps()) == len(p.Steps()) {
			smaller = append(smaller, tree)
		}
	}
	return smaller
}

// shrink is a reduce.Shrinker on the driver's own function.
func (c Compiler[Root]) shrink(ctx context.Context, subject trial.Case, adopt reduce.Adopt) error {
	text, err := trial.Read(subject.Input)
	seen := map[string]bool{string(text): true} // so that a step which is none cannot go on for ever
	for best, progress := string(text), true; progress && err == nil; {
		progress = false
		for smaller := range c.Shrink(best) {
			if seen[smaller] {
				continue
			}
			seen[smaller] = true
			var at int
			if at, err = adopt(ctx, trial.Text(smaller)); err != nil || at >= 0 {
				best, progress = smaller, true
				break
			}
		}
	}
	return err
}
