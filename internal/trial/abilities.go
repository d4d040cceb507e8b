package trial

import (
	"context"
	"time"

	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
)

// A Controlled compiler was made from a user's command, and can run that as it was typed.
type Controlled interface {
	AsTyped(ctx context.Context) (Outcome, error)
}

// A Printer is a compiler whose usual output may be something that it cannot read back,
// such as IR with its constants left out.
type Printer interface {
	// Print is Try with all of the IR as its output, in text.
	Print(ctx context.Context, p passtree.Pipeline, in IR) (Outcome, error)
}

// An Expander knows the passes of its registered pipelines.
type Expander interface {
	// Expand replaces the registered pipelines by their passes. The account may be
	// lossy, so the caller must confirm that the result behaves as p does.
	Expand(ctx context.Context, p passtree.Pipeline) (passtree.Pipeline, error)
}

// A Counter can count operations.
type Counter interface {
	// Count returns the operations in out, which is the output of the case.
	Count(ctx context.Context, c Case, out IR) (Counts, error)
}

// Usage says whether a pass ran, and for how long.
type Usage struct {
	Ran, Timed bool
	Time       time.Duration
}

// A Timer can measure one pass.
type Timer interface {
	// TimeLast makes the trial, and measures the pipeline's last pass. It must be given
	// the prefixes of a pipeline in turn, from that of one pass on.
	TimeLast(ctx context.Context, c Case) (Outcome, Usage, error)
}

// Stage is the IR after a pass.
type Stage struct {
	IR  IR
	Ops Counts
	Usage
	// Watched is set by a compiler that runs many passes on one function before it turns to the
	// next. The IR is then only for reading: it has each function as it was when this pass left it.
	Watched *Watched
}

// Watched is what was seen of a pass that ran on one function at a time.
type Watched struct {
	Before    IR // each function as this pass found it
	Changed   bool
	Functions []string // that it changed
	Skipped   []string // for the input: the functions that ask not to be optimised

	Implied *passtree.Step    // the pass, if the compiler runs it without being asked
	Prefix  passtree.Pipeline // whose plain trial gives a whole module for this stage
}

// A Recorder can watch all the passes of a pipeline in one run.
type Recorder interface {
	// Record returns the input and then a stage for each pass that succeeded, or none if
	// this pipeline cannot be recorded. It calls starts with the index of each pass.
	// Watching can change what the passes do, so the caller must compare the outcome.
	Record(ctx context.Context, c Case, starts func(index int)) ([]Stage, Outcome, error)
}

// Listed is a pass or a registered pipeline that a compiler has.
type Listed struct {
	Name     string
	Pipeline bool
	Options  []string
}

// An Explorer can try passes that the user did not choose.
type Explorer interface {
	// Passes returns all that the compiler has.
	Passes() []Listed
	// Survey makes the trial, and counts the operations of a success. Its output can be
	// the input of another trial.
	Survey(ctx context.Context, c Case) (Outcome, Counts, error)
	// Sieve returns a sieve for the case's input, which came from Survey, or nil if
	// there can be none.
	Sieve(c Case) (Sieve, error)
}

// A Sieve tries passes in a row until one changes the operations or fails. Most passes
// do nothing to given IR, so that is far quicker than a trial for each.
type Sieve func(ctx context.Context, passes []string) (Sifted, error)

// Sifted is how far a sieve has come.
type Sifted struct {
	Settled int // the number of passes that were tried, which is at least 1

	// If the last of those changed the operations, these are not nil.
	Before, After Counts
	Nested        bool // it did so on the module's children, and not on the module
}
