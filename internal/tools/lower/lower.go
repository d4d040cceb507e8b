// Package lower finds a pipeline that takes IR to some dialects.
//
// It follows a table of what upstream's passes do, one pass a trial. Where that leads
// nowhere, it leaves out a choice that it made, or tries every pass that the tool has.
package lower

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// Outside returns the operations that are not in the wanted dialects. A module is
// in every dialect.
func Outside(ops trial.Counts, to []string) trial.Counts {
	left := trial.Counts{}
	for op, n := range ops {
		if op != passtree.ModuleAnchor && !slices.Contains(to, trial.DialectOf(op)) {
			left[op] = n
		}
	}
	return left
}

// Config says where to.
type Config struct {
	To []string
	// Prove, if not nil, checks a result that has no operation left. Both are in generic form.
	Prove func(ctx context.Context, input, result trial.IR) (Proof, error)
	// SaveScript, if not nil, keeps a transform script for the result to name, and returns its path.
	SaveScript func(name, text string) (path string, err error)
	// AnyLength takes the first pipeline that works, and does not shorten it.
	AnyLength bool
	// TableOnly gives up where the table does.
	TableOnly bool
	Progress  func(doing string) // never called concurrently
}

// Proof is what the checks of a result have shown.
type Proof struct {
	Problem   string   // why the result is of no use, or ""
	Checked   string   // what was seen to work, as "it translates to LLVM IR"
	Needs     []string // libraries, headers and flags
	Unchecked []string // for want of a tool
}

// Result is the pipeline that got furthest. One that is lowered was run on the input as a whole.
type Result struct {
	Pipeline passtree.Pipeline
	Passes   []Pass
	Dropped  []passtree.Step // of the user's
	Left     trial.Counts
	Proof
	Shortest bool // no pass that was added can be left out
}

// Lowered reports whether nothing is left, and no check has failed.
func (r *Result) Lowered() bool { return len(r.Left) == 0 && r.Problem == "" }

// Pass is one of a result's.
type Pass struct {
	passtree.Step
	Added bool
	Why   string // what it is there for
}

var errOnlyMLIR = errors.New("only MLIR has dialects to lower, so this needs a tool that is built on mlir-opt")

type search struct {
	Config
	subject  trial.Case
	explorer trial.Explorer
	input    *state
	rules    []*rule // those that were learnt come first
	learnt   []*rule

	states  sync.Map   // from the hash of IR to its state
	mutex   sync.Mutex // for their verdicts, and for scripts
	scripts map[*rule]string

	best    way     // that has got furthest, step by step
	settled *Result // the best whole pipeline that was run
}

// Search lowers the input of c, and keeps the passes of c where it can. If ctx ends, the best
// result so far comes with its error, unless there is none yet.
func Search(ctx context.Context, c trial.Case, config Config) (*Result, error) {
	s := &search{Config: config, subject: c, scripts: map[*rule]string{}}
	var ok bool
	if s.explorer, ok = c.Compiler.(trial.Explorer); !ok {
		return nil, errOnlyMLIR
	}
	if s.Progress == nil {
		s.Progress = func(string) {}
	}
	s.rules = slices.DeleteFunc(rulesFor(s.explorer.Passes(), s.To), func(r *rule) bool { return r.script != "" && s.SaveScript == nil })
	input, outcome, err := s.reach(ctx, c.Input, c.Pipeline.First(0))
	if err != nil {
		return nil, err
	}
	if input == nil {
		return nil, trial.Refuse("read the input and run no pass", outcome)
	}
	s.input, s.best = input, way{start: input}
	s.subject.Limit = cmp.Or(c.Limit, trial.LimitAfterReading(outcome.Elapsed))

	if err = s.find(ctx); s.settled != nil {
		return s.settled, err
	}
	if err == nil {
		var result *Result
		if result, err = s.resultOf(ctx, s.best.moves); result != nil && err == nil {
			return result, nil
		}
	}
	return s.unfinished(), err
}
