package instrument

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/trial"
)

var (
	moduleStart = lazy.Regexp(`(?m)^"builtin\.module"\(`)
	moduleEnd   = lazy.Regexp(`(?m)^\}\).*\n`)
)

// Sieve implements trial.Explorer. It puts the generic IR in one more module. There
// `any(pass)` tries a pass on the real module, and `any(any(pass))` on its functions, and
// neither is an error for a pass that does not fit. So nothing need be known of a pass
// but its name.
func (t *mlirOpt) Sieve(c trial.Case) (trial.Sieve, error) {
	text, err := trial.Read(c.Input)
	if err != nil {
		return nil, err
	}
	// Aliases and resources must stay outside.
	start := moduleStart().FindIndex(text)
	end := moduleEnd().FindIndex(text)
	if !t.hasBarrier() || start == nil || end == nil || end[1] < start[0] {
		return nil, nil
	}
	wrapped := t.job.NewFile()
	c.Input = trial.File(wrapped)
	sieve := func(ctx context.Context, passes []string) (trial.Sifted, error) { return t.sift(ctx, c, passes) }
	parts := [][]byte{text[:start[0]], []byte("module {\n"), text[start[0]:end[1]], []byte("}\n"), text[end[1]:]}
	return sieve, os.WriteFile(wrapped, bytes.Join(parts, nil), 0o600)
}

// places is how often a pass is tried: on the module, and then on its children.
const places = 2

// errChanged ends a start early.
var errChanged = errors.New("a pass has changed the operations")

func (t *mlirOpt) sift(ctx context.Context, c trial.Case, names []string) (trial.Sifted, error) {
	var nodes []passtree.Node
	for _, name := range names {
		pass := passtree.Nest(passtree.AnyAnchor, passtree.Node{Name: name})
		nodes = append(nodes, pass, passtree.Nest(passtree.AnyAnchor, pass))
	}
	var stats statsReader
	run := runOf(c.With(c.Pipeline.With(withBarriers(nodes)...)))
	run.Stderr = &lineWriter{visit: func(line string) error {
		// A table is whole once the next one starts.
		if stats.read(line) && firstChange(stats.tables[:len(stats.tables)-1]) >= 0 {
			return errChanged
		}
		return nil
	}}
	outcome, err := t.run(ctx, run)
	outcome.Discard()
	if err != nil && !errors.Is(err, errChanged) {
		return trial.Sifted{}, err
	}

	switch changed := firstChange(stats.tables); {
	case changed >= 0:
		return trial.Sifted{
			Settled: changed/places + 1, Before: stats.tables[changed], After: stats.tables[changed+1], Nested: changed%places > 0,
		}, nil
	case outcome.OK() || len(names) == 1:
		return trial.Sifted{Settled: len(names)}, nil
	case len(stats.tables) > 0: // the pass after the last table has failed
		return trial.Sifted{Settled: min((len(stats.tables)-1)/places+1, len(names))}, nil
	}
	// One of the passes cannot even be set up.
	return t.sift(ctx, c, names[:len(names)/2])
}

// firstChange returns the index of the first table that differs from the next, or -1.
func firstChange(tables []trial.Counts) int {
	for i := 1; i < len(tables); i++ {
		if !maps.Equal(tables[i-1], tables[i]) {
			return i - 1
		}
	}
	return -1
}
