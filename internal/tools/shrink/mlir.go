// Package shrink makes IR smaller while a failure stays. It knows no dialect: the user's tool
// says what is still valid.
package shrink

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"

	"github.com/pipeopt/pipeopt/internal/syntax/generic"
	"github.com/pipeopt/pipeopt/internal/syntax/outline"
	"github.com/pipeopt/pipeopt/internal/tools/reduce"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// MLIR is a reduce.Shrinker for the tools that are built on mlir-opt.
func MLIR(ctx context.Context, c trial.Case, adopt reduce.Adopt) error {
	explorer, ok := c.Compiler.(trial.Explorer)
	if !ok {
		return errors.New("the tool cannot print the generic form")
	}
	c = c.With(c.Pipeline.First(0))
	var err error
	if c.Input, err = failingPart(ctx, c.Input, adopt); err != nil {
		return err
	}
	outcome, _, err := explorer.Survey(ctx, c)
	if err != nil || !outcome.OK() {
		return cmp.Or(err, cannot("the tool does not read it back"))
	}
	text, err := trial.Read(outcome.IR)
	if err != nil {
		return err
	}
	s := &shrinker{adopt: adopt}
	if s.best, err = generic.Parse(string(text)); err != nil {
		return cannot(err.Error())
	}
	at, err := adopt(ctx, trial.Text(s.best.String()))
	if err != nil {
		return err
	}
	if at < 0 { // a stray pointer, for one, can be harmless after the other parser
		s.adopt = inUsualForm(c, adopt)
	}
	whole := s.best
	if err := s.shrink(ctx); err != nil {
		return err
	}
	if at < 0 && s.best == whole {
		return cannot("the failure does not show in IR that the tool has printed")
	}
	// People read the usual form more easily.
	c.Input = trial.Text(s.best.String())
	if outcome, err = c.Try(ctx); err == nil && outcome.OK() {
		_, err = adopt(ctx, outcome.IR)
	}
	return err
}

// inUsualForm has the tool print each candidate before it is judged.
func inUsualForm(printer trial.Case, adopt reduce.Adopt) reduce.Adopt {
	return func(ctx context.Context, candidates ...trial.IR) (int, error) {
		for i, candidate := range candidates {
			printer.Input = candidate
			printed, err := printer.Try(ctx)
			if err != nil {
				return -1, err
			}
			if printed.OK() {
				if at, err := adopt(ctx, printed.IR); at >= 0 || err != nil {
					return i, err
				}
			}
			printed.Discard()
		}
		return -1, nil
	}
}

func cannot(reason string) error { return &reduce.CannotShrink{Reason: reason} }

// failingPart returns the first part of a file for --split-input-file that fails alone, or else the whole.
func failingPart(ctx context.Context, ir trial.IR, adopt reduce.Adopt) (trial.IR, error) {
	text, err := trial.Read(ir)
	var parts []trial.IR
	for _, part := range outline.Parts(string(text)) {
		parts = append(parts, trial.Text(part))
	}
	if err != nil || len(parts) == 1 {
		return ir, err
	}
	at, err := adopt(ctx, parts...)
	if at < 0 {
		return ir, err
	}
	return parts[at], nil
}

type shrinker struct {
	adopt reduce.Adopt
	best  *generic.Module
}

// shrink makes each kind of edit in turn, until none helps.
func (s *shrinker) shrink(ctx context.Context) error {
	for progress := true; progress; {
		before := s.best
		for depth := 0; len(opsAt(s.best, depth)) > 0; depth++ {
			// Those after the first make way for the removals further in.
			for _, e := range []edit{removal, emptying, withoutResults, unwrapping(0), unwrapping(1), branchAway, entering} {
				if err := s.editAll(ctx, e, func() []*generic.Op { return opsAt(s.best, depth) }); err != nil {
					return err
				}
			}
		}
		for _, e := range []edit{withoutUnusedArguments, withoutAttributes} {
			if err := s.editAll(ctx, e, func() []*generic.Op { return slices.Collect(generic.Walk(s.best.Ops)) }); err != nil {
				return err
			}
		}
		progress = s.best != before
	}
	return nil
}

func opsAt(m *generic.Module, depth int) []*generic.Op {
	ops := m.Ops
	for range depth {
		var inner []*generic.Op
		for _, op := range ops {
			for block := range op.Blocks() {
				inner = append(inner, block.Ops...)
			}
		}
		ops = inner
	}
	return ops
}

// editAll tries an edit on runs of operations: at first on all, then on halves, and at last on
// single ones. It works from the end, where the users of values are.
func (s *shrinker) editAll(ctx context.Context, e edit, among func() []*generic.Op) error {
	suited := func() []*generic.Op {
		d := draftOf(s.best)
		return slices.DeleteFunc(slices.Clone(among()), func(op *generic.Op) bool { return !e.suits(d, op) })
	}
	ops := suited()
	for size := len(ops); size > 0; size = (min(size, len(ops)) + 1) / 2 {
		for end := len(ops); end > 0; {
			var starts []int
			var edited []*generic.Module
			var texts []trial.IR
			for ; end > 0 && len(edited) < runtime.GOMAXPROCS(0); end -= size {
				start := max(end-size, 0)
				m := e.on(s.best, ops[start:end])
				starts, edited, texts = append(starts, start), append(edited, m), append(texts, trial.Text(m.String()))
			}
			at, err := s.adopt(ctx, texts...)
			if err != nil {
				return err
			}
			if at >= 0 {
				s.best = edited[at]
				ops = suited()
				end = min(starts[at], len(ops))
			}
		}
		if size == 1 {
			break
		}
	}
	return nil
}
