// Package run runs pipelines on an IR of your own.
//
// A [Runner] knows the Go type of each kind of operation, how they nest, and a function
// for each pass. It is also a source for [pipeline.NewRegistry]. Such a registry refuses
// text that nests in a way that the IR does not, as "func(module(inline))".
package run

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline"
)

type tableHandle = model.TableHandle

// Runner runs pipelines on operations of type Root. It is immutable, and safe for
// concurrent use on different IR.
type Runner[Root any] struct {
	tableHandle
	layout *layout
}

// Declaration tells [New] of an operation, a pass or a way of nesting.
type Declaration struct{ add func(*layout) error }

// New returns a runner for IR whose outermost operation has that name, such as "module".
func New[Root any](operation string, declarations ...Declaration) (*Runner[Root], error) {
	l := &layout{byType: map[reflect.Type]*kind{}, byName: map[string]*kind{}, passes: map[string][]implementation{}}
	var err error
	l.root, err = l.declare(operation, reflect.TypeFor[Root]())
	if err != nil {
		return nil, err
	}
	var errs []error
	for i, declaration := range declarations {
		if declaration.add == nil {
			return nil, fmt.Errorf("declaration %d of the runner is empty", i+1)
		}
		errs = append(errs, declaration.add(l))
	}
	if err := errors.Join(append(errs, l.link())...); err != nil {
		return nil, err
	}
	registry, err := pipeline.NewRegistry(append(l.sources, model.HoldTable(l))...)
	if err != nil {
		return nil, err
	}
	return &Runner[Root]{tableHandle: model.HoldTable(model.TableOf(registry)), layout: l}, nil
}

// Nest declares an operation, such as "func", and how to find those that a Parent holds.
// Each operation has one Go type, and each type is one operation.
func Nest[Parent, Child any](operation string, children func(Parent) []Child) Declaration {
	return Declaration{func(l *layout) error {
		if children == nil {
			return fmt.Errorf("the function that finds each %q is nil", operation)
		}
		child, err := l.declare(operation, reflect.TypeFor[Child]())
		if err != nil {
			return err
		}
		l.nestings = append(l.nestings, nesting{parent: reflect.TypeFor[Parent](), child: child, find: func(ir any) []any {
			var found []any
			for _, each := range children(as[Parent](ir)) {
				found = append(found, each)
			}
			return found
		}})
		return nil
	}}
}

// Pass registers def, and has run called for it on each operation of type IR. A pass
// without an anchor may have a function for each of several types.
func Pass[IR, T any](def *pipeline.Definition[T], run func(ctx context.Context, ir IR, options *T) error) Declaration {
	return Declaration{func(l *layout) error {
		table := model.TableOf(def)
		if len(table.Names()) == 0 {
			return errors.New("the definition of a pass does not come from Define or Bind")
		}
		entry := table.Lookup(table.Names()[0])
		if run == nil {
			return fmt.Errorf("the function of `%s` is nil", entry.Name)
		}
		if entry.Build != nil {
			return fmt.Errorf("`%s` has a builder, so its passes run in its place; add it to the registry", entry.Name)
		}
		call := func(ctx context.Context, ir any, step pipeline.Step) error {
			options, err := def.Options(step)
			if err != nil {
				return err
			}
			return run(ctx, as[IR](ir), &options)
		}
		l.sources = append(l.sources, def)
		l.passes[entry.Name] = append(l.passes[entry.Name], implementation{entry: entry, on: reflect.TypeFor[IR](), call: call})
		return nil
	}}
}

// Simple is [Pass] for a function that takes no options and cannot fail.
func Simple[IR any](def *pipeline.Definition[struct{}], run func(IR)) Declaration {
	if run == nil {
		return Pass[IR](def, nil)
	}
	return Pass(def, func(_ context.Context, ir IR, _ *struct{}) error {
		run(ir)
		return nil
	})
}

// ImplicitNesting has parsing add the anchors that text leaves out, so that "fold,dce,inline"
// is "func(fold,dce),inline". The canonical text and the key have them.
func ImplicitNesting() Declaration {
	return Declaration{func(l *layout) error {
		l.implicit = true
		return nil
	}}
}

// as converts IR back to its type. A nil of an interface type is the only value that fails.
func as[T any](ir any) T {
	typed, _ := ir.(T)
	return typed
}

// declare returns the kind of operation with that name and type.
func (l *layout) declare(name string, t reflect.Type) (*kind, error) {
	if !syntax.IsOperation(name) || name == model.AnyAnchor {
		return nil, fmt.Errorf("%q cannot be the name of an operation", name)
	}
	if other := l.byType[t]; other != nil && other.name != name {
		return nil, fmt.Errorf("%v is both `%s` and `%s`; give each a type of its own", t, other.name, name)
	}
	if other := l.byName[name]; other != nil && other.typ != t {
		return nil, fmt.Errorf("`%s` is both %v and %v", name, other.typ, t)
	}
	if l.byName[name] == nil {
		k := &kind{name: name, typ: t}
		l.byName[name] = k
		l.byType[t] = k
	}
	return l.byName[name], nil
}
