package run

import (
	"context"
	"fmt"

	"github.com/pipeopt/pipeopt/pipeline"
)

// FixedPointOptions are the options of a pass for [FixedPoint].
type FixedPointOptions struct {
	Body         pipeline.Option[*pipeline.Pipeline] `opt:"body,required" help:"The passes to repeat"`
	Max          pipeline.Option[int]                `opt:"max" default:"10" min:"1" help:"Most rounds"`
	MustConverge pipeline.Option[bool]               `opt:"must-converge" help:"Fail if the last round still changes the IR"`
}

// FixedPoint registers def as a pass that runs its body until a round changes nothing,
// as in "repeat{body=fold,dce max=4}". It counts the statistics "rounds" and "unfinished".
// A body with a [Pass] or [Simple] never settles, since those count as changing the IR.
//
//	repeat := pipeline.MustDefine[run.FixedPointOptions](pipeline.Info{Name: "repeat", Version: "1"}, nil)
//
// "func(repeat{body=fold})" lets each function settle by itself, while "repeat{body=func(fold)}"
// runs all functions in each round.
func FixedPoint(def *pipeline.Definition[FixedPointOptions]) Declaration {
	// The passes of the body answer for their own changes, so this one reports none.
	return implement(def, nil, func(ctx context.Context, ir any, o *FixedPointOptions) (bool, error) {
		a := activityOf(ctx)
		at := a.nestedVisit(ir, a.at.kind)
		for range o.Max.Get() {
			Count(ctx, "rounds", 1)
			if changed, err := a.runNested(ctx, o.Body.Get(), at); err != nil || !changed {
				return false, err
			}
		}
		Count(ctx, "unfinished", 1)
		if o.MustConverge.Get() {
			return false, fmt.Errorf("round %d of its body still changed the IR", o.Max.Get())
		}
		return false, nil
	})
}
