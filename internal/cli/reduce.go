package cli

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/cli/commands"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/tools/bugreport"
	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/internal/tools/reduce"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// reduction is one run of `pipeopt reduce`.
type reduction struct {
	*app
	config               reduce.Config
	timeout              time.Duration
	test, match, saveDir string
}

func (a *app) reduceCommand() *cobra.Command {
	c := &reduction{app: a}
	cmd := &cobra.Command{
		Use:   "reduce [flags] -- PROGRAM ARG...",
		Short: "Shrink a pipeline while it fails in the same way",
		Long: `Remove passes, options and anchors from a command or a reproducer while it still fails
with the same signal or error, and print what is left as one line. The tool is opt, or one
built on mlir-opt. On Ctrl-C, print the best so far.

A --test gets the tool's output on standard input. Its status means what it does to
git bisect run: 0 is good, 125 cannot tell, and any other is bad.

It exits with 1 if the command does not fail, or fails only sometimes.`,
		Example: `  pipeopt reduce -o bug -- mlir-opt crash-reproducer.mlir
  pipeopt reduce --timeout 5s -- opt -O2 hangs.ll
  pipeopt reduce --test ./check-sums.sh -- mlir-opt in.mlir --pass-pipeline="$PIPELINE"`,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&c.test, "test", "", "the failure is that this shell `COMMAND` finds the output bad")
	flags.StringVar(&c.match, "match", "", "the failure is that the messages or the output match this `REGEXP`")
	flags.DurationVar(&c.timeout, "timeout", 0, "a run that takes longer than this hangs")
	flags.StringVarP(&c.saveDir, "output", "o", "", "save the IR before the guilty pass, and a command that fails on it, in `DIR`")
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
		if _, err := regexp.Compile(c.match); err != nil {
			return console.UsageError(cmd, "--match: %v", err)
		}
		c.config.Match = regexp.MustCompile("(?m)" + c.match) // as in grep, ^ and $ are those of a line
	}
	// The pattern may name a function on the stack.
	return c.withJob(cmd, args, job.Options{Backtrace: c.match != ""}, c.reduce)
}

func (c *reduction) reduce(ctx context.Context, j *job.Job) error {
	var folder *bugreport.Folder
	if c.saveDir != "" {
		var err error
		if folder, err = bugreport.Prepare(j, c.saveDir); err != nil {
			return err
		}
	}
	if c.test != "" {
		if err := job.CheckSyntax(ctx, c.test); err != nil {
			return err
		}
		c.config.Test = func(ctx context.Context, output trial.IR) (trial.Outcome, error) { return j.Pipe(ctx, c.test, output) }
	}
	c.config.SteadyHint = j.SteadyHint()
	line := console.NewStatusLine(c.Stderr)
	c.config.Progress = func(passes int) {
		line.Show(fmt.Sprintf("%s left after %s", console.Count(passes, "pass", "passes"), console.Count(j.Starts(), "run", "runs")))
	}
	result, err := reduce.Reduce(ctx, j.Case(j, c.timeout), c.config)
	var saved *bugreport.Saved
	if err == nil && folder != nil {
		saved, err = folder.Save(ctx, result, c.test)
	}
	line.Show("")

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
	c.Stdout.Result(result.Pipeline.String() + "\n")
	if ctx.Err() != nil {
		c.Stderr.Printf("Interrupted. This is the best so far, with %s.\n", console.Count(len(result.Pipeline.Steps()), "pass", "passes"))
	} else if err == nil {
		c.explain(j, result, saved)
	}
	return err
}

func (c *reduction) explain(j *job.Job, result *reduce.Result, saved *bugreport.Saved) {
	steps := result.Pipeline.Steps()
	c.Stderr.Printf("The failure: %s.\n", result.Failure)
	c.Stderr.Quote(trial.Shorten(result.TestSaid))
	needs := fmt.Sprintf("It needs %s, found in %s.", console.Count(len(steps), "pass", "passes"), console.Count(j.Starts(), "run", "runs"))
	switch {
	case len(steps) == 0 && c.test != "":
		c.Stderr.Printf("It needs no pass at all, so the cause is in the input, the other flags or the test itself.\n")
		c.Stderr.Printf("If the test cannot judge IR that is not lowered, it must end with status 125 for that.\n")
	case len(steps) == 0:
		c.Stderr.Printf("It needs no pass at all, so the cause is in the input or the other flags.\n")
	case result.Guilty < 0:
		c.Stderr.Printf("%s No pass is shown to be guilty: without any one of them, the run still does not end well.\n", needs)
	default:
		c.Stderr.Printf("%s The guilty pass is %s.\n", needs, printable.Line(steps[result.Guilty].Pass.Name))
	}
	if saved == nil {
		return
	}
	what := "the input"
	if len(steps) > 0 {
		what = "the IR before " + steps[saved.Before].Pass.Name
	}
	if saved.Before < result.Guilty {
		what += ", as the failure does not survive a later cut"
	}
	c.Stderr.Printf("%s holds %s. This command, in %s, was run and fails in the same way:\n",
		printable.Line(saved.IR), printable.Line(what), printable.Line(saved.Script))
	c.Stderr.Quote(saved.Command)
}
