package job

import (
	"context"

	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
)

// Dump returns the pipeline as the tool prints it, with registered pipelines
// expanded and defaults filled in. No pass runs. The result is lossy: running it
// need not be the same as running p.
func (j *Job) Dump(ctx context.Context, p passtree.Pipeline) (passtree.Pipeline, error) {
	if j.dumped != nil && p.String() == j.Pipeline.String() {
		return *j.dumped, nil
	}
	nodes, err := j.kind.dump(j, ctx, Run{Pipeline: &p})
	return p.With(nodes...), err
}

// Expand implements trial.Expander. It returns p itself if the tool will not tell.
func (j *Job) Expand(ctx context.Context, p passtree.Pipeline) (passtree.Pipeline, error) {
	dumped, err := j.Dump(ctx, p)
	switch {
	case ctx.Err() != nil:
		return p, ctx.Err()
	case err != nil:
		return p, nil //nolint:nilerr // running p will show what is wrong with it
	}
	return j.kind.expand(j, ctx, p, dumped)
}
