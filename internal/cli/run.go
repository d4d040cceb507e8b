package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/signals"
	"github.com/pipeopt/pipeopt/internal/catalog/release"
	"github.com/pipeopt/pipeopt/internal/cli/commands"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/tools/cached"
	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/internal/tools/process"
	"github.com/pipeopt/pipeopt/internal/tools/store"
	"github.com/pipeopt/pipeopt/internal/trial"
	"github.com/pipeopt/pipeopt/pipeline"
)

// onlyCachedFlag is for the compiles of `tune`, and no promise to users.
const onlyCachedFlag = "only-cached"

func (a *app) runCommand() *cobra.Command {
	var where storeFlags
	var parts commands.KeyParts
	var options cached.Options
	cmd := &cobra.Command{
		Use:     "run [flags] -- PROGRAM ARG...",
		GroupID: commands.GroupProject,
		Short:   "Run a compiler through the cache",
		Long: `Run mlir-opt, a tool built on it, mlir-translate, opt or llc through a compile cache.
The output file, both streams and the status are those of the command alone. Only
successes are stored, and a command that cannot be cached soundly runs uncached.

--part, --file, --env-var and --tool add what your own passes read.`,
		Example: `  pipeopt run -- mlir-opt-22 in.mlir --pass-pipeline='builtin.module(cse)' -o out.mlir
  pipeopt run --explain -- opt-22 -O2 in.ll -o out.bc
  pipeopt run --remote redis://cache:6379 --remote-read-only -- llc-22 out.bc -o out.s`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return console.UsageError(cmd, "there is no command; give one after --")
			}
			request, err := a.request(args, &parts)
			if err != nil {
				return err
			}
			return a.run(request, &where, options)
		},
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false) // so the -- can be left out
	flags.BoolVar(&options.Explain, "explain", false, "say whether it is a hit, what differs on a miss, or why it runs uncached")
	flags.BoolVar(&options.Verify, "verify", false, "on a hit, run the tool too, and fail if the results differ")
	flags.BoolVar(&options.OnlyCached, onlyCachedFlag, false, "")
	cobra.CheckErr(flags.MarkHidden(onlyCachedFlag))
	where.bindLocal(cmd)
	where.bindRemote(cmd)
	parts.Bind(cmd)
	parts.BindToolID()
	return cmd
}

// run works on this process's own streams, and may replace or end the process.
func (a *app) run(request cached.Request, where *storeFlags, options cached.Options) error {
	explain := func(err error) {
		if options.Explain {
			a.Stderr.Printf("pipeopt: %s\n", printable.Line(err.Error()))
		}
	}
	var ending process.Ending
	var err error
	options.Store, err = where.open(explain)
	switch {
	case errors.Is(err, store.ErrNoFolder) && !options.OnlyCached:
		explain(fmt.Errorf("uncached: %w", err))
		ending, err = process.Replace(request.Command)
	case err != nil:
		return err
	default:
		ending, err = cached.Run(request, options)
	}

	switch {
	case errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist):
		return console.ExitError{Status: trial.NotFound, Err: err}
	case err != nil && ending == process.Ending{}:
		return console.ExitError{Status: trial.NotExecutable, Err: err}
	case ending.How == process.Signaled:
		signals.DieBy(ending.Signal)
	}
	return console.Exit(ending.Status)
}

// commandKey returns the key that run uses for a command, unless its tool refuses it.
func (a *app) commandKey(command []string, parts *commands.KeyParts) (pipeline.Key, error) {
	request, err := a.request(command, parts)
	if err != nil {
		return pipeline.Key{}, err
	}
	key, doubt, err := cached.KeyOf(request)
	switch {
	case doubt != nil && a.toolRefuses(command):
		return pipeline.Key{}, doubt
	case err != nil:
		return pipeline.Key{}, fmt.Errorf("there is no key, and the command would run uncached: %w", err)
	}
	return key.(pipeline.Key), nil
}

// toolRefuses asks the tool, without running a pass. A catalog can be stricter than its tool.
func (a *app) toolRefuses(command []string) bool {
	ctx, stop := signals.Interruptible(context.Background())
	defer stop()
	return job.Refuses(ctx, command, commands.Grammar())
}

func (a *app) request(command []string, parts *commands.KeyParts) (cached.Request, error) {
	added, err := parts.Collect()
	if err != nil {
		return cached.Request{}, err
	}
	selected, err := a.Selected()
	if err != nil {
		return cached.Request{}, err
	}
	return cached.Request{
		Command: command,
		Stdin:   a.Stdin,
		ToolID:  parts.ToolID(),
		Files:   parts.Paths(),
		Grammar: commands.Grammar(),
		Key: func(passes []*model.Node, own []cached.Part) (cached.Key, error) {
			return commands.PipelineOf(passes).Key(append(keyParts(own), added...)...)
		},
		Fit: func(program release.Program) release.Fit { return a.Shelf.For(program, selected) },
	}, nil
}

func keyParts(parts []cached.Part) []pipeline.KeyPart {
	converted := make([]pipeline.KeyPart, len(parts))
	for i, part := range parts {
		if part.IsFile {
			converted[i] = pipeline.FilePart(part.Name, part.Value)
		} else {
			converted[i] = pipeline.Part(part.Name, part.Value)
		}
	}
	return converted
}
