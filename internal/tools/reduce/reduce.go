// Package reduce finds the smallest pipeline that fails as a user's command does.
package reduce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/parallel"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// Config says what counts as the failure. By default it is that the tool ends in the
// same way, and with the same first error.
type Config struct {
	// Test, if not nil, judges the tool's output for an input. It fails for one that is bad.
	Test    func(ctx context.Context, input, output trial.IR) (trial.Outcome, error)
	Match   *regexp.Regexp // must match what the tool prints or, with a Test, what that prints
	Workers int            // 0 for one on each processor

	// Simplify, if not nil, returns further pipelines that are a little smaller than one.
	Simplify func(passtree.Pipeline) []passtree.Pipeline

	Noun       string           // for what is reduced, in errors; "the command" if it is empty
	SteadyHint string           // what may make the tool do the same each time
	Progress   func(passes int) // with the length of the best pipeline so far
}

// Result is the smallest pipeline that was seen to fail.
type Result struct {
	Pipeline  passtree.Pipeline
	Failure   string // how it fails, as "the tool died of SIGSEGV"
	ByAnother bool   // what fails is a program after the tool
	TestSaid  string // of the whole pipeline's output
	Guilty    int    // the index of the pass to blame; -1 if there is none, or it is not known

	reducer *reducer
}

// NoFailure is the error for a command that cannot be reduced.
type NoFailure struct {
	Reason, Hint string
	Messages     string // what the tool or the test said, if that explains it
}

func (e *NoFailure) Error() string { return e.Reason }

// How often a failure must show before it is believed: at the start, and again for
// the result, which a lucky trial may have led to.
const (
	firstRuns = 3
	lastRuns  = 2
)

type reducer struct {
	Config
	subject trial.Case
	first   outcome
}

// Reduce shrinks the case's pipeline. Once the failure is established, the result
// is not nil even beside an error, such as that of ctx, and holds the best so far.
func Reduce(ctx context.Context, c trial.Case, config Config) (*Result, error) {
	r := &reducer{Config: config, subject: c}
	r.Workers = cmp.Or(r.Workers, runtime.GOMAXPROCS(0))
	r.Noun = cmp.Or(r.Noun, "the command")
	r.progress(c.Pipeline)
	if err := r.establish(ctx); err != nil {
		return nil, err
	}

	s := r.newShrinker(c.Pipeline)
	err := s.shrink(ctx)
	result := &Result{Pipeline: s.best, Failure: r.describe(), Guilty: -1, ByAnother: r.first.tool.Who != "", reducer: r}
	if r.Test != nil {
		result.TestSaid = r.first.messages
	}
	if err != nil {
		return result, err
	}
	if err := r.confirm(ctx, s.best, lastRuns); err != nil {
		if isNoFailure(err) {
			return nil, err
		}
		return result, err
	}
	result.Guilty = s.guilty()
	return result, nil
}

// newShrinker returns one that starts from a pipeline that is known to fail.
func (r *reducer) newShrinker(p passtree.Pipeline) *shrinker {
	s := &shrinker{
		judge: r.judge, expand: r.expand, simplify: r.Simplify, workers: r.Workers,
		best: p, verdicts: map[string]verdict{p.String(): bad},
	}
	s.changed = func() { r.progress(s.best) }
	return s
}

// Input returns that on which the pipeline fails.
func (result *Result) Input() trial.IR { return result.reducer.subject.Input }

// As returns the result for another case that stands for the same run. It makes no trial.
func (result *Result) As(c trial.Case) *Result {
	r, same := *result.reducer, *result
	c.Limit = r.subject.Limit
	r.subject = c
	same.Pipeline, same.Guilty, same.reducer = c.Pipeline, -1, &r
	return &same
}

// Hangs reports whether the failure is that a run does not end, and after how long.
func (result *Result) Hangs() (time.Duration, bool) {
	first := result.reducer.first
	return result.reducer.subject.Limit, first.tool.How == trial.Hung || first.test.How == trial.Hung
}

func isNoFailure(err error) bool {
	var none *NoFailure
	return errors.As(err, &none)
}

func (r *reducer) progress(best passtree.Pipeline) {
	if r.Progress != nil {
		r.Progress(len(best.Steps()))
	}
}

func (r *reducer) expand(ctx context.Context, p passtree.Pipeline) (passtree.Pipeline, error) {
	return r.subject.With(p).Expand(ctx)
}

func (r *reducer) judge(ctx context.Context, p passtree.Pipeline) (verdict, error) {
	o, err := r.observe(ctx, r.subject.With(p), trial.Case.Try)
	if err != nil {
		return unclear, err
	}
	return r.compare(o), nil
}

// establish runs the user's command, and makes sure that it fails every time.
func (r *reducer) establish(ctx context.Context) error {
	var err error
	if r.first, err = r.observe(ctx, r.subject, trial.Case.Control); err != nil {
		return err
	}
	if r.first.testCannotStart() {
		said, _, _ := strings.Cut(r.first.messages, "\n")
		return fmt.Errorf("the test cannot be started: it %s: %s", r.first.test, printable.Line(said))
	}
	r.subject.Limit = cmp.Or(r.subject.Limit, trial.LimitAfter(r.first.elapsed))
	if r.fails(r.first) {
		// This also shows that the pipeline as text means what the user's flags do.
		return r.confirm(ctx, r.subject.Pipeline, firstRuns-1)
	}
	for range firstRuns - 1 {
		o, err := r.observe(ctx, r.subject, trial.Case.Control)
		if err != nil {
			return err
		}
		if r.fails(o) {
			return r.flaky()
		}
	}
	return r.doesNotFail()
}

// confirm makes sure that a pipeline fails in the same way each time.
func (r *reducer) confirm(ctx context.Context, p passtree.Pipeline, times int) error {
	return parallel.Each(times, r.Workers, func(int) error {
		o, err := r.observe(ctx, r.subject.With(p), trial.Case.Try)
		if err == nil && r.compare(o) != bad {
			return r.flaky()
		}
		return err
	})
}

func (r *reducer) flaky() error {
	hint := "make it fail every time, or say with --match what the failures share"
	switch {
	case r.first.tool.How == trial.Hung || r.first.test.How == trial.Hung:
		hint = "give a --timeout well above the time of a good run"
	case r.SteadyHint != "":
		hint += "; " + r.SteadyHint
	}
	return &NoFailure{Reason: r.Noun + " fails only sometimes, or not always in the same way", Hint: hint}
}

func (r *reducer) doesNotFail() error {
	first := r.first
	switch {
	case r.Test != nil && !first.tool.OK():
		return &NoFailure{
			Reason: "the test has nothing to judge, as " + first.tool.Sentence(),
			Hint:   "leave out --test to reduce that failure", Messages: first.messages,
		}
	case first.test.Status == trial.Abstained.Status:
		return &NoFailure{
			Reason: "the test cannot tell for the whole pipeline: it " + first.test.String(),
			Hint:   "it must fail for the whole pipeline, with another status", Messages: first.messages,
		}
	case first.test.OK():
		return &NoFailure{Reason: r.Noun + " does not fail: the test passes", Hint: "the test must end with a status other than 0 for a wrong result"}
	case r.Match != nil:
		return &NoFailure{Reason: r.Noun + " does not fail in that way: nothing that it prints matches --match", Messages: first.messages}
	}
	return &NoFailure{Reason: r.Noun + " does not fail", Hint: "for a wrong result give --test or --match, and for a slow pass --timeout"}
}
