package reduce

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// outcome is what one run of the tool, and perhaps the test, came to.
type outcome struct {
	tool, test trial.Ending // the test's is zero if it did not run
	complaints []string     // the tool's errors, without their places
	matched    bool
	messages   string // those of whichever ran last
	elapsed    time.Duration
}

// lacksItsProgram matches what a shell or an interpreter says of a missing program or
// script. The test's status does not show that, if it is early in a pipe.
var lacksItsProgram = lazy.Regexp(`(?m): (?:command )?not found$|(?i:can't|cannot|could not) open .*No such file`)

func (o outcome) testCannotStart() bool {
	return o.test.Status == trial.NotExecutable || o.test.Status == trial.NotFound ||
		o.test.How == trial.Failed && lacksItsProgram().MatchString(o.messages)
}

// observe makes a trial, and runs the test if there is one.
func (r *reducer) observe(ctx context.Context, try func(context.Context) (trial.Outcome, error)) (outcome, error) {
	last, err := try(ctx)
	defer last.Discard()
	if err != nil {
		return outcome{}, err
	}
	o := outcome{tool: last.Ending, complaints: complaintsOf(last.Messages), elapsed: last.Elapsed}
	if r.Test != nil && last.OK() {
		output := last.IR
		last, err = trial.Within(ctx, r.subject.Limit, func(ctx context.Context) (trial.Outcome, error) { return r.Test(ctx, output) })
		if err != nil {
			return outcome{}, err
		}
		o.test = last.Ending
		o.elapsed += last.Elapsed
	}
	o.messages = last.Messages
	o.matched, err = r.matches(last)
	return o, err
}

func (r *reducer) matches(o trial.Outcome) (bool, error) {
	if r.Match == nil {
		return false, nil
	}
	output, err := trial.Read(o.IR)
	return r.Match.MatchString(o.Messages) || r.Match.Match(output), err
}

// fails reports whether an outcome is a failure of the kind that the user asked about.
func (r *reducer) fails(o outcome) bool {
	switch {
	case r.Match != nil && !o.matched:
		return false
	case r.Test != nil:
		return o.tool.OK() && !o.test.OK() && o.test.Status != trial.Abstained.Status && !o.testCannotStart()
	case r.Match != nil:
		return true
	}
	return !o.tool.OK() && o.tool != trial.Abstained
}

// compare judges an outcome by the first one.
func (r *reducer) compare(o outcome) verdict {
	switch {
	case r.fails(o) && r.sameFailure(o):
		return bad
	case o.tool.OK() && (r.Test == nil || o.test.OK()):
		return good
	}
	return unclear
}

func (r *reducer) sameFailure(o outcome) bool {
	first := r.first
	switch {
	case r.Test != nil:
		return (o.test.How == trial.Hung) == (first.test.How == trial.Hung)
	case r.Match != nil:
		return true
	case o.tool != first.tool:
		return false
	case first.tool.How == trial.Hung:
		return true
	case len(first.complaints) == 0:
		// A crash may follow other errors, but a silent failure is not a spoken one.
		return first.tool.How == trial.Crashed || len(o.complaints) == 0
	}
	// Threads can change the order of errors.
	return slices.Contains(o.complaints, first.complaints[0])
}

// describe returns a sentence on the first failure, without its full stop.
func (r *reducer) describe() string {
	first := r.first
	switch {
	case r.Test != nil:
		return "the test " + first.test.String()
	case r.Match != nil:
		return "what was printed matched the pattern"
	case len(first.complaints) > 0 && first.tool.How != trial.Hung:
		return first.tool.Sentence() + ", saying " + printable.Quote(first.complaints[0])
	}
	return first.tool.Sentence()
}

var (
	// What ends the process, whatever was said before.
	fatalError = lazy.Regexp(`(?m)(LLVM ERROR: .*|Assertion .*failed.*|UNREACHABLE executed.*|AddressSanitizer: [a-zA-Z-]+)`)
	// A diagnostic can quote another. The greedy start skips the places of both.
	diagnostic = lazy.Regexp(`(?m)^(?:.*[: ])?error: (.*)`)
	// opt says that it cannot read a pipeline or an input after its own name alone.
	afterProgram = lazy.Regexp(`(?m)^\S*opt\S*: (.*)`)
	// What differs between runs, or with the passes that came before.
	incidental = lazy.Regexp(`0x[0-9a-fA-F]+|%[\w.]+|\^bb\d+`)
)

// complaintsOf returns the errors in a tool's messages, the most telling first.
func complaintsOf(messages string) []string {
	var complaints []string
	for _, pattern := range []*regexp.Regexp{fatalError(), diagnostic(), afterProgram()} {
		for _, match := range pattern.FindAllStringSubmatch(messages, -1) {
			complaints = append(complaints, incidental().ReplaceAllString(strings.TrimSpace(match[1]), "_"))
		}
	}
	return complaints
}
