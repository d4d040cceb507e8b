package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pipeopt/pipeopt/internal/cli/commands"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/cli/show"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/tools/chain"
	"github.com/pipeopt/pipeopt/internal/tools/instrument"
	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/internal/tools/trace"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// runDiffer is one run of `pipeopt diff --run`.
type runDiffer struct {
	*app
	wanted  bool
	html    string
	timeout time.Duration
}

// addRunToDiff gives `diff` what only this program can do: a driver's own `diff` starts no tool.
func (a *app) addRunToDiff(diff *cobra.Command) {
	c := &runDiffer{app: a}
	ofKeys := map[string]bool{}
	diff.Flags().VisitAll(func(flag *pflag.Flag) { ofKeys[flag.Name] = true })
	diff.Long += `

With --run, A and B are each a whole command in quotes. Both are run, and the first pass
after which their IR differs is shown. The status is 0 if they end with the same IR.`
	diff.Flags().BoolVar(&c.wanted, "run", false, "run two whole commands, and compare their IR after each pass")
	diff.Flags().StringVar(&c.html, "html", "", "with --run, write a page that shows the IR of both to `FILE`")
	diff.Flags().DurationVar(&c.timeout, "timeout", 0, "with --run, count a run as hung after this `TIME`, such as 10s")
	commands.FlagsTake(diff, commands.Files, "html")
	compareKeys := diff.RunE
	diff.RunE = func(cmd *cobra.Command, args []string) error {
		var misplaced error
		cmd.Flags().Visit(func(flag *pflag.Flag) {
			if c.wanted && ofKeys[flag.Name] {
				misplaced = console.UsageError(cmd, "--%s does not go with --run", flag.Name)
			} else if !c.wanted && (flag.Name == "html" || flag.Name == "timeout") {
				misplaced = console.UsageError(cmd, "--%s goes with --run", flag.Name)
			}
		})
		switch {
		case misplaced != nil:
			return misplaced
		case !c.wanted:
			return compareKeys(cmd, args)
		case len(args) != 2:
			return console.UsageError(cmd, "--run takes two commands, each in quotes, not %d", len(args))
		case c.timeout < 0 || c.html == "-":
			return console.UsageError(cmd, "--timeout cannot be negative, and --html takes a file")
		}
		return c.interruptibly(cmd, func(ctx context.Context) error { return c.asTrouble(c.run(ctx, args)) })
	}
}

// asTrouble keeps the status 1 for runs that differ.
func (c *runDiffer) asTrouble(err error) error {
	var refusal *trial.Refusal
	var exit console.ExitError
	switch {
	case err == nil || errors.Is(err, context.Canceled) || errors.As(err, &exit):
		return err
	case errors.As(err, &refusal):
		c.showFailure(err.Error(), refusal.Messages, "")
		return console.Exit(console.ExitTrouble)
	}
	return console.ExitError{Status: console.ExitTrouble, Err: err}
}

func (c *runDiffer) run(ctx context.Context, args []string) error {
	line := console.NewStatusLine(c.Stderr)
	defer line.Show("")
	var sides [2]trace.Side
	var families [2]cmdline.Family
	for i, name := range []string{"A", "B"} {
		line.Show("running " + name)
		j, err := chain.OpenOne(ctx, args[i], c.opener(job.Options{}))
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		defer j.Close()
		if families[i] = j.Family(); (families[0] == cmdline.Opt) != (families[i] == cmdline.Opt) {
			return errors.New("the IR of opt cannot be compared with that of an MLIR tool")
		}
		if sides[i], err = c.trace(ctx, j); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	line.Show("comparing")
	// The passes of a pipeline cannot be lined up with that pipeline as a whole.
	for i, side := range sides {
		if !side.Folded && sides[1-i].Folded {
			whole, err := trace.Run(ctx, side.Case, trace.Config{AsWritten: true})
			if err != nil {
				return err
			}
			whole.Command, sides[i].Report = side.Command, whole
		}
	}
	comparison, err := trace.Compare(ctx, sides, c.html != "")
	if line.Show(""); err == nil {
		err = show.Comparison(c.Stdout, c.Stderr, comparison)
	}
	if err == nil && c.html != "" {
		err = c.writePage(c.html, func(w io.Writer) error { return comparison.WriteHTML(ctx, w) })
	}
	if err == nil && !comparison.Same {
		return console.Exit(1)
	}
	return err
}

func (c *runDiffer) trace(ctx context.Context, j *job.Job) (side trace.Side, err error) {
	compiler, err := instrument.Compiler(ctx, j)
	if err = cmp.Or(err, j.Protect(c.html)); err != nil {
		return side, err
	}
	side.Case = j.Case(compiler, c.timeout)
	if side.Report, err = trace.Run(ctx, side.Case, trace.Config{}); err == nil {
		side.Command = j.CommandLine(nil, "")
	}
	return side, err
}
