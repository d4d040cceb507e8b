package main

import (
	"context"

	"github.com/pipeopt/pipeopt/examples/minicc/ir"
	"github.com/pipeopt/pipeopt/examples/minicc/opt"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/run"
)

type inlineOptions struct {
	MaxSize pipeline.Option[int] `opt:"max-size" default:"8" min:"0" help:"Most instructions in a callee"`
}

type pruneOptions struct {
	Keep pipeline.ListOption[string] `opt:"keep" default:"main" help:"Functions that others may call"`
}

type levelOptions struct {
	Level pipeline.Option[int] `opt:"level" default:"2" enum:"0,1,2" help:"How hard to try"`
}

func define[T any](anchor, name, help string) *pipeline.Definition[T] {
	return pipeline.MustDefine[T](pipeline.Info{Name: name, Anchor: anchor, Version: "1", Help: help}, nil)
}

var (
	fold   = define[struct{}]("func", "fold", "Compute constants and apply identities")
	cse    = define[struct{}]("func", "cse", "Reuse earlier results")
	dce    = define[struct{}]("func", "dce", "Remove unused instructions")
	shifts = define[struct{}]("func", "shifts", "Multiply by shifting")
	inline = define[inlineOptions]("module", "inline", "Replace calls of small functions")
	prune  = define[pruneOptions]("module", "prune", "Remove functions that are never called")
	repeat = define[run.FixedPointOptions]("", "repeat", "Run passes until they change nothing")
	levels = pipeline.MustDefine(pipeline.Info{Name: "default", Version: "1", Help: "The usual passes"}, addLevel)
)

func addLevel(b *pipeline.Builder, o *levelOptions) {
	if o.Level.Get() >= 2 {
		b.Add(inline, prune)
	}
	if o.Level.Get() >= 1 {
		b.Nest("func").Add(fold, cse, shifts, dce)
	}
}

var runner = must(run.New[*ir.Module]("module",
	run.Nest("func", (*ir.Module).Funcs), run.ImplicitNesting(), run.Parallel("func"), run.FixedPoint(repeat),
	run.Describe(func(f *ir.Func) string { return f.Name }, nil),
	run.SimpleChanging(fold, opt.Fold), run.SimpleChanging(cse, opt.CSE),
	run.SimpleChanging(dce, opt.DCE), run.SimpleChanging(shifts, opt.Shifts),
	run.Changing(inline, func(_ context.Context, m *ir.Module, o *inlineOptions) (bool, error) {
		return opt.Inline(m, o.MaxSize.Get()) > 0, nil
	}),
	run.Changing(prune, func(_ context.Context, m *ir.Module, o *pruneOptions) (bool, error) {
		return opt.Prune(m, o.Keep.Get())
	}),
))

var registry = must(pipeline.NewRegistry(runner, levels))
