package run

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline"
)

// Changing registers def, and has run called for it on each operation of type IR. The
// function says whether it changed the operation or anything inside it. A pass without
// an anchor may have a function for each of several types.
func Changing[IR, T any](def *pipeline.Definition[T], run func(ctx context.Context, ir IR, options *T) (changed bool, err error)) Declaration {
	if run == nil {
		return implement(def, nil, nil)
	}
	return implement(def, reflect.TypeFor[IR](), func(ctx context.Context, ir any, options *T) (bool, error) {
		return run(ctx, as[IR](ir), options)
	})
}

// Pass is [Changing] for a function that does not say whether it changed the IR. It
// counts as having done so each time.
func Pass[IR, T any](def *pipeline.Definition[T], run func(ctx context.Context, ir IR, options *T) error) Declaration {
	if run == nil {
		return Changing[IR](def, nil)
	}
	return Changing(def, func(ctx context.Context, ir IR, options *T) (bool, error) { return true, run(ctx, ir, options) })
}

// Simple is [Pass] for a function that takes no options and cannot fail.
func Simple[IR any](def *pipeline.Definition[struct{}], run func(IR)) Declaration {
	if run == nil {
		return Changing[IR](def, nil)
	}
	return SimpleChanging(def, func(ir IR) bool {
		run(ir)
		return true
	})
}

// SimpleChanging is [Changing] for a function that takes no options and cannot fail.
func SimpleChanging[IR any](def *pipeline.Definition[struct{}], run func(IR) (changed bool)) Declaration {
	if run == nil {
		return Changing[IR](def, nil)
	}
	return Changing(def, func(_ context.Context, ir IR, _ *struct{}) (bool, error) { return run(ir), nil })
}

// implement registers the function of a pass for a type of operation, or for all if that is nil.
func implement[T any](def *pipeline.Definition[T], on reflect.Type, run func(context.Context, any, *T) (bool, error)) Declaration {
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
		call := func(ctx context.Context, ir any, step pipeline.Step) (bool, error) {
			options, err := def.Options(step)
			if err != nil {
				return false, err
			}
			return run(ctx, ir, &options)
		}
		l.sources = append(l.sources, def)
		l.passes[entry.Name] = append(l.passes[entry.Name], implementation{entry: entry, on: on, call: call})
		return nil
	}}
}
