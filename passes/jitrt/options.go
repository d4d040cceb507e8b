// Package jitrt declares the JitRt pipelines of TensorFlow as of mid 2022. It
// builds lists of passes; it transforms no IR.
//
// # Differences from upstream
//
//   - Upstream's hash of the options covers only vectorize, so its cache can return code of another
//     vector size. Here all nine options are in the hash and the key.
//   - The two rules of [Options.Validate] are assertions inside a pass upstream. Here they are
//     errors when the options are read.
//   - Upstream takes any integer as a size. Here vector-size and the 1-D size are at least 1, and
//     the 2-D sizes at least 0.
//   - The names tf-jitrt-add-producer-version and tf-jitrt-specialization-pipeline are ours, since
//     upstream gives these none.
//   - The variable TF_JITRT_FLAGS, from which one entry point takes vectorize, is not read.
package jitrt

import (
	"github.com/pipeopt/pipeopt/passes/internal/declare"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Options are the options of [Pipeline]. All of them enter its key.
type Options struct {
	OneShotBufferize     pipeline.Option[bool]      `opt:"one-shot-bufferize" group:"bufferization" help:"Bufferize in one pass, as vectorize always does"`
	Vectorize            pipeline.Option[bool]      `opt:"vectorize" group:"vectorization" help:"Tile loops and emit vector code"`
	Peel                 pipeline.Option[bool]      `opt:"peel" default:"true" group:"vectorization" help:"Give a loop's incomplete last tile a loop of its own"`
	FuseFill             pipeline.Option[bool]      `opt:"fuse-fill" default:"true" group:"vectorization" help:"Initialise a reduction's output inside its tiled loop"`
	VectorSize           pipeline.Option[int64]     `opt:"vector-size" default:"8" min:"1" group:"vectorization" help:"Lanes in a vector, and the tile width of elementwise ops and fills"`
	Reduction1DTileSize  pipeline.Option[int64]     `opt:"reduction-1d-tile-size" default:"32" min:"1" group:"vectorization" help:"Tile length of a 1-D reduction; a multiple of vector-size"`
	Reduction2DTileSizes pipeline.ListOption[int64] `opt:"reduction-2d-tile-sizes,optional" min:"0" group:"vectorization" help:"The two tile sizes of a 2-D reduction; 4,4 is used when unset"`
	LegalizeI1Tensors    pipeline.Option[bool]      `opt:"legalize-i1-tensors" group:"legalization" help:"Store the elements of boolean tensors as bytes"`
	CodegenTranspose     pipeline.Option[bool]      `opt:"codegen-transpose" group:"vectorization" help:"Tile and lower transposes by rules of their own"`
}

// Validate applies the rules of the reduction pass, which runs only with Vectorize.
func (o *Options) Validate() error {
	if !o.Vectorize.Get() {
		return nil
	}
	return checkReduction("vector-size", o.VectorSize, o.Reduction1DTileSize, o.Reduction2DTileSizes)
}

func checkReduction(lanesName string, lanes, tile1D pipeline.Option[int64], tiles2D pipeline.ListOption[int64]) error {
	var problems []diag.Diagnostic
	if n, tile := lanes.Get(), tile1D.Get(); n > 0 && tile%n != 0 {
		problem := declare.Invalid("reduction-1d-tile-size", "change either, so that a tile holds whole vectors",
			"`reduction-1d-tile-size` (%d) must be a multiple of `%s` (%d)", tile, lanesName, n)
		problem.Related = lanesName
		problems = append(problems, problem)
	}
	if tiles2D.Len() != 2 { // Lookup copies the list, and every Hash comes this way
		if sizes, given := tiles2D.Lookup(); given {
			problems = append(problems, declare.Invalid("reduction-2d-tile-sizes", "write it like `reduction-2d-tile-sizes=4,4`",
				"`reduction-2d-tile-sizes` takes exactly two sizes, not %d", len(sizes)))
		}
	}
	return declare.Error(problems)
}
