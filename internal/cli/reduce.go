package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/cli/commands"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/tools/bugreport"
	"github.com/pipeopt/pipeopt/internal/tools/chain"
	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/internal/tools/reduce"
	"github.com/pipeopt/pipeopt/internal/tools/results"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// reduction is one run of `pipeopt reduce`.
type reduction struct {
	*app
	config               reduce.Config
	timeout              time.Duration
	test, match, saveDir string
	wrongResult          bool
	results              results.Config

	line *console.StatusLine
}

func (a *app) reduceCommand() *cobra.Command {
	c := &reduction{app: a}
	cmd := &cobra.Command{
		Use:   "reduce [flags] {-- PROGRAM ARG... | -c PIPE | TEST}",
		Short: "Shrink a pipeline and its input while they fail in the same way",
		Long: `Remove passes, options and anchors from a command, a reproducer, a pipe or a lit test while
it still fails with the same signal or error, and print what is left as one line. With -o,
shrink the IR too, and write a bug report. On Ctrl-C, keep the best so far.

A --test gets the tool's output on standard input. Its status means what it does to
git bisect run: 0 is good, 125 cannot tell, and any other is bad.

It exits with 1 if the command does not fail, or fails only sometimes.`,
		Example: `  pipeopt reduce -o bug -- mlir-opt crash-reproducer.mlir
  pipeopt reduce --timeout 5s -- opt -O2 hangs.ll
  pipeopt reduce --wrong-result -- mlir-opt in.mlir --pass-pipeline="$PIPELINE"
  pipeopt reduce test/tile.mlir`,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&c.test, "test", "", "the failure is that this shell `COMMAND` finds the output bad")
	flags.StringVar(&c.match, "match", "", "the failure is that the messages or the output match this `REGEXP`")
	flags.DurationVar(&c.timeout, "timeout", 0, "count a run as hung after this `TIME`, such as 10s")
	flags.StringVarP(&c.saveDir, "output", "o", "", "shrink the IR too, and save it with a script and a report in `DIR`")
	flags.BoolVar(&c.wrongResult, "wrong-result", false, "the failure is that the passes change what the program prints or returns")
	flags.StringVar(&c.results.Entry, "entry", "main", "with --wrong-result, run the function of this `NAME`")
	flags.Float64Var(&c.results.Tolerance, "tolerance", 0, "with --wrong-result, let floats differ by this `SHARE`, such as 1e-5")
	bindPipe(cmd)
	flags.IntVarP(&c.config.Workers, "jobs", "j", 0, "run at most `N` trials at once (default one for each processor)")
	commands.FlagsTake(cmd, commands.Files, "output")
	return cmd
}

func (c *reduction) run(cmd *cobra.Command, args []string) error {
	if c.timeout < 0 || c.config.Workers < 0 {
		return console.UsageError(cmd, "--timeout and --jobs cannot be negative")
	}
	for _, name := range []string{"test", "match", "output"} {
		if flag := cmd.Flag(name); flag.Changed && flag.Value.String() == "" {
			return console.UsageError(cmd, "--%s is empty", name)
		}
	}
	if c.match != "" {
		var err error
		if c.config.Match, err = reduce.CompilePattern(c.match); err != nil {
			return console.UsageError(cmd, "--match: %v", err)
		}
	}
	pipes, isPipe, err := pipesOf(cmd, args)
	switch {
	case err != nil:
		return err
	case c.wrongResult && isPipe:
		return console.UsageError(cmd, "--wrong-result takes no pipe or lit test; give the command of the tool that runs the passes, after --")
	case c.wrongResult && (c.test != "" || c.match != ""):
		return console.UsageError(cmd, "--wrong-result takes neither --test nor --match")
	case !c.wrongResult && (cmd.Flag("entry").Changed || cmd.Flag("tolerance").Changed):
		return console.UsageError(cmd, "--entry and --tolerance go with --wrong-result")
	case !(c.results.Tolerance >= 0): // also refuses NaN
		return console.UsageError(cmd, "--tolerance cannot be negative")
	}
	c.line = console.NewStatusLine(c.Stderr)
	options := job.Options{Backtrace: c.match != ""} // the pattern may name a function on the stack
	if isPipe {
		return c.withChain(cmd, pipes, c.timeout, options, c.reduceChain)
	}
	return c.withJob(cmd, args, options, c.reduceJob)
}

