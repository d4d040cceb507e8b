package trace

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"regexp"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/pipeopt/pipeopt/internal/catalog/probe"
	"github.com/pipeopt/pipeopt/internal/tools/job"
)

// batchSize is the number of passes in one start. A start costs more than most
// passes do, but loads the dialects of all that it is given.
const batchSize = 24

// Without a limit of the user's, a trial may take this many times as long as the
// whole pipeline, but no less than minTrialTimeout.
const (
	trialTimeoutFactor = 10
	minTrialTimeout    = 10 * time.Second
)

// trials tries the tool's passes on the result of a pipeline.
type trials struct {
	*tracer
	root    job.Pipeline
	ops     Counts // of that result
	left    Counts
	input   string // the result
	wrapped string // the same in one more module; empty if passes must be tried singly

	mu          sync.Mutex
	effects     []effect
	done, total int
}

// worthTrying leaves out pipelines, passes for testing, and each pass whose name or
// options suggest that it writes files. The others run in the scratch folder.
func worthTrying(pass probe.Listed) bool {
	hasWord := func(name string, words ...string) bool {
		return slices.ContainsFunc(wordsOf(name), func(word string) bool { return slices.Contains(words, word) })
	}
	namesFile := func(option string) bool {
		return hasWord(option, "file", "files", "filename", "path", "paths", "dir", "directory", "folder", "output", "dump")
	}
	return !pass.Pipeline && !namesFile(pass.Name) && !slices.ContainsFunc(pass.Options, namesFile) &&
		!hasWord(pass.Name, "test", "print", "view", "snapshot", "save", "write", "export", "serialize", "binary")
}

// tryPasses returns the effects of the passes that lower one of the left operations,
// and the number of passes tried.
func (t *tracer) tryPasses(ctx context.Context, r *Report, left Counts) ([]effect, int, error) {
	run := t.asGeneric(job.Run{Pipeline: &r.pipeline, Timeout: t.Timeout})
	result, err := t.job.Run(ctx, run)
	if err != nil {
		return nil, 0, err
	}
	if !result.OK() {
		return nil, 0, job.Refuse("print the result in generic form", result)
	}
	tr := &trials{tracer: t, root: r.pipeline, ops: r.Last().Ops, left: left, input: run.Output}
	t.trialTimeout = cmp.Or(t.Timeout, max(trialTimeoutFactor*result.Elapsed, minTrialTimeout))
	if _, result, err := t.countAfter(ctx, tr.runOf(tr.input)); err != nil || !result.OK() {
		return nil, 0, cmp.Or(err, job.Refuse("read the pipeline's result back, in a scratch folder", result))
	}
	if t.hasBarrier() {
		if err := tr.wrap(); err != nil {
			return nil, 0, err
		}
	}

	var names []string
	for _, pass := range t.help.Passes {
		if worthTrying(pass) {
			names = append(names, pass.Name)
		}
	}
	tr.total = len(names)
	batches := slices.Collect(slices.Chunk(names, batchSize))
	err = job.Each(len(batches), runtime.GOMAXPROCS(0), func(i int) error { return tr.tryBatch(ctx, batches[i]) })
	return tr.effects, tr.total, err
}

func (tr *trials) runOf(input string, nodes ...job.Node) job.Run {
	p := tr.root.With(nodes...)
	return job.Run{Pipeline: &p, Input: input, Timeout: tr.trialTimeout, Confined: true}
}

var (
	moduleStart = regexp.MustCompile(`(?m)^"builtin\.module"\(`)
	moduleEnd   = regexp.MustCompile(`(?m)^\}\).*\n`)
)

