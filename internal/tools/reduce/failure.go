package reduce

import (
	"cmp"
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
func (r *reducer) observe(ctx context.Context, c trial.Case, try func(trial.Case, context.Context) (trial.Outcome, error)) (outcome, error) {
	last, err := try(c, ctx)
	defer last.Discard()
	if err != nil {
		return outcome{}, err
	}
	o := outcome{tool: last.Ending, complaints: trial.Complaints(last.Messages), elapsed: last.Elapsed}
	if r.Test != nil && last.OK() {
		output := last.IR
		last, err = trial.Within(ctx, r.subject.Limit, func(ctx context.Context) (trial.Outcome, error) { return r.Test(ctx, c.Input, output) })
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

// byLine makes ^ and $ those of a line, as in grep.
const byLine = "(?m)"

// CompilePattern turns a user's text into a [Config.Match].
func CompilePattern(text string) (*regexp.Regexp, error) {
	if _, err := regexp.Compile(text); err != nil { // the message quotes the user's text alone
		return nil, err
	}
	return regexp.Compile(byLine + text)
}

func quotePattern(pattern *regexp.Regexp) string {
	return printable.Quote(strings.TrimPrefix(pattern.String(), byLine))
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
	return repeats(o.complaints, first.complaints[0])
}

// describe returns a sentence on the first failure, without its full stop.
func (r *reducer) describe() string {
	first := r.first
	switch {
	case r.Test != nil && r.Match != nil:
		return "the test " + first.test.String() + ", and what it printed matched " + quotePattern(r.Match)
	case r.Test != nil:
		return "the test " + first.test.String()
	case r.Match != nil:
		return "what was printed matched " + quotePattern(r.Match)
	case len(first.complaints) > 0 && first.tool.How != trial.Hung:
		return first.tool.Sentence() + ", saying " + printable.Quote(first.complaints[0])
	}
	return first.tool.Sentence()
}

// incidental matches what differs between runs, or with the passes that came before.
var incidental = lazy.Regexp(`0x[0-9a-fA-F]+|%[\w.]+|\^bb\d+`)

// repeats reports whether one of the complaints is another one, but for what is incidental.
func repeats(complaints []string, other string) bool {
	essence := func(complaint string) string { return incidental().ReplaceAllString(complaint, "_") }
	return slices.ContainsFunc(complaints, func(complaint string) bool { return essence(complaint) == essence(other) })
}

// The statuses by which a shell reports a signal start above the first, and timeout(1) ends with the second.
const (
	signalStatuses = 128
	timeoutStatus  = 124
)

// ShowsIn reports whether the failure shows in the outcome of a shell script that runs the
// tool and then any test, under timeout(1) if the failure is a hang.
func (result *Result) ShowsIn(script trial.Outcome) bool {
	r := result.reducer
	want, got := r.first.tool, script.Ending
	if r.Test != nil {
		want = r.first.test
	}
	matched, err := r.matches(script)
	switch {
	case err != nil || r.Match != nil && !matched:
		return false
	case r.Match != nil && r.Test == nil:
		return true
	case want.How == trial.Hung:
		return got.Status == timeoutStatus
	case r.Test == nil && len(r.first.complaints) > 0 && !repeats(trial.Complaints(script.Messages), r.first.complaints[0]):
		return false
	case want.How == trial.Crashed:
		return got.How == trial.Crashed || got.Status > signalStatuses
	}
	return got.How == trial.Failed && got.Status == cmp.Or(want.Status, 1) // a wrong result has no status of its own
}
