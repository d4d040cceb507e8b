package run

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline"
)

// layout is all that a runner knows. As a table it has no entries, and serves to
// carry the nesting into a registry.
type layout struct {
	model.Declared

	root     *kind
	byName   map[string]*kind
	byType   map[reflect.Type][]*kind
	nestings []nesting
	implicit bool
	settings []func() error // of kinds, which wait until all are declared

	sources []pipeline.Source
	passes  map[string][]implementation // by name
}

// kind is a kind of operation.
type kind struct {
	name  string
	typ   reflect.Type
	holds []nesting

	// Each of these is optional.
	nameOf, textOf func(ir any) string
	verify         func(ir any) error
	parallel       bool
	shares         []sharing
	memo           *memo

	verifiesInside bool // some operation inside it has a verifier
}

// nesting leads from an operation to those of one kind inside it.
type nesting struct {
	parentName string // empty if the type says it
	parent     reflect.Type
	child      *kind
	find       func(parent any) []any
}

// implementation is the function of a pass for one type of operation.
type implementation struct {
	entry *model.Entry
	on    reflect.Type // nil for every type
	call  func(ctx context.Context, ir any, step pipeline.Step) (changed bool, err error)
}

func (pass *implementation) runsOn(k *kind) bool {
	return (pass.on == nil || pass.on == k.typ) && pass.entry.Fits(k.name)
}

// declare returns the kind of operation with that name and type.
func (l *layout) declare(name string, t reflect.Type) (*kind, error) {
	if !syntax.IsOperation(name) || name == model.AnyAnchor {
		return nil, fmt.Errorf("%q cannot be the name of an operation", name)
	}
	if other := l.byName[name]; other != nil && other.typ != t {
		return nil, fmt.Errorf("`%s` is both %v and %v", name, other.typ, t)
	}
	if l.byName[name] == nil {
		k := &kind{name: name, typ: t}
		l.byName[name] = k
		l.byType[t] = append(l.byType[t], k)
	}
	return l.byName[name], nil
}

// forType returns a declaration that sets something for each kind of type IR.
func forType[IR any](declaration string, set func(*kind)) Declaration {
	return setting(func(l *layout) error {
		kinds := l.byType[reflect.TypeFor[IR]()]
		if kinds == nil {
			return fmt.Errorf("%s is given %v, which is no operation; declare it with Nest", declaration, reflect.TypeFor[IR]())
		}
		for _, k := range kinds {
			set(k)
		}
		return nil
	})
}

// forNested returns a declaration that sets something for the anchors of one operation.
func forNested(declaration, operation string, set func(*layout, *kind) error) Declaration {
	return setting(func(l *layout) error {
		if !slices.ContainsFunc(l.nestings, func(n nesting) bool { return n.child.name == operation }) {
			return fmt.Errorf("%s is given %q, which is no operation that Nest declares", declaration, operation)
		}
		return set(l, l.byName[operation])
	})
}

func setting(apply func(*layout) error) Declaration {
	return Declaration{func(l *layout) error {
		l.settings = append(l.settings, func() error { return apply(l) })
		return nil
	}}
}

// link joins the declarations, which may have come in any order, and checks that they fit.
func (l *layout) link() error {
	var errs []error
	for _, n := range l.nestings {
		errs = append(errs, l.attach(n))
	}
	for _, name := range slices.Sorted(maps.Keys(l.passes)) {
		errs = append(errs, l.checkFunctions(l.passes[name]))
	}
	for _, apply := range l.settings {
		errs = append(errs, apply())
	}
	for _, k := range l.byName {
		k.verifiesInside = k.route((*kind).hasVerifier) != nil
	}
	return errors.Join(errs...)
}

func (l *layout) attach(n nesting) error {
	parents := slices.DeleteFunc(slices.Clone(l.byType[n.parent]), func(k *kind) bool { return n.parentName != "" && k.name != n.parentName })
	switch {
	case len(parents) == 0 && n.parentName != "":
		return fmt.Errorf("`%s` is nested in `%s`, which is no operation of type %v", n.child.name, n.parentName, n.parent)
	case len(parents) == 0:
		return fmt.Errorf("`%s` is nested in %v, which is no operation", n.child.name, n.parent)
	case len(parents) > 1:
		return fmt.Errorf("%v is both `%s` and `%s`; name the parent of `%s` with NestIn", n.parent, parents[0].name, parents[1].name, n.child.name)
	case parents[0].inner(n.child.name) != nil:
		return fmt.Errorf("`%s` is nested in `%s` twice", n.child.name, parents[0].name)
	}
	parents[0].holds = append(parents[0].holds, n)
	return nil
}

// checkFunctions checks those of one pass.
func (l *layout) checkFunctions(functions []implementation) error {
	entry := functions[0].entry
	for i, pass := range functions {
		kinds := l.byType[pass.on]
		if pass.on == nil {
			kinds = slices.Collect(maps.Values(l.byName))
		}
		switch overlaps := func(other implementation) bool { return other.on == pass.on || other.on == nil || pass.on == nil }; {
		case kinds == nil:
			return fmt.Errorf("the function of `%s` takes %v, which is no operation; declare it with Nest", entry.Name, pass.on)
		case !slices.ContainsFunc(kinds, pass.runsOn):
			return fmt.Errorf("`%s` has the anchor `%s`, but its function takes a `%s`", entry.Name, pass.entry.Anchor, kinds[0].name)
		case slices.ContainsFunc(functions[:i], overlaps):
			return fmt.Errorf("`%s` has two functions for `%s`", entry.Name, kinds[0].name)
		}
	}
	for _, f := range entry.Fields {
		if f.Anchor != "" && l.byName[f.Anchor] == nil {
			return fmt.Errorf("the option `%s` of `%s` has the anchor `%s`, which is no operation", f.Name, entry.Name, f.Anchor)
		}
	}
	return nil
}

// inner returns the way to the operations of that name directly inside k, or nil.
func (k *kind) inner(name string) *nesting {
	for i := range k.holds {
		if k.holds[i].child.name == name {
			return &k.holds[i]
		}
	}
	return nil
}

// route returns the shortest chain of kinds inside k that ends in a wanted one, or nil.
func (k *kind) route(wanted func(*kind) bool) []*kind {
	seen := map[*kind]bool{}
	for routes := [][]*kind{{k}}; len(routes) > 0; routes = routes[1:] {
		route := routes[0]
		for _, n := range route[len(route)-1].holds {
			longer := append(slices.Clip(route), n.child)
			if wanted(n.child) {
				return longer[1:]
			}
			if !seen[n.child] {
				seen[n.child] = true
				routes = append(routes, longer)
			}
		}
	}
	return nil
}

// implementations returns the functions of entry. A namesake from another registry has none.
func (l *layout) implementations(entry *model.Entry) []implementation {
	if entry == nil {
		return nil
	}
	found := l.passes[entry.Name]
	if len(found) == 0 || !found[0].entry.Same(entry) {
		return nil
	}
	return found
}

// implementationOn returns the function of entry for k, or nil.
func (l *layout) implementationOn(k *kind, entry *model.Entry) *implementation {
	found := l.implementations(entry)
	for i := range found {
		if found[i].runsOn(k) {
			return &found[i]
		}
	}
	return nil
}

// fits reports whether entry can stand directly under k.
func (l *layout) fits(entry *model.Entry, k *kind) bool {
	if l.implementations(entry) != nil {
		return l.implementationOn(k, entry) != nil
	}
	return entry == nil || entry.Fits(k.name)
}
