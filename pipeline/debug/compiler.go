// Package debug traces and reduces the pipelines of a [run.Runner] inside the process,
// as `pipeopt trace` and `pipeopt reduce` do for a tool.
//
// Both run passes many times, one run after another, each on IR that is freshly read from
// text. A pass that fails or panics is a result, and no error. Go cannot stop a pass that
// hangs, unless the pass heeds its context.
package debug

import (
	"iter"

	"github.com/pipeopt/pipeopt/internal/trial"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/internal/inprocess"
	"github.com/pipeopt/pipeopt/pipeline/run"
)

// Compiler is a runner with the means to read and write its IR. Package tune takes one too.
type Compiler[Root any] struct {
	Runner *run.Runner[Root]
	Read   func(text string) (Root, error)
	Write  func(ir Root) string

	// CountOps, if not nil, returns how many operations of each name the IR has, for a trace.
	CountOps func(ir Root) map[string]int
	// Shrink, if not nil, lets Reduce make the input smaller too. It yields texts that are each
	// a step smaller than the one given, the boldest first. One that Read refuses is passed over.
	Shrink func(input string) iter.Seq[string]
}

func (c Compiler[Root]) open(p *pipeline.Pipeline, input string) (*inprocess.Compiler[Root], trial.Case, error) {
	return inprocess.Open(c.Runner, c.Read, c.Write, c.CountOps, p, input)
}
