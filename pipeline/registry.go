package pipeline

import (
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/pipeopt/pipeopt/internal/front"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/resolve"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

type (
	grammarHandle = syntax.GrammarHandle[grammar] //nolint:unused // as for the field
	tableHandle   = model.TableHandle
	nodesHandle   = model.NodesHandle
)

// Source is what a registry is made of: a *[Definition], another *[Registry], or
// a catalog. A type of your own becomes one by embedding any of these.
type Source interface{ model.Source }

// Registry is an immutable set of passes and pipelines. Make one with [NewRegistry].
type Registry struct {
	grammarHandle //nolint:unused // syntax.GrammarOf reaches it through an interface
	tableHandle
}

// NewRegistry joins sources. Two definitions may not share a name or an alias.
// Where a catalog shares one with another source, the first of the two wins.
func NewRegistry(sources ...Source) (*Registry, error) {
	if !canWait(sources) {
		return join(sources)
	}
	sources = slices.Clone(sources)
	return &Registry{tableHandle: model.HoldTableLater(sync.OnceValue(func() model.Source {
		registry, _ := join(sources) // their names differ
		return registry
	}))}, nil
}

// canWait reports whether all sources are defined lazily, and have different names. They
// need not be defined, then, until the registry is used.
func canWait(sources []Source) bool {
	var names []string
	for _, source := range sources {
		d, isDefinition := source.(interface{ lazyInfo() (Info, bool) })
		if !isDefinition || model.IsNil(source) {
			return false
		}
		info, isLazy := d.lazyInfo()
		if !isLazy {
			return false
		}
		names = append(append(names, info.Name), info.Aliases...)
	}
	return len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(names)
}

func join(sources []Source) (*Registry, error) {
	tables := make([]model.Table, len(sources))
	for i, source := range sources {
		if model.IsNil(source) {
			return nil, fmt.Errorf("source %d of the registry is nil", i+1)
		}
		tables[i] = model.TableOf(source)
	}
	layers, err := model.NewLayers(tables...)
	if err != nil {
		return nil, err
	}
	return &Registry{tableHandle: model.HoldTable(layers)}, nil
}

// Parse reads a spec, such as "builtin.module(func.func(cse),canonicalize{top-down=false})".
// The error, if any, is a *[diag.Error] with every problem in the text.
func (reg *Registry) Parse(text string, with ...ParseOption) (*Pipeline, error) {
	return pipelineOr(reg.reader(with).Spec(text))
}

// ParseFlags reads mlir-opt's one-flag-per-pass form, as in
// []string{"--affine-loop-tile=tile-size=4", "--cse"}, and nests each pass as the
// tool would, under builtin.module or the [Anchor]. It also takes --pass-pipeline
// or -p alone. Any other argument is an error. With a catalog of LLVM it reads
// opt's -passes, a level such as -O2, or the old flags such as -mem2reg.
//
// Diagnostics point into the arguments joined by spaces.
func (reg *Registry) ParseFlags(args []string, with ...ParseOption) (*Pipeline, error) {
	return pipelineOr(reg.reader(with).Flags(args))
}

func (reg *Registry) reader(with []ParseOption) front.Reader {
	return front.Reader{Grammar: grammar{}, Table: model.TableOf(reg), Config: configOf(with)}
}

func pipelineOr(nodes []*model.Node, err error) (*Pipeline, error) {
	if err != nil {
		return nil, err
	}
	return newPipeline(nodes), nil
}

// finish returns the pipeline of nodes, unless r has found errors.
func finish(r *resolve.Resolver, nodes []*model.Node) (*Pipeline, error) {
	return pipelineOr(r.Conclude(nodes))
}

// Lookup describes the pass or pipeline with that name or alias.
func (reg *Registry) Lookup(name string) (Info, bool) {
	if entry := model.TableOf(reg).Lookup(name); entry != nil {
		return infoOf(entry), true
	}
	return Info{}, false
}

// All yields every pass and pipeline, by name.
func (reg *Registry) All() iter.Seq[Info] {
	return func(yield func(Info) bool) {
		table := model.TableOf(reg)
		for _, name := range table.Names() {
			if entry := table.Lookup(name); entry != nil && entry.Name == name && !yield(infoOf(entry)) {
				return
			}
		}
	}
}
