package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/source/project"
	"github.com/pipeopt/pipeopt/internal/tools/chain"
	"github.com/pipeopt/pipeopt/internal/tools/job"
)

const pipeFlag = "command"

// bindPipe defines -c.
func bindPipe(cmd *cobra.Command) {
	cmd.Flags().StringP(pipeFlag, "c", "", "take this shell `PIPE` of several tools in place of one command")
}

// pipesOf returns those of -c or of a lit test, and false if the arguments are one tool's command.
func pipesOf(cmd *cobra.Command, args []string) (pipes []chain.Pipe, given bool, err error) {
	if flag := cmd.Flag(pipeFlag); flag.Changed {
		return chain.InShell(flag.Value.String()), true, nil
	}
	if len(args) > 1 || cmd.ArgsLenAtDash() >= 0 || cmdline.FamilyOf(args[0]) != cmdline.Other {
		return nil, false, nil
	}
	if info, err := os.Stat(args[0]); err != nil || !info.Mode().IsRegular() {
		return nil, false, nil //nolint:nilerr // it may be a program on PATH
	}
	settings := &project.File{}
	if dir, err := filepath.Abs(filepath.Dir(args[0])); err == nil && project.Find(dir) != "" {
		if settings, err = project.Load(project.Find(dir)); err != nil {
			return nil, true, err
		}
	}
	if pipes, err = chain.InTest(args[0], settings.Substitutions); err == nil && pipes == nil {
		err = console.UsageError(cmd, "%s has no RUN: line; for a reproducer, name the tool, as in `-- mlir-opt FILE`", printable.Quote(args[0]))
	}
	return pipes, true, err
}

// opener opens the tools that a shell command names, of which some may run no pass.
func (a *app) opener(options job.Options) chain.Opener {
	options.MayLackPasses = true
	return func(ctx context.Context, command []string, stdin io.Reader) (*job.Job, error) {
		options.Stdin = stdin
		return a.openJob(ctx, command, options)
	}
}

// withChain calls use for the first of the pipes that fails, or else for the first that runs passes.
func (a *app) withChain(cmd *cobra.Command, pipes []chain.Pipe, limit time.Duration, options job.Options, use func(context.Context, *chain.Chain) error) error {
	options.Guarded = &job.Guarded{}
	options.Guarded.Guard(cmd.Flags().Args()...) // the lit test
	for _, pipe := range pipes {
		options.Guarded.Guard(pipe.Paths...)
	}
	return a.interruptibly(cmd, func(ctx context.Context) error {
		var chosen *chain.Chain
		for _, pipe := range pipes {
			if pipe.Cut != "" {
				a.Stderr.Printf("%s A part of a pipe is left out: %s.\n", a.Stderr.Paint(console.Yellow, "Note:"), pipe.Cut)
			}
			c, err := chain.Open(ctx, pipe, limit, a.opener(options))
			if err != nil {
				return err
			}
			defer c.Close()
			if c != nil && !c.Failure.OK() {
				return use(ctx, c)
			}
			chosen = cmp.Or(chosen, c)
		}
		if chosen == nil {
			return errors.New("no command there runs opt or a tool built on mlir-opt, which is known by a name that ends in -opt or by --pass-pipeline")
		}
		return use(ctx, chosen)
	})
}
