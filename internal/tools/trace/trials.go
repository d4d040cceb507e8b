package trace

import (
	"cmp"
	"context"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/pipeopt/pipeopt/internal/catalog/probe"
	"github.com/pipeopt/pipeopt/internal/tools/job"
)

// Without a limit of the user's, a trial may take this many times as long as the
// whole pipeline, but no less than minTrialTimeout.
const (
	trialTimeoutFactor = 10
	minTrialTimeout    = 10 * time.Second
)

// trials tries the tool's passes on the result of a pipeline.
type trials struct {
	*tracer
	root   job.Pipeline
	input  string // the result
	ops    Counts // in it
	left   Counts
	folded Counts // in it once it is folded

	mu          sync.Mutex
	effects     map[string]effect // by the name of the pass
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
	t.trialTimeout = cmp.Or(t.Timeout, max(trialTimeoutFactor*result.Elapsed, minTrialTimeout))
	tr := &trials{tracer: t, root: r.pipeline, input: run.Output, ops: r.Last().Ops, left: left, effects: map[string]effect{}}
	folded, err := tr.fold(ctx)
	if err != nil {
		return nil, 0, err
	}

	var names []string
	for _, pass := range t.help.Passes {
		if worthTrying(pass) {
			names = append(names, pass.Name)
		}
	}
	again := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !tr.needsUnfolded(name) })
	tr.total = len(names) + len(again)
	if err := tr.tryAll(ctx, folded, names); err != nil {
		return nil, 0, err
	}
	err = tr.tryAll(ctx, tr.input, again)
	return slices.Collect(maps.Values(tr.effects)), len(names), err
}

func (tr *trials) runOf(input string, nodes ...job.Node) job.Run {
	p := tr.root.With(nodes...)
	return job.Run{Pipeline: &p, Input: input, Timeout: tr.trialTimeout, Confined: true}
}

const canonicalize = "canonicalize"

// fold returns a file with the result after constants are folded and dead code is
// gone. Over a third of all passes do that on their way, and on unfolded IR each would
// seem to lower something.
func (tr *trials) fold(ctx context.Context) (string, error) {
	noPatterns := func(options ...string) []job.Node {
		return []job.Node{{Name: canonicalize, Groups: []job.Group{{Options: append(options, "enable-patterns=none")}}}}
	}
	var refusal error
	// Older releases lack the option, and a tool may lack the pass.
	for _, nodes := range [][]job.Node{noPatterns("region-simplify=aggressive"), noPatterns(), nil} {
		run := tr.asGeneric(tr.runOf(tr.input, nodes...))
		result, err := tr.job.Run(ctx, run)
		if err != nil {
			return "", err
		}
		if result.OK() {
			tr.folded, err = countOps(Snapshot{path: run.Output}, false)
			return run.Output, err
		}
		refusal = job.Refuse("read the pipeline's result back, in a scratch folder", result)
	}
	return "", refusal
}

// needsUnfolded reports whether a pass may be for an operation that folding removes.
func (tr *trials) needsUnfolded(pass string) bool {
	for op := range tr.left.beyond(tr.folded) {
		switch {
		case pass == canonicalize:
			return true
		case op == CastOp && pass == reconcile:
			return true
		case op != CastOp && tr.folded[op] == 0 && soundsLikeLowering(pass):
			return true
		}
	}
	return false
}

// batchSize is the number of passes in one start. A start costs more than most
// passes do, but loads the dialects of all that it is given.
const batchSize = 24

func (tr *trials) tryAll(ctx context.Context, input string, names []string) error {
	if len(names) == 0 {
		return nil
	}
	wrapped, err := tr.wrap(input)
	if err != nil {
		return err
	}
	batches := slices.Collect(slices.Chunk(names, batchSize))
	return job.Each(len(batches), runtime.GOMAXPROCS(0), func(i int) error { return tr.tryBatch(ctx, wrapped, batches[i]) })
}

func (tr *trials) tryBatch(ctx context.Context, wrapped string, names []string) error {
	for len(names) > 0 {
		settled, anchors, err := tr.screen(ctx, wrapped, names)
		if err != nil {
			return err
		}
		if err := tr.measure(ctx, names[settled-1], anchors); err != nil {
			return err
		}
		names = names[settled:]
		tr.mu.Lock()
		tr.done += settled
		tr.Progress(Progress{Doing: "trial", Done: tr.done, Total: tr.total})
		tr.mu.Unlock()
	}
	return nil
}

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

// measure runs a pass alone on the real result, as a user would write it, under each
// anchor until it lowers something. The empty anchor is the module itself.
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
		if result.OK() && len(tr.left.beyond(ops)) > 0 {
			tr.mu.Lock()
			tr.effects[name] = effect{step: step, ops: ops, folded: tr.folded}
			tr.mu.Unlock()
			return nil
		}
	}
	return nil
}
