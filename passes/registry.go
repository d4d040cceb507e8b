// Package passes joins a catalog and the built-in systems in one registry.
//
// The systems are in the packages below this one. They declare options and build
// lists of passes; none of them transforms IR.
package passes

import (
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/resolve"
	"github.com/pipeopt/pipeopt/passes/glow"
	"github.com/pipeopt/pipeopt/passes/jitrt"
	"github.com/pipeopt/pipeopt/passes/nnpa"
	"github.com/pipeopt/pipeopt/passes/nuphar"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
)

// systemsLanguage is the language that the built-in systems are written in.
const systemsLanguage = model.MLIR

// NewRegistry returns the entries of cat, such as mlir.V22(), and of every built-in
// system. Where both have a name, cat wins. If cat is nil, there are only the systems.
// A catalog of LLVM's opt stands alone, since no system is written in its language.
//
// A catalog means that tool's passes. So beside one, text that names a pass from
// inside a system's pipeline gets a warning, and no hint proposes such a pass.
func NewRegistry(cat *catalog.Catalog) (*pipeline.Registry, error) {
	if cat == nil {
		return pipeline.NewRegistry(jitrt.Registry(), nnpa.Accelerator, nnpa.Borrowed(), glow.Pipeline, glow.IRPipeline, nuphar.Pipeline)
	}
	if resolve.LanguageOf(model.TableOf(cat)).Name() != systemsLanguage {
		return pipeline.NewRegistry(cat)
	}
	return pipeline.NewRegistry(cat,
		pipelinesOf(jitrt.Registry()), pipelinesOf(nnpa.Accelerator), glow.Pipeline, glow.IRPipeline, nuphar.Pipeline,
		inner("jitrt", jitrt.Registry()), inner("nnpa", nnpa.Accelerator), inner("nnpa", nnpa.Borrowed()))
}

// pipelinesOf returns a system's own pipelines, without the passes that they expand to.
func pipelinesOf(system pipeline.Source) pipeline.Source {
	table := model.TableOf(system)
	pipelines := model.Declared{}
	for _, name := range table.Names() {
		entry := table.Lookup(name)
		if !entry.Pipeline {
			continue
		}
		pipelines[name] = entry
		for _, alias := range entry.Aliases {
			pipelines[alias] = entry
		}
	}
	return model.HoldTable(pipelines)
}

func inner(system string, passes pipeline.Source) pipeline.Source {
	return model.HoldTable(model.Inner{Table: model.TableOf(passes), System: system})
}
