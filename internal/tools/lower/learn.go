package lower

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/pipeopt/pipeopt/internal/base/parallel"
	"github.com/pipeopt/pipeopt/internal/syntax/generic"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// Lesson is what each of a tool's passes makes of some IR.
type Lesson struct {
	Tried int // the number of passes

	ops     trial.Counts      // in that IR
	effects map[string]effect // of the passes that lower something, by their names
}

// trials tries the tool's passes on one IR.
type trials struct {
	Lesson
	explorer trial.Explorer
	progress func(done, total int)
	result   trial.Case // with the IR as its input
	left     trial.Counts
	folded   trial.Counts // in it once it is folded

	mu          sync.Mutex
	done, total int
}

// worthTrying leaves out pipelines, passes for testing, and each pass whose name or
// options suggest that it writes files. The others run in the scratch folder.
func worthTrying(pass trial.Listed) bool {
	hasWord := func(name string, words ...string) bool {
		return slices.ContainsFunc(wordsOf(name), func(word string) bool { return slices.Contains(words, word) })
	}
	namesFile := func(option string) bool {
		return hasWord(option, "file", "files", "filename", "path", "paths", "dir", "directory", "folder", "output", "dump")
	}
	return !pass.Pipeline && !namesFile(pass.Name) && !slices.ContainsFunc(pass.Options, namesFile) &&
		!hasWord(pass.Name, "test", "print", "view", "snapshot", "save", "write", "export", "serialize", "binary")
}

// Learn tries each pass, with its default options, on the input of c. That is the output of
// a survey, whose operations are ops. Those that are to be lowered are left.
func Learn(ctx context.Context, c trial.Case, ops, left trial.Counts, progress func(done, total int)) (*Lesson, error) {
	explorer, ok := c.Compiler.(trial.Explorer)
	if !ok {
		return nil, errOnlyMLIR
	}
	tr := &trials{Lesson: Lesson{ops: ops, effects: map[string]effect{}}, explorer: explorer, progress: progress, result: c, left: left}
	folded, err := tr.fold(ctx)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, pass := range explorer.Passes() {
		if worthTrying(pass) {
			names = append(names, pass.Name)
		}
	}
	again := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !tr.needsUnfolded(name) })
	tr.Tried, tr.total = len(names), len(names)+len(again)
	if err := tr.tryAll(ctx, folded, names); err != nil {
		return nil, err
	}
	return &tr.Lesson, tr.tryAll(ctx, c.Input, again)
}

// onResult returns the case that runs nodes on the IR.
func (tr *trials) onResult(nodes ...passtree.Node) trial.Case {
	return tr.result.With(tr.result.Pipeline.With(nodes...))
}

const (
	canonicalize = "canonicalize"
	reconcile    = "reconcile-unrealized-casts"
)

// fold returns the result after constants are folded and dead code is
// gone. Over a third of all passes do that on their way, and on unfolded IR each would
// seem to lower something.
func (tr *trials) fold(ctx context.Context) (trial.IR, error) {
	noPatterns := func(options ...string) []passtree.Node {
		return []passtree.Node{{Name: canonicalize, Groups: []passtree.Group{{Options: append(options, "enable-patterns=none")}}}}
	}
	var refusal error
	// Older releases lack the option, and a tool may lack the pass.
	for _, nodes := range [][]passtree.Node{noPatterns("region-simplify=aggressive"), noPatterns(), nil} {
		outcome, ops, err := tr.explorer.Survey(ctx, tr.onResult(nodes...))
		if err != nil || outcome.OK() {
			tr.folded = ops
			return outcome.IR, err
		}
		refusal = trial.Refuse("read the pipeline's result back, in a scratch folder", outcome)
	}
	return nil, refusal
}

// needsUnfolded reports whether a pass may be for an operation that folding removes.
func (tr *trials) needsUnfolded(pass string) bool {
	for op := range tr.left.Beyond(tr.folded) {
		switch {
		case pass == canonicalize:
			return true
		case op == generic.CastOp && pass == reconcile:
			return true
		case op != generic.CastOp && tr.folded[op] == 0 && SoundsLikeLowering(pass):
			return true
		}
	}
	return false
}

// batchSize is the number of passes in one start. A start costs more than most
// passes do, but loads the dialects of all that it is given.
const batchSize = 24

func (tr *trials) tryAll(ctx context.Context, input trial.IR, names []string) error {
	if len(names) == 0 {
		return nil
	}
	c := tr.result
	c.Input = input
	sieve, err := tr.explorer.Sieve(c)
	if err != nil {
		return err
	}
	batches := slices.Collect(slices.Chunk(names, batchSize))
	return parallel.Each(len(batches), runtime.GOMAXPROCS(0), func(i int) error { return tr.tryBatch(ctx, sieve, batches[i]) })
}

func (tr *trials) tryBatch(ctx context.Context, sieve trial.Sieve, names []string) error {
	for len(names) > 0 {
		settled, anchors, err := tr.screen(ctx, sieve, names)
		if err != nil {
			return err
		}
		if err := tr.measure(ctx, names[settled-1], anchors); err != nil {
			return err
		}
		names = names[settled:]
		tr.mu.Lock()
		tr.done += settled
		tr.progress(tr.done, tr.total)
		tr.mu.Unlock()
	}
	return nil
}

// screen settles at least the first of the passes. If the last one that is settled
// may lower something, anchors says where to measure it.
func (tr *trials) screen(ctx context.Context, sieve trial.Sieve, names []string) (settled int, anchors []string, err error) {
	if sieve == nil {
		return 1, append([]string{""}, tr.childAnchors()...), nil
	}
	sifted, err := sieve(ctx, names)
	switch {
	case !tr.lowers(sifted.Before, sifted.After):
	case sifted.Nested:
		anchors = tr.childAnchors()
	default:
		anchors = []string{""}
	}
	return sifted.Settled, anchors, err
}

// lowers reports whether one of the left operations has become rarer.
func (tr *trials) lowers(before, after trial.Counts) bool {
	for op := range tr.left {
		if after[op] < before[op] {
			return true
		}
	}
	return false
}

// childAnchors returns the anchors to try for a pass that does not run on a module.
func (tr *trials) childAnchors() []string {
	var anchors []string
	for _, op := range []string{"func.func", "gpu.module", "llvm.func"} {
		if tr.ops[op] > 0 {
			anchors = append(anchors, op)
		}
	}
	return append(anchors, passtree.AnyAnchor)
}

// measure runs a pass alone on the real result, as a user would write it, under each
// anchor until it lowers something. The empty anchor is the module itself.
func (tr *trials) measure(ctx context.Context, name string, anchors []string) error {
	for _, anchor := range anchors {
		step := passtree.Step{Pass: passtree.Node{Name: name}}
		if anchor != "" {
			step.Anchors = []passtree.Node{passtree.Nest(anchor)}
		}
		outcome, ops, err := tr.explorer.Survey(ctx, tr.onResult(step.Node()))
		outcome.Discard()
		if err != nil {
			return err
		}
		if ops != nil && len(tr.left.Beyond(ops)) > 0 {
			tr.mu.Lock()
			tr.effects[name] = effect{step: step, ops: ops, folded: tr.folded}
			tr.mu.Unlock()
			return nil
		}
	}
	return nil
}
