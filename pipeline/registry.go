package pipeline

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"sync"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

type (
	tableHandle = model.TableHandle
	nodesHandle = model.NodesHandle
)

// Source is what a registry is made of: a *[Definition], another *[Registry], or
// a catalog. A type of your own becomes one by embedding any of these.
type Source interface{ model.Source }

// Registry is an immutable set of passes and pipelines. Make one with [NewRegistry].
type Registry struct{ tableHandle }

// NewRegistry joins sources. Two definitions may not share a name or an alias.
// Where a catalog shares one with another source, the first of the two wins.
func NewRegistry(sources ...Source) (*Registry, error) {
	l := &layers{}
	declared := model.Declared{}
	for i, source := range sources {
		if model.IsNil(source) {
			return nil, fmt.Errorf("source %d of the registry is nil", i+1)
		}
		tables := []model.Table{model.TableOf(source)}
		if inner, ok := tables[0].(*layers); ok {
			tables = inner.tables
		}
		for _, table := range tables {
			if err := l.add(table, declared); err != nil {
				return nil, err
			}
		}
	}
	l.names = sync.OnceValue(func() []string { return l.gather(model.Table.Names) })
	l.dialects = sync.OnceValue(func() []string { return l.gather(model.Table.Dialects) })
	l.anchors = sync.OnceValue(func() []string { return l.gather(anchorsOf) })
	return &Registry{model.HoldTable(l)}, nil
}

// Parse reads a spec, such as "builtin.module(func.func(cse),canonicalize{top-down=false})".
// The error, if any, is a *[diag.Error] with every problem in the text.
func (reg *Registry) Parse(text string, with ...ParseOption) (*Pipeline, error) {
	r := newResolver(text, model.TableOf(reg), with)
	var nodes []*model.Node
	if in, ok := r.whole(); ok {
		nodes = r.spec(in)
	}
	return r.result(nodes)
}

func (r *resolver) result(nodes []*model.Node) (*Pipeline, error) {
	if err := r.finish(); err != nil {
		return nil, err
	}
	return newPipeline(nodes), nil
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

// layers is the table of a registry: those of its sources, the first on top.
type layers struct {
	tables                   []model.Table
	names, dialects, anchors func() []string
}

// add puts table at the bottom. seen holds the definitions added so far.
func (l *layers) add(table model.Table, seen model.Declared) error {
	definitions, ok := table.(model.Declared)
	if !ok {
		l.tables = append(l.tables, table)
		return nil
	}
	for name, entry := range definitions {
		if other := seen[name]; other != nil && !sameEntry(other, entry) {
			return fmt.Errorf("the name %q is registered twice, by %q and by %q", name, other.Name, entry.Name)
		}
		seen[name] = entry
	}
	// Neighbouring definitions share a table, which keeps look-ups short.
	if len(l.tables) > 0 {
		if last, ok := l.tables[len(l.tables)-1].(model.Declared); ok {
			maps.Copy(last, definitions)
			return nil
		}
	}
	l.tables = append(l.tables, maps.Clone(definitions))
	return nil
}

func (l *layers) gather(from func(model.Table) []string) []string {
	var all []string
	for _, table := range l.tables {
		all = append(all, from(table)...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func anchorsOf(table model.Table) []string {
	var anchors []string
	for _, name := range table.Names() {
		if anchor := table.Lookup(name).Anchor; anchor != "" {
			anchors = append(anchors, anchor)
		}
	}
	return anchors
}

func (l *layers) first(name string) *model.Entry {
	for _, table := range l.tables {
		if entry := table.Lookup(name); entry != nil {
			return entry
		}
	}
	return nil
}

func (l *layers) Lookup(name string) *model.Entry {
	entry := l.first(name)
	// Canonical text drops an alias, so the name behind it must lead here too.
	if entry != nil && entry.Name != name && l.first(entry.Name) != entry {
		return nil
	}
	return entry
}

func (l *layers) Names() []string    { return l.names() }
func (l *layers) Dialects() []string { return l.dialects() }

func (l *layers) ReadOptions(e *model.Entry, in report.Span, list *report.List) []model.Value {
	r := resolver{src: list.Source, list: list, table: l, entry: e}
	lexed := syntax.Lexer{Source: r.src, Report: list}
	if !lexed.Options(in) {
		return e.Defaults
	}
	return r.options(e.Schema, lexed.Tokens, 0)
}

func (l *layers) ReadElement(e *model.Entry, list *report.List) []model.Value {
	r := resolver{src: list.Source, list: list, table: l, entry: e}
	groups, _, ok := r.single(e)
	if !ok {
		return e.Defaults
	}
	return r.options(e.Schema, groups, 0)
}

func (l *layers) ReadValue(f *model.Field, in report.Span, list *report.List) model.Value {
	r := resolver{src: list.Source, list: list, table: l}
	v := r.value(f, in, 0)
	v.Given = v.Present
	return v
}
