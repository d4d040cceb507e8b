// Package run runs pipelines on an IR of your own.
//
// A [Runner] knows the Go type of each kind of operation, how they nest, and a function
// for each pass. It is also a source for [pipeline.NewRegistry]. Such a registry refuses
// text that nests in a way that the IR does not, as "func(module(inline))".
//
// Passes that are declared with [Changing] say whether they changed the IR. [FixedPoint],
// [Verify] and each [Analysis] build on that. [Parallel] and [Incremental] make an anchor
// faster, and [Flags] are the usual flags of a driver. Package debug traces and reduces.
package run

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/pipeopt/pipeopt/internal/model"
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
	l := &layout{byType: map[reflect.Type][]*kind{}, byName: map[string]*kind{}, passes: map[string][]implementation{}}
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
// If several operations have the type Parent, use [NestIn].
func Nest[Parent, Child any](operation string, children func(Parent) []Child) Declaration {
	return NestIn("", operation, children)
}

// NestIn is [Nest] for IR in which one Go type serves several kinds of operation, as in
// MLIR. It names the parent. The anchor of a pass then says which kind it runs on.
func NestIn[Parent, Child any](parent, operation string, children func(Parent) []Child) Declaration {
	return Declaration{func(l *layout) error {
		if children == nil {
			return fmt.Errorf("the function that finds each %q is nil", operation)
		}
		child, err := l.declare(operation, reflect.TypeFor[Child]())
		if err != nil {
			return err
		}
		find := func(ir any) []any {
			typed := children(as[Parent](ir))
			found := make([]any, len(typed))
			for i, each := range typed {
				found[i] = each
			}
			return found
		}
		l.nestings = append(l.nestings, nesting{parentName: parent, parent: reflect.TypeFor[Parent](), child: child, find: find})
		return nil
	}}
}

// Describe says how to name and to print the operations of type IR, in errors and for
// [Flags]. Without name, an operation goes by its position. Without text, package fmt prints it.
func Describe[IR any](name, text func(IR) string) Declaration {
	return forType[IR]("Describe", func(k *kind) {
		if name != nil {
			k.nameOf = func(ir any) string { return name(as[IR](ir)) }
		}
		if text != nil {
			k.textOf = func(ir any) string { return text(as[IR](ir)) }
		}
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