// target is what is reduced.
type target struct {
	trial.Case
	link    chain.Link // the last tool that runs passes
	starts  func() int
	text    func(passtree.Pipeline) string
	results *results.Compiler // for a wrong result
}

func (c *reduction) reduceJob(ctx context.Context, j *job.Job) error {
	t := target{Case: j.Case(j, c.timeout), link: chain.Link{Job: j}, starts: j.Starts, text: passtree.Pipeline.String}
	if c.wrongResult {
		if err := c.compareResults(ctx, &t); err != nil {
			return err
		}
	}
	return c.reduce(ctx, t, func(result *reduce.Result) (*reduce.Result, error) { return result, nil })
}

// compareResults makes the target's failure a wrong result, and makes sure that there is one.
func (c *reduction) compareResults(ctx context.Context, t *target) (err error) {
	c.line.Show("running the program")
	c.results.Target, c.results.Limit = targetOf(t.link.Job, []string{"llvm"}), c.timeout
	var first trial.Outcome
	if t.results, err = results.New(ctx, t.link.Job, c.results); err == nil {
		t.Compiler, t.Limit = t.results, 0
		first, err = t.Control(ctx)
	}
	c.line.Show("")
	var unsuited *results.Unsuited
	switch {
	case errors.As(err, &unsuited):
		c.showFailure(unsuited.Error(), unsuited.Messages, "")
	case err != nil:
		return err
	case first.OK() && t.results.IgnoresNumbers():
		c.showFailure("the results agree, apart from long hexadecimal numbers", "", "those are not compared, because some differ from run to run, as addresses do")
	case first.OK() && c.results.Tolerance > 0:
		c.showFailure("the results agree within the tolerance", "", "")
	case first.OK() && t.results.IgnoresStatus():
		c.showFailure("the results agree: the program prints the same with the passes as without", "", "its exit status is not compared, because the entry function returns no integer")
	case first.OK():
		c.showFailure("the results agree: the program prints the same and ends in the same way, with the passes as without", "", "")
	case first.Ending != results.Wrong:
		c.showFailure("the results cannot be compared", first.Messages, "if the tool itself fails, leave out --wrong-result")
	default:
		c.Stderr.Printf("The results differ: %s.\n", first.Messages)
		return nil
	}
	return console.Exit(console.ExitInvalid)
}

func (c *reduction) reduceChain(ctx context.Context, whole *chain.Chain) error {
	t := target{Case: whole.Case(c.timeout), link: whole.Links[len(whole.Links)-1], starts: whole.Starts, text: whole.CommandLine}
	// A report needs only the last tool, with what the others make for it.
	return c.reduce(ctx, t, func(result *reduce.Result) (*reduce.Result, error) {
		parts := whole.Parts(result.Pipeline)
		last := parts[len(parts)-1]
		limit, _ := result.Hangs()
		fed, err := trial.Within(context.WithoutCancel(ctx), limit, func(ctx context.Context) (trial.Outcome, error) { // Ctrl-C saves too
			return chain.Run(ctx, parts[:len(parts)-1], t.Input)
		})
		if err != nil || !fed.OK() {
			return nil, cmp.Or(err, trial.Refuse("make the input of the last tool", fed))
		}
		alone := trial.Case{Compiler: last.Link, Pipeline: last.Passes, Input: fed.IR, Limit: c.timeout}.WithoutControl()
		smaller, err := reduce.Reduce(ctx, alone, c.config)
		if smaller == nil && ctx.Err() != nil {
			return result.As(alone), ctx.Err()
		}
		return smaller, err
	})
}

