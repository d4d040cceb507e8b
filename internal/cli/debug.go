package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/signals"
	"github.com/pipeopt/pipeopt/internal/cli/commands"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/internal/trial"
)

const groupDebug = "debug"

// exitInterrupted is what a shell reports for Ctrl-C.
const exitInterrupted = 130

// addDebugCommands adds the commands that run a user's tool to look into its pipeline.
func (a *app) addDebugCommands(root *cobra.Command) {
	root.AddGroup(&cobra.Group{ID: groupDebug, Title: "Debug a pipeline with its tool:"})
	for _, cmd := range []*cobra.Command{a.expandCommand(), a.traceCommand(), a.reduceCommand(), a.lowerCommand(), a.tuneCommand()} {
		cmd.GroupID = groupDebug
		cmd.Args = takesToolCommand
		cmd.Flags().SetInterspersed(false) // what follows the program is the program's
		commands.ArgumentsAre(cmd, commands.Files)
		root.AddCommand(cmd)
	}
	all := root.Commands()
	a.addRunToDiff(all[slices.IndexFunc(all, func(cmd *cobra.Command) bool { return cmd.Name() == "diff" })])
}

func takesToolCommand(cmd *cobra.Command, args []string) error {
	if pipe := cmd.Flags().Lookup(pipeFlag); pipe != nil && pipe.Changed {
		return console.Takes(0, "no further command beside -c")(cmd, args)
	}
	if len(args) == 0 {
		return console.UsageError(cmd, "%s takes a tool's whole command after --, as in `-- mlir-opt in.mlir --cse`", cmd.Name())
	}
	return nil
}

// withJob calls use, and cleans up after it even on an interrupt.
func (a *app) withJob(cmd *cobra.Command, args []string, options job.Options, use func(context.Context, *job.Job) error) error {
	return a.interruptibly(cmd, func(ctx context.Context) error {
		options.Stdin = a.Stdin
		if file, ok := a.Stdin.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
			options.Stdin = nil
		}
		j, err := a.openJob(ctx, args, options)
		if err != nil {
			return err
		}
		defer j.Close()
		return use(ctx, j)
	})
}

// interruptibly calls use with a context that an interrupt ends, and reports a tool's refusal.
func (a *app) interruptibly(cmd *cobra.Command, use func(context.Context) error) error {
	ctx, stop := signals.Interruptible(cmd.Context())
	defer stop()
	release := a.holdBrokenPipe()
	defer release()
	err := use(ctx)
	var refusal *trial.Refusal
	switch {
	case errors.Is(err, context.Canceled):
		return console.Exit(exitInterrupted)
	case errors.As(err, &refusal):
		a.showFailure(err.Error(), refusal.Messages, "")
		return console.Exit(console.ExitInvalid)
	}
	return err
}

func (a *app) openJob(ctx context.Context, command []string, options job.Options) (*job.Job, error) {
	fit, err := a.Fit(command[0])
	if err != nil {
		return nil, err
	}
	if fit.Own {
		options.Flags = fit.Catalog.FlagKinds
	}
	options.Grammar = commands.Grammar()
	return job.Open(ctx, command, options)
}

// holdBrokenPipe keeps a reader that stops early, such as head, from ending this process
// before it has cleaned up. The function that it returns lets that ending happen.
func (a *app) holdBrokenPipe() (release func()) {
	restore := signals.SurviveClosedPipes()
	return func() {
		restore()
		if errors.Is(a.Stdout.Err(), syscall.EPIPE) {
			signals.DieBy(syscall.SIGPIPE)
		}
	}
}

// showFailure reports a problem, with what the tool said about it.
func (a *app) showFailure(problem, messages, hint string) {
	a.Stderr.Printf("%s %s\n", a.Stderr.Paint(console.Red, "pipeopt:"), printable.Line(problem))
	a.Stderr.Quote(trial.Shorten(messages))
	if hint != "" {
		a.Stderr.Printf("  %s %s\n", a.Stderr.Paint(console.Cyan, "hint:"), hint)
	}
}

// writePage writes a file only once all of its page has been made.
func (a *app) writePage(path string, write func(io.Writer) error) error {
	var page strings.Builder
	if err := write(&page); err != nil {
		return err
	}
	return a.Output(path, page.String())
}
