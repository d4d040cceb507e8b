package main

import (
	"errors"

	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
)

// options is all that a user can choose about a compilation. The flags, the
// environment variables, the spec and the key all come from it.
type options struct {
	Vectorize  pipeline.Option[bool]       `opt:"vectorize" help:"Emit vector code"`
	VectorSize pipeline.Option[int64]      `opt:"vector-size" default:"8" min:"2" max:"64" help:"Elements in a vector"`
	TileSizes  pipeline.ListOption[uint32] `opt:"tile-sizes" min:"1" help:"Iterations in a tile of each loop, outermost first"`
	Unroll     pipeline.Option[int64]      `opt:"unroll" default:"1" min:"1" max:"64" help:"Copies of each innermost loop body"`
	Schedule   pipeline.Option[string]     `opt:"schedule,file" help:"File with a transform script to apply first"`
	Threads    pipeline.Option[bool]       `opt:"threads,nokey" default:"true" help:"Let the compiler use several cores"`
}

// Validate holds the rules that tags cannot express.
func (o *options) Validate() error {
	if size := o.VectorSize.Get(); size&(size-1) != 0 {
		return errors.New("vector-size must be a power of two")
	}
	return nil
}

// lower is the driver's own pipeline: from linalg on tensors to the LLVM dialect.
var lower = pipeline.MustDefine(pipeline.Info{Name: "lower", Version: "1", Anchor: "builtin.module"}, addPasses)

func addPasses(b *pipeline.Builder, o *options) {
	if path := o.Schedule.Get(); path != "" {
		load := preload.New()
		load.Paths.Set(path)
		b.Add(preload.With(&load), upstream("transform-interpreter"))
	}

	buffers := bufferize.New()
	buffers.Boundaries.Set(true)
	buffers.Layout.Set("identity-layout-map") // the vectorizer takes no other
	b.Add(bufferize.With(&buffers))

	function := b.Nest("func.func")
	function.Add(upstream("convert-linalg-to-affine-loops"))
	// Vectors come first: in MLIR 22, vectorizing a tile that is no whole number of
	// vectors gives wrong code.
	if o.Vectorize.Get() {
		vectors := vectorize.New()
		vectors.Sizes.Set(o.VectorSize.Get())
		function.Add(vectorize.With(&vectors))
	}
	if sizes := o.TileSizes.Get(); len(sizes) > 0 {
		tiles := tile.New()
		tiles.Sizes.Set(sizes...)
		function.Add(tile.With(&tiles))
	}
	if factor := o.Unroll.Get(); factor > 1 {
		copies := unroll.New()
		copies.Factor.Set(factor)
		function.Add(unroll.With(&copies))
	}

	b.Add(upstream("convert-vector-to-scf"), upstream("lower-affine"), upstream("convert-scf-to-cf"),
		upstream("expand-strided-metadata"), upstream("convert-vector-to-llvm"), upstream("convert-to-llvm"),
		upstream("reconcile-unrealized-casts"))
}

// upstream returns a pass of MLIR with none of its options given.
func upstream(name string) pipeline.Element {
	return pipeline.MustBind[struct{}](mlir.V22(), name)
}

// The passes of MLIR that get options. Each struct declares only those, and is
// checked against the catalog at start-up. `pipeopt catalog gen` writes full ones.
var (
	preload = pipeline.MustBind[struct {
		Paths pipeline.ListOption[string] `opt:"transform-library-paths,optional"`
	}](mlir.V22(), "transform-preload-library")

	bufferize = pipeline.MustBind[struct {
		Boundaries pipeline.Option[bool]   `opt:"bufferize-function-boundaries,optional"`
		Layout     pipeline.Option[string] `opt:"function-boundary-type-conversion,optional"`
	}](mlir.V22(), "one-shot-bufferize")

	tile = pipeline.MustBind[struct {
		Sizes pipeline.ListOption[uint32] `opt:"tile-sizes,optional"`
	}](mlir.V22(), "affine-loop-tile")

	vectorize = pipeline.MustBind[struct {
		Sizes pipeline.ListOption[int64] `opt:"virtual-vector-size,optional"`
	}](mlir.V22(), "affine-super-vectorize")

	unroll = pipeline.MustBind[struct {
		Factor pipeline.Option[int64] `opt:"unroll-factor,optional"`
	}](mlir.V22(), "affine-loop-unroll")
)
