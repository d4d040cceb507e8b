package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/cli/commands"
	"github.com/pipeopt/pipeopt/internal/tools/job"
)

func (a *app) expandCommand() *cobra.Command {
	var oneLine bool
	cmd := &cobra.Command{
		Use:   "expand [flags] -- PROGRAM ARG...",
		Short: "Show the passes that a tool will really run",
		Long: `Ask opt, or a tool built on mlir-opt, for the passes of a command or a reproducer, with
registered pipelines expanded and defaults filled in. No pass runs.

The tool's account can leave out settings, so running it may give another result.`,
		Example: `  pipeopt expand -- mlir-opt --sparsifier
  pipeopt expand -- opt -passes='default<O2>'`,
	}
	cmd.Flags().BoolVar(&oneLine, "oneline", false, "print one line, as the tool takes it")
	commands.AlsoNamed(cmd, "oneline", "one-line")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.withJob(cmd, args, job.Options{WithoutInput: true}, func(ctx context.Context, j *job.Job) error {
			passes, err := j.Dump(ctx, j.Pipeline)
			if err != nil {
				return err
			}
			if oneLine {
				a.Stdout.Result(passes.String() + "\n")
			} else {
				a.Stdout.Result(passes.Layout())
			}
			return nil
		})
	}
	return cmd
}
