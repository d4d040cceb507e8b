package reduce

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/internal/tools/process"
)

// cannotTell is the status with which a test abstains, as for `git bisect run`.
const cannotTell = 125

// outcome is what one run of the tool, and perhaps the test, came to.
type outcome struct {
	tool, test process.Ending // the test's is zero if it did not run
	complaints []string       // the tool's errors, without their places
	matched    bool
	messages   string // the standard error of whichever ran last
	elapsed    time.Duration
}

// observe runs the tool, and the test if there is one.
func (r *reducer) observe(ctx context.Context, run job.Run) (outcome, error) {
	run.Output = r.job.NewFile()
	defer os.Remove(run.Output) //nolint:errcheck // the scratch folder goes anyway
	run.Timeout = r.timeout
	run.Backtrace = r.Match != nil // the pattern may name a function
	result, err := r.job.Run(ctx, run)
	if err != nil {
		return outcome{}, err
	}
	o := outcome{tool: result.Ending, messages: string(result.Stderr), elapsed: result.Elapsed}
	o.complaints = complaintsOf(o.messages)

	switch {
	case r.Test != "" && result.OK():
		tested, err := r.runTest(ctx, run.Output, result.Stdout)
		o.test = tested.Ending
		o.messages = string(tested.Stderr)
		o.elapsed += tested.Elapsed
		o.matched = r.matches(tested.Stdout, tested.Stderr)
		return o, err
	case r.Match != nil:
		output, err := readOutput(run.Output, result.Stdout)
		o.matched = r.matches(result.Stderr, output)
		return o, err
	}
	return o, nil
}

func (r *reducer) matches(texts ...[]byte) bool {
	return r.Match != nil && slices.ContainsFunc(texts, r.Match.Match)
}

// readOutput returns what the tool would have written to standard output. A tool that
// fails leaves no file.
func readOutput(path string, printed []byte) ([]byte, error) {
	output, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return printed, nil
	}
	return append(printed, output...), err
}

func (r *reducer) runTest(ctx context.Context, outputFile string, printed []byte) (process.Result, error) {
	output, err := readOutput(outputFile, printed)
	if err != nil {
		return process.Result{}, err
	}
	shell := testShell(r.Test)
	command := r.job.Scratch.Confine(process.Command{Path: shell[0], Args: shell[1:], Stdin: bytes.NewReader(output), Timeout: r.timeout})
	command.Dir = "" // the test's paths start at the user's folder
	return process.Run(ctx, command)
}

func testShell(test string) []string {
	if runtime.GOOS == "windows" {
		return []string{"cmd", "/c", test}
	}
	return []string{"sh", "-c", test}
}

// fails reports whether an outcome is a failure of the kind that the user asked about.
func (r *reducer) fails(o outcome) bool {
	switch {
	case r.Match != nil && !o.matched:
		return false
	case r.Test != "":
		return o.tool.OK() && !o.test.OK() && o.test.Status != cannotTell
	case r.Match != nil:
		return true
	}
	return !o.tool.OK()
}

// compare judges an outcome by the first one.
func (r *reducer) compare(o outcome) verdict {
	switch {
	case r.fails(o) && r.sameFailure(o):
		return bad
	case o.tool.OK() && (r.Test == "" || o.test.OK()):
		return good
	}
	return unclear
}

func (r *reducer) sameFailure(o outcome) bool {
	first := r.first
	switch {
	case r.Test != "":
		return (o.test.How == process.Hung) == (first.test.How == process.Hung)
	case r.Match != nil:
		return true
	case o.tool != first.tool:
		return false
	case first.tool.How == process.Hung:
		return true
	case len(first.complaints) == 0:
		// A crash may follow other errors, but a silent failure is not a spoken one.
		return first.tool.How == process.Signaled || len(o.complaints) == 0
	}
	// Threads can change the order of errors.
	return slices.Contains(o.complaints, first.complaints[0])
}

// describe returns a sentence on the first failure, without its full stop.
func (r *reducer) describe() string {
	first := r.first
	switch {
	case r.Test != "":
		return "the test " + first.test.String()
	case r.Match != nil:
		return "what was printed matched the pattern"
	case len(first.complaints) > 0 && first.tool.How != process.Hung:
		return "the tool " + first.tool.String() + ", saying " + printable.Quote(first.complaints[0])
	}
	return "the tool " + first.tool.String()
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
