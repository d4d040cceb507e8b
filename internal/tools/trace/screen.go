package trace

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/tools/job"
)

var (
	moduleStart = lazy.Regexp(`(?m)^"builtin\.module"\(`)
	moduleEnd   = lazy.Regexp(`(?m)^\}\).*\n`)
)

// wrap returns a file that has generic IR in one more module. There `any(pass)` tries
// a pass on the real module, and `any(any(pass))` on its functions, and neither is an
// error for a pass that does not fit. So nothing need be known of a pass but its name.
// The path is empty if passes cannot be screened in this way.
func (tr *trials) wrap(input string) (string, error) {
	text, err := os.ReadFile(input)
	if err != nil {
		return "", err
	}
	// Aliases and resources must stay outside.
	start := moduleStart().FindIndex(text)
	end := moduleEnd().FindIndex(text)
	if !tr.hasBarrier() || start == nil || end == nil || end[1] < start[0] {
		return "", nil
	}
	wrapped := tr.job.NewFile()
	parts := [][]byte{text[:start[0]], []byte("module {\n"), text[start[0]:end[1]], []byte("}\n"), text[end[1]:]}
	return wrapped, os.WriteFile(wrapped, bytes.Join(parts, nil), 0o600)
}

// The places where a pass is tried.
const (
	onModule = iota
	onChildren
	places
)

// errChanged ends a start early.
var errChanged = errors.New("a pass has changed the operations")

// screen settles at least the first of the passes. Most passes do nothing to given
// IR, so it runs them in a row until one does something or fails. If the last one
// that is settled may lower something, anchors says where to measure it.
func (tr *trials) screen(ctx context.Context, wrapped string, names []string) (settled int, anchors []string, err error) {
	if wrapped == "" {
		return 1, append([]string{""}, tr.childAnchors()...), nil
	}
	var nodes []job.Node
	for _, name := range names {
		pass := job.Nest(job.AnyAnchor, job.Node{Name: name})
		nodes = append(nodes, pass, job.Nest(job.AnyAnchor, pass))
	}
	var stats statsReader
	run := tr.runOf(wrapped, withBarriers(nodes)...)
	run.Stderr = &lineWriter{visit: func(line string) error {
		// A table is whole once the next one starts.
		if stats.read(line) && firstChange(stats.tables[:len(stats.tables)-1]) >= 0 {
			return errChanged
		}
		return nil
	}}
	result, err := tr.job.Run(ctx, run)
	if err != nil && !errors.Is(err, errChanged) {
		return 0, nil, err
	}

	changed := firstChange(stats.tables)
	switch {
	case changed >= 0:
		switch {
		case !tr.lowers(stats.tables[changed], stats.tables[changed+1]):
		case changed%places == onModule:
			anchors = []string{""}
		case changed%places == onChildren:
			anchors = tr.childAnchors()
		}
		return changed/places + 1, anchors, nil
	case result.OK() || len(names) == 1:
		return len(names), nil, nil
	case len(stats.tables) > 0: // the pass after the last table has failed
		return min((len(stats.tables)-1)/places+1, len(names)), nil, nil
	}
	// One of the passes cannot even be set up.
	return tr.screen(ctx, wrapped, names[:len(names)/2])
}

// firstChange returns the index of the first table that differs from the next, or -1.
func firstChange(tables []Counts) int {
	for i := 1; i < len(tables); i++ {
		if !maps.Equal(tables[i-1], tables[i]) {
			return i - 1
		}
	}
	return -1
}

// lowers reports whether one of the left operations has become rarer.
func (tr *trials) lowers(before, after Counts) bool {
	for op := range tr.left {
		if after[op] < before[op] {
			return true
		}
	}
	return false
}