// wrap puts the result into one more module. There `any(pass)` tries a pass on the
// real module, and `any(any(pass))` on its functions, and neither is an error for
// a pass that does not fit. So nothing need be known of a pass but its name.
func (tr *trials) wrap() error {
	text, err := os.ReadFile(tr.input)
	if err != nil {
		return err
	}
	// Aliases and resources must stay outside.
	start := moduleStart.FindIndex(text)
	end := moduleEnd.FindIndex(text)
	if start == nil || end == nil || end[1] < start[0] {
		return nil
	}
	tr.wrapped = tr.job.NewFile()
	parts := [][]byte{text[:start[0]], []byte("module {\n"), text[start[0]:end[1]], []byte("}\n"), text[end[1]:]}
	return os.WriteFile(tr.wrapped, bytes.Join(parts, nil), 0o600)
}

// The places where a pass is tried.
const (
	onModule = iota
	onChildren
	places
)

func (tr *trials) tryBatch(ctx context.Context, names []string) error {
	for len(names) > 0 {
		settled, err := tr.tryFirst(ctx, names)
		if err != nil {
			return err
		}
		names = names[settled:]
		tr.mu.Lock()
		tr.done += settled
		tr.Progress(Progress{Doing: "trying pass", Done: tr.done, Total: tr.total})
		tr.mu.Unlock()
	}
	return nil
}

// errChanged ends a start early.
var errChanged = errors.New("a pass has changed the operations")

// tryFirst settles some of the first passes, and returns how many. Most passes do
// nothing to given IR, so it runs them in a row until one does something or fails.
func (tr *trials) tryFirst(ctx context.Context, names []string) (int, error) {
	if tr.wrapped == "" {
		return 1, tr.measure(ctx, names[0], append([]string{""}, tr.childAnchors()...))
	}
	var nodes []job.Node
	for _, name := range names {
		pass := job.Nest(job.AnyAnchor, job.Node{Name: name})
		nodes = append(nodes, pass, job.Nest(job.AnyAnchor, pass))
	}
	var stats statsReader
	run := tr.runOf(tr.wrapped, withBarriers(nodes)...)
	run.Stderr = &lineWriter{visit: func(line string) error {
		// A table is whole once the next one starts.
		if stats.read(line) && firstChange(stats.tables[:len(stats.tables)-1]) >= 0 {
			return errChanged
		}
		return nil
	}}
	result, err := tr.job.Run(ctx, run)
	if err != nil && !errors.Is(err, errChanged) {
		return 0, err
	}

	changed := firstChange(stats.tables)
	switch {
	case changed >= 0:
		settled := changed/places + 1
		if !tr.lowers(stats.tables[changed+1]) {
			return settled, nil
		}
		anchors := []string{""}
		if changed%places == onChildren {
			anchors = tr.childAnchors()
		}
		return settled, tr.measure(ctx, names[settled-1], anchors)
	case result.OK() || len(names) == 1:
		return len(names), nil
	case len(stats.tables) > 0: // the pass after the last table has failed
		return min((len(stats.tables)-1)/places+1, len(names)), nil
	}
	// One of the passes cannot even be set up.
	return tr.tryFirst(ctx, names[:len(names)/2])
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

func (tr *trials) lowers(after Counts) bool { return len(tr.left.beyond(after)) > 0 }

// childAnchors returns the anchors to try for a pass that does not run on a module.
func (tr *trials) childAnchors() []string {
	var anchors []string
	for _, op := range []string{"func.func", "gpu.module", "llvm.func"} {
		if tr.ops[op] > 0 {
			anchors = append(anchors, op)
		}
	}
	return append(anchors, job.AnyAnchor)
}

// measure runs a pass alone, as a user would write it, under each anchor until it
// lowers something. The empty anchor is the module itself.
func (tr *trials) measure(ctx context.Context, name string, anchors []string) error {
	for _, anchor := range anchors {
		step := job.Step{Pass: job.Node{Name: name}}
		if anchor != "" {
			step.Anchors = []job.Node{job.Nest(anchor)}
		}
		ops, result, err := tr.countAfter(ctx, tr.runOf(tr.input, step.Node()))
		if err != nil {
			return err
		}
		if result.OK() && tr.lowers(ops) {
			tr.mu.Lock()
			tr.effects = append(tr.effects, effect{step: step, ops: ops})
			tr.mu.Unlock()
			return nil
		}
	}
	return nil
}
