// Package passes joins a catalog and the built-in systems in one registry.
//
// The systems are in the packages below this one. They declare options and build
// lists of passes; none of them transforms IR.
package passes

import (
	"github.com/pipeopt/pipeopt/passes/glow"
	"github.com/pipeopt/pipeopt/passes/jitrt"
	"github.com/pipeopt/pipeopt/passes/nnpa"
	"github.com/pipeopt/pipeopt/passes/nuphar"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
)

// NewRegistry returns the entries of cat, such as mlir.V22(), and of every built-in
// system. Where both have a name, cat wins. If cat is nil, there are only the systems.
func NewRegistry(cat *catalog.Catalog) (*pipeline.Registry, error) {
	var sources []pipeline.Source
	if cat != nil {
		sources = append(sources, cat)
	}
	return pipeline.NewRegistry(append(sources,
		jitrt.Registry(), nnpa.Accelerator, nnpa.Borrowed(), glow.Pipeline, glow.IRPipeline, nuphar.Pipeline)...)
}
