package reduce

import (
	"context"
	"errors"

	"github.com/pipeopt/pipeopt/internal/trial"
)

// Cut looks for the latest point before the guilty pass at which the IR can be written
// out, so that the rest of the pipeline still fails on it. It returns the number of
// passes before that point. A cut can lose the failure, because a pass may keep state
// in the process or leave IR that does not print faithfully.
//
// keep puts IR where it is to stay, and returns that copy. The last copy is the one that fails.
func (result *Result) Cut(ctx context.Context, keep func(trial.IR) (trial.IR, error)) (int, error) {
	r := result.reducer
	latest := result.Guilty
	if latest < 0 {
		latest = max(len(result.Pipeline.Steps())-1, 0)
	}
	for cut := latest; cut >= 0; cut-- {
		ir := r.subject.Input // byte for byte
		if cut > 0 {
			before, err := r.subject.With(result.Pipeline.First(cut)).Print(ctx)
			if err != nil {
				return 0, err
			}
			if !before.OK() {
				continue
			}
			ir = before.IR
		}
		rest := r.subject.With(result.Pipeline.Without(0, cut))
		var err error
		if rest.Input, err = keep(ir); err != nil {
			return 0, err
		}
		o, err := r.observe(ctx, rest, trial.Case.Try)
		if err != nil || r.compare(o) == bad {
			return cut, err
		}
	}
	return 0, errors.New("the failure does not show with a copy of the input")
}
