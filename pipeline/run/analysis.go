package run

import (
	"context"
	"errors"
	"fmt"
	"reflect"
)

// Analysis is something that passes compute from an operation of type IR, such as a
// dominator tree. Make one with [NewAnalysis].
//
// A run keeps each result until a pass changes that operation, one around it or one
// inside it, and does not call [Analysis.Preserve]. Operations are told apart with ==,
// so IR should be a pointer.
type Analysis[IR, Result any] struct{ analysis }

type analysis struct {
	typ     reflect.Type
	compute func(ctx context.Context, ir any) (any, error)
}

// NewAnalysis returns the analysis that compute makes. That function must not change the
// IR, and may ask for other analyses.
func NewAnalysis[IR, Result any](compute func(ctx context.Context, ir IR) (Result, error)) *Analysis[IR, Result] {
	a := &Analysis[IR, Result]{}
	if compute != nil {
		a.typ = reflect.TypeFor[IR]()
		a.compute = func(ctx context.Context, ir any) (any, error) { return compute(ctx, as[IR](ir)) }
	}
	return a
}

var errNoAnalysis = errors.New("the analysis has no function from NewAnalysis")

// Of returns the result for an operation, which the caller must not change unless it
// preserves the analysis. ctx is that of a pass; with any other, nothing is kept. A pass
// that asks again after its own change gets the old result.
func (a *Analysis[IR, Result]) Of(ctx context.Context, ir IR) (Result, error) {
	if a == nil || a.compute == nil {
		return as[Result](nil), errNoAnalysis
	}
	result, err := a.of(ctx, ir)
	return as[Result](result), err
}

// Preserve says that the results of a are still right after the pass that got ctx.
func (a *Analysis[IR, Result]) Preserve(ctx context.Context) {
	if pass := activityOf(ctx); a != nil {
		pass.update(func() { pass.preserved = append(pass.preserved, &a.analysis) })
	}
}

// Shared computes the analysis of one operation, such as "module", once before each anchor of
// another, such as "func". All passes under that anchor get this snapshot, whatever they change,
// so func(a,b) and func(a),func(b) can give different results. Under [Parallel], only such an
// analysis may look at what is around the anchor.
func (a *Analysis[IR, Result]) Shared(of, among string) Declaration {
	return forNested("Shared", among, func(l *layout, k *kind) error {
		switch outer := l.byName[of]; {
		case a == nil || a.compute == nil:
			return errNoAnalysis
		case outer == nil || outer.typ != a.typ || outer.route(func(inner *kind) bool { return inner == k }) == nil:
			return fmt.Errorf("the shared analysis needs `%s` to be an operation of type %v around `%s`", of, a.typ, among)
		default:
			k.shares = append(k.shares, sharing{&a.analysis, outer})
			return nil
		}
	})
}

// sharing is an analysis of the nearest operation of a kind.
type sharing struct {
	analysis *analysis
	of       *kind
}

// sharedResult is an analysis of an operation around an anchor, from before that began.
type sharedResult struct {
	analysis *analysis
	of       *visit
	result   any
}

// share computes what the operations of a kind inside parent share.
func (x *execution) share(ctx context.Context, k *kind, parent *visit) (shared []sharedResult, err error) {
	for _, s := range k.shares {
		a, of := s.analysis, parent.nearest(s.of.name)
		if of == nil {
			continue
		}
		var result any
		err = guard(func() error {
			result, err = a.of((&activity{execution: x, at: parent}).context(ctx), of.ir)
			return err
		})
		if err != nil {
			return nil, err
		}
		shared = append(shared, sharedResult{a, of, result})
	}
	return shared, nil
}

func (a *analysis) of(ctx context.Context, ir any) (any, error) {
	pass := activityOf(ctx)
	if pass == nil || !hasIdentity(ir) {
		return a.compute(ctx, ir)
	}
	var owner, parallel *visit
	for v := pass.at; v != nil && owner == nil; v = v.parent {
		for _, shared := range v.shared {
			if shared.analysis == a && shared.of.is(ir) {
				return shared.result, nil
			}
		}
		if v.is(ir) {
			owner = v
		} else if v.apart {
			parallel = v
		}
	}
	if owner != nil && parallel != nil {
		return nil, fmt.Errorf("other passes may be changing the `%s` that an analysis is asked of; declare the analysis with Shared(%q, %q)",
			owner.kind.name, owner.kind.name, parallel.kind.name)
	}
	if result, kept := pass.analyses.get(ir, a); kept {
		return result, nil
	}
	result, err := a.compute(ctx, ir)
	if err == nil {
		pass.analyses.put(ir, owner, a, result)
	}
	return result, err
}
