// Package layered reads the options of one pass or pipeline from layered sources.
// It works on the model, so it serves Go declarations and catalogs alike; package
// pipeline/config is its typed face.
package layered

import (
	"cmp"
	"slices"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/resolve"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Layer is the rank of a source. A higher one overrides a lower one.
type Layer uint8

// The layers, from the lowest.
const (
	LayerDefault Layer = iota
	LayerConfig
	LayerEnv
	LayerSettings
	LayerFlag
	LayerRequest
)

func (l Layer) String() string {
	return [...]string{"default", "config", "env", "settings", "flag", "request"}[l]
}

// Origin says where a value came from.
type Origin struct {
	Layer Layer
	Place string // empty for a default
}

// Source is a place that values come from.
type Source interface{ self() source }

type source struct {
	layer  Layer
	read   func(*loader)
	passes model.Table
}

func (s source) self() source { return s }

// Using gives the passes that an option's pipeline may name.
func Using(passes model.Table) Source {
	return source{passes: passes, read: func(*loader) {}}
}

// Failing returns a source that makes a load fail.
func Failing(err error) Source { return source{read: func(l *loader) { l.failure = err }} }

// Result is what Load found. After an error only Warnings is set.
type Result struct {
	Nodes    []*model.Node // one step, the entry with its values
	Values   []model.Value // by Field.Index, as is Origins
	Origins  []Origin
	Warnings []diag.Diagnostic
	Args     []string // the words among flags that are no flags
}

// Load lays sources over base, which are values of entry: layer by layer, and
// within a layer in the order given.
func Load(grammar syntax.Grammar, entry *model.Entry, base []model.Value, sources []Source) (Result, error) {
	l, err := readAll(grammar, entry, base, sources)
	if err != nil {
		return Result{}, err
	}
	l.judge()
	return l.result()
}

// readAll fails only if a source cannot be read at all. The loader holds other problems.
func readAll(grammar syntax.Grammar, entry *model.Entry, base []model.Value, sources []Source) (*loader, error) {
	var ordered []source
	for _, s := range sources {
		if s != nil {
			ordered = append(ordered, s.self())
		}
	}
	slices.SortStableFunc(ordered, func(a, b source) int { return cmp.Compare(a.layer, b.layer) })
	passes, err := passesFor(entry, ordered)
	if err != nil {
		return nil, err
	}
	l := newLoader(grammar, entry, passes, base)
	for _, s := range ordered {
		l.layer = s.layer
		for i := range l.places {
			l.places[i].open = false
		}
		s.read(l)
		if l.failure != nil {
			return nil, l.failure
		}
	}
	return l, nil
}

// judge applies the rules, unless some values are missing because of bad input.
func (l *loader) judge() {
	if !slices.ContainsFunc(l.inputs, func(in *report.List) bool { return in.Errors() > 0 }) {
		l.applyRules(func(d diag.Diagnostic) { l.open(l.entry.Name, "").in.Add(report.Nowhere, d) })
	}
}

// passesFor returns the passes that the pipeline of an option of entry may name.
func passesFor(entry *model.Entry, sources []source) (model.Table, error) {
	var tables []model.Table
	for _, s := range sources {
		if s.passes != nil {
			tables = append(tables, s.passes)
		}
	}
	if len(tables) == 0 && entry.Using != nil {
		tables = append(tables, entry.Using)
	}
	if entry.FromCatalog() {
		tables = append(tables, entry.Home)
	}
	return model.NewLayers(tables...)
}

// resolver returns the resolver for a text that is written as in a spec.
func (l *loader) resolver(in *report.List) *resolve.Resolver {
	return resolve.New(l.grammar, l.passes, in, resolve.Config{})
}

// loader is the state of one Load. It carries on after bad input, so that one
// run reports every problem.
type loader struct {
	grammar syntax.Grammar
	entry   *model.Entry
	passes  model.Table
	values  []model.Value
	places  []place // of the options that were given
	args    []string

	allowed []*model.Field // in a request, the only options that it may give

	layer Layer // of the source being read

	inputs  []*report.List // each text that has been read, with its problems
	failure error          // an input that could not be read at all
}

func newLoader(grammar syntax.Grammar, entry *model.Entry, passes model.Table, base []model.Value) *loader {
	return &loader{grammar: grammar, entry: entry, passes: passes, values: slices.Clone(base)}
}

// place is where an option was last given.
type place struct {
	field           *model.Field
	layer           Layer
	name            word
	open            bool // another mention appends to a list: it counts as one of the same source
	inFlagsVariable bool // llvm::cl puts such a variable before the command line
}

// placeOf returns nil if no source has given f.
func (l *loader) placeOf(f *model.Field) *place {
	for i := range l.places {
		if l.places[i].field == f {
			return &l.places[i]
		}
	}
	return nil
}

// give records that the source at hand gives v to f under that name. It returns
// whether that replaced another value from the same source.
func (l *loader) give(f *model.Field, name word, v model.Value) (replaced bool) {
	at := l.placeOf(f)
	if at == nil {
		l.places = append(l.places, place{})
		at = &l.places[len(l.places)-1]
	}
	old := l.values[f.Index]
	if at.open && (f.List || f.Kind == model.Unknown) && old.Present && v.Present {
		v.Items = append(old.Items, v.Items...)
	} else if at.open {
		replaced = !old.Equal(v)
	}
	v.Given = true
	l.values[f.Index] = v
	*at = place{field: f, layer: l.layer, name: name, open: true}
	return replaced
}

// giveOnce is give for a source in which a second value is likely to be a slip.
func (l *loader) giveOnce(f *model.Field, name word, v model.Value) {
	if l.give(f, name, v) {
		name.warnRepeated(f)
	}
}

// applyRules judges the values as a whole. Findings that have no place go elsewhere.
func (l *loader) applyRules(elsewhere func(diag.Diagnostic)) {
	for _, d := range l.entry.Check(l.values) {
		if at, ok := l.blame(d); ok {
			at.name.add(d)
		} else {
			elsewhere(d)
		}
	}
}

// blame returns the place that gave an option of d or, if d names none, the only
// option that was given.
func (l *loader) blame(d diag.Diagnostic) (place, bool) {
	for _, name := range []string{d.Option, d.Related} {
		if at := l.placeOf(l.entry.Lookup(name)); at != nil {
			return *at, true
		}
	}
	if d.Option == "" && len(l.places) == 1 {
		return l.places[0], true
	}
	return place{}, false
}

func (l *loader) result() (Result, error) {
	nodes, warnings, err := l.finish()
	if err != nil {
		return Result{Warnings: warnings}, err
	}
	return Result{Nodes: nodes, Values: l.values, Origins: l.origins(), Warnings: warnings, Args: l.args}, nil
}

// findings returns the warnings and errors of all inputs.
func (l *loader) findings() (warnings []diag.Diagnostic, err error) {
	var problems []diag.Diagnostic
	for _, in := range l.inputs {
		found := in.Finish(func(d diag.Diagnostic) { warnings = append(warnings, d) })
		problems = append(problems, diagnosticsOf(found)...)
	}
	if problems != nil {
		err = &diag.Error{Diagnostics: l.tidy(problems)}
	}
	return l.tidy(warnings), err
}

// finish returns the one step that has the values, and the warnings of all
// inputs and of the entry's builder.
func (l *loader) finish() ([]*model.Node, []diag.Diagnostic, error) {
	warnings, err := l.findings()
	if err != nil {
		return nil, warnings, err
	}
	nodes := []*model.Node{{Name: l.entry.Name, Entry: l.entry, Values: l.values, At: report.Nowhere}}
	if l.entry.Build != nil || slices.ContainsFunc(l.entry.Fields, (*model.Field).Nests) { // else nothing is left to check
		list := &report.List{File: l.entry.Name}
		nodes = l.resolver(list).Adopt(nodes, nil)
		if err := list.Finish(func(d diag.Diagnostic) { warnings = append(warnings, d) }); err != nil {
			return nil, warnings, err
		}
	}
	return nodes, warnings, nil
}

func (l *loader) origins() []Origin {
	origins := make([]Origin, len(l.values))
	for _, at := range l.places {
		origins[at.field.Index] = Origin{at.layer, at.name.place()}
	}
	return origins
}

// tidy names the pass in each diagnostic, and holds those of many inputs to the
// number that one may have.
func (l *loader) tidy(found []diag.Diagnostic) []diag.Diagnostic {
	for i := range found {
		found[i].Pass = cmp.Or(found[i].Pass, l.entry.Name)
	}
	if len(found) <= report.Most+1 {
		return found
	}
	severity := found[0].Severity
	return append(found[:report.Most], diag.Diagnostic{
		Severity: severity, Code: report.TooMany, Message: "more " + string(severity) + "s are not shown",
	})
}