// reduce shrinks the passes, and then saves a report of the result that ofLastTool makes of that.
func (c *reduction) reduce(ctx context.Context, t target, ofLastTool func(*reduce.Result) (*reduce.Result, error)) error {
	j := t.link.Job
	var folder *bugreport.Folder
	if c.saveDir != "" {
		j.Guard(job.PathsInShell(c.test)...)
		var err error
		if folder, err = bugreport.Prepare(j, c.saveDir); err != nil {
			return err
		}
	}
	if c.test != "" {
		if err := job.CheckSyntax(ctx, c.test); err != nil {
			return err
		}
		c.config.Test = func(ctx context.Context, _, output trial.IR) (trial.Outcome, error) {
			return j.Pipe(ctx, c.test, output)
		}
	}
	c.config.SteadyHint = j.SteadyHint()
	c.config.Progress = func(passes int) {
		c.line.Show(fmt.Sprintf("%s left after %s", console.Count(passes, "pass", "passes"), console.Count(t.starts(), "run", "runs")))
	}
	result, err := reduce.Reduce(ctx, t.Case, c.config)
	c.line.Show("")
	var none *reduce.NoFailure
	switch {
	case errors.As(err, &none):
		c.showFailure(none.Reason, none.Messages, none.Hint)
		return console.Exit(console.ExitInvalid)
	case result == nil && ctx.Err() != nil:
		c.showFailure("interrupted before the command was seen to fail", "", "if it hangs, give --timeout")
		return err
	case result == nil:
		return err
	}
	c.Stdout.Result(t.text(result.Pipeline) + "\n")
	if ctx.Err() != nil {
		c.Stderr.Printf("Interrupted. This is the best so far, with %s.\n", console.Count(len(result.Pipeline.Steps()), "pass", "passes"))
	} else if err == nil {
		c.explain(result, t.starts())
		if len(result.Pipeline.Steps()) == 0 && startsWithMark(t.Input) {
			c.Stderr.Printf("The input starts with a byte-order mark, which the tools do not read.\n")
		}
	}
	if folder == nil || err != nil && ctx.Err() == nil {
		return err
	}
	if result, err = ofLastTool(result); result == nil {
		return fmt.Errorf("nothing is saved: %w", err)
	}
	return c.report(ctx, t, result, folder)
}

func (c *reduction) explain(result *reduce.Result, starts int) {
	steps := result.Pipeline.Steps()
	c.Stderr.Printf("The failure: %s.\n", result.Failure)
	c.Stderr.Quote(trial.Shorten(result.TestSaid))
	needs := fmt.Sprintf("It needs %s, found in %s.", console.Count(len(steps), "pass", "passes"), console.Count(starts, "run", "runs"))
	switch {
	case len(steps) == 0 && c.test != "":
		c.Stderr.Printf("It needs no pass at all, so the cause is in the input, the other flags or the test itself.\n")
		c.Stderr.Printf("If the test cannot judge IR that is not lowered, it must end with status 125 for that.\n")
	case len(steps) == 0 && result.ByAnother:
		c.Stderr.Printf("It fails so without any pass too, so no pass is to blame, unless by leaving its work undone. `trace` shows what each did.\n")
	case len(steps) == 0:
		c.Stderr.Printf("It needs no pass at all, so the cause is in the input or the other flags.\n")
	case result.Guilty < 0:
		c.Stderr.Printf("%s No pass is shown to be guilty: without any one of them, the run still does not end well.\n", needs)
	default:
		c.Stderr.Printf("%s The guilty pass is %s.\n", needs, printable.Line(steps[result.Guilty].Pass.Name))
	}
}

func startsWithMark(ir trial.IR) bool {
	text, _ := trial.Read(ir) // the tool has just read it
	return bytes.HasPrefix(text, []byte("\ufeff"))
}
