package run

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline"
)

// layout is all that a runner knows. As a table it has no entries, and serves to
// carry the nesting into a registry.
type layout struct {
	model.Declared

	root     *kind
	byName   map[string]*kind
	byType   map[reflect.Type]*kind
	nestings []nesting
	implicit bool

	sources []pipeline.Source
	passes  map[string][]implementation // by name
}

// kind is a kind of operation.
type kind struct {
	name  string
	typ   reflect.Type
	holds []nesting
}

// nesting leads from an operation to those of one kind inside it.
type nesting struct {
	parent reflect.Type
	child  *kind
	find   func(parent any) []any
}

// implementation is the function of a pass for one kind of operation.
type implementation struct {
	entry *model.Entry
	on    reflect.Type
	call  func(ctx context.Context, ir any, step pipeline.Step) error
}

// link joins the declarations, which may have come in any order, and checks that they fit.
func (l *layout) link() error {
	var errs []error
	for _, n := range l.nestings {
		parent := l.byType[n.parent]
		switch {
		case parent == nil:
			errs = append(errs, fmt.Errorf("`%s` is nested in %v, which is no operation", n.child.name, n.parent))
		case parent.inner(n.child.name) != nil:
			errs = append(errs, fmt.Errorf("`%s` is nested in `%s` twice", n.child.name, parent.name))
		default:
			parent.holds = append(parent.holds, n)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(l.passes)) {
		seen := map[*kind]bool{}
		for _, pass := range l.passes[name] {
			on := l.byType[pass.on]
			switch {
			case on == nil:
				errs = append(errs, fmt.Errorf("the function of `%s` takes %v, which is no operation; declare it with Nest", name, pass.on))
			case !pass.entry.Fits(on.name):
				errs = append(errs, fmt.Errorf("`%s` has the anchor `%s`, but its function takes a `%s`", name, pass.entry.Anchor, on.name))
			case seen[on]:
				errs = append(errs, fmt.Errorf("`%s` has two functions for `%s`", name, on.name))
			}
			seen[on] = true
		}
	}
	return errors.Join(errs...)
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
		if found[i].on == k.typ {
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
