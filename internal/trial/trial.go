// Package trial answers one question: what does this pipeline make of this IR?
//
// A [Compiler] is all that the searching commands know of a tool. One that can do more
// than run a pipeline also has some of the interfaces in abilities.go.
package trial

import (
	"cmp"
	"context"
	"time"

	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
)

// Compiler runs pipelines. It is safe for concurrent use.
type Compiler interface {
	// Try runs p on the IR. The error is for a trial that could not be made, as on a
	// full disk or after ctx has ended. A crash is an Outcome.
	Try(ctx context.Context, p passtree.Pipeline, in IR) (Outcome, error)
}

// Outcome is what came of a trial.
type Outcome struct {
	IR       IR // nil if there is no output
	Ending   Ending
	Messages string
	Elapsed  time.Duration
}

// OK reports whether the trial succeeded.
func (o Outcome) OK() bool { return o.Ending.OK() }

// Discard frees the space that the output takes, which can then no longer be read.
func (o Outcome) Discard() {
	if ir, ok := o.IR.(interface{ Discard() }); ok {
		ir.Discard()
	}
}

// How is the way in which a trial ended.
type How uint8

// The ways to end. The zero value is that of a trial which was not made.
const (
	Succeeded How = iota + 1
	Failed
	Crashed
	Hung // it reached the time limit
)

// Ending says how a trial ended. Two that are equal are the same ending.
type Ending struct {
	How    How
	Status int    // the number of a failure, where the compiler gives one
	Who    string // if it is not the tool, as "`llc`"
	Words  string // that can follow "the tool", as "died of SIGSEGV"
}

// OK reports whether the trial succeeded.
func (e Ending) OK() bool { return e.How == Succeeded }

// Sentence returns the words with their subject, and without a full stop.
func (e Ending) Sentence() string { return cmp.Or(e.Who, "the tool") + " " + e.Words }

func (e Ending) String() string { return e.Words }

// A shell's statuses for a program that it cannot start.
const (
	NotExecutable = 126
	NotFound      = 127
)

// Success is how a trial or a test ends well that is no process.
var Success = Ending{How: Succeeded, Words: "succeeded"}

// Abstained is how a test ends that cannot tell, as for `git bisect run`.
var Abstained = Ending{How: Failed, Status: 125, Words: "could not read the result"}

// TimedOut is the ending of every trial that reaches its time limit.
var TimedOut = Ending{How: Hung, Words: "did not end in time"}

// Case is a compiler with what it is to be tried on.
type Case struct {
	Compiler Compiler
	Pipeline passtree.Pipeline
	Input    IR
	Limit    time.Duration // for each trial; 0 means none

	derived bool // it is not the user's own command
}

// With returns the case with another pipeline.
func (c Case) With(p passtree.Pipeline) Case {
	c.Pipeline = p
	return c
}

// WithoutControl marks a case that was derived from the user's, and so is its own control.
func (c Case) WithoutControl() Case {
	c.derived = true
	return c
}

// Try makes the trial.
func (c Case) Try(ctx context.Context) (Outcome, error) {
	return Within(ctx, c.Limit, func(ctx context.Context) (Outcome, error) { return c.Compiler.Try(ctx, c.Pipeline, c.Input) })
}

// Control makes the user's own run, which a search must agree with before it gives a
// verdict. c must have the user's pipeline and input.
func (c Case) Control(ctx context.Context) (Outcome, error) {
	if compiler, ok := c.Compiler.(Controlled); ok && !c.derived {
		return Within(ctx, c.Limit, compiler.AsTyped)
	}
	return c.Try(ctx)
}

// Print is Try for an output that is to be the input of another trial.
func (c Case) Print(ctx context.Context) (Outcome, error) {
	if compiler, ok := c.Compiler.(Printer); ok {
		return Within(ctx, c.Limit, func(ctx context.Context) (Outcome, error) { return compiler.Print(ctx, c.Pipeline, c.Input) })
	}
	return c.Try(ctx)
}

// Expand returns the pipeline as an [Expander] spells it out, or else as it is.
func (c Case) Expand(ctx context.Context) (passtree.Pipeline, error) {
	if compiler, ok := c.Compiler.(Expander); ok {
		return compiler.Expand(ctx, c.Pipeline)
	}
	return c.Pipeline, nil
}
