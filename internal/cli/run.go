package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"os/exec"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/cli/commands"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/tools/cached"
	"github.com/pipeopt/pipeopt/internal/tools/process"
	"github.com/pipeopt/pipeopt/internal/tools/store"
	"github.com/pipeopt/pipeopt/passes/llvm"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
)

// A shell's statuses for a program that it cannot start.
const (
	exitNotExecutable = 126
	exitNotFound      = 127
)

func (a *app) runCommand() *cobra.Command {
	var where storeFlags
	var parts commands.KeyParts
	var options cached.Options
	cmd := &cobra.Command{
		Use:     "run [flags] -- PROGRAM ARG...",
		GroupID: commands.GroupKeys,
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
	case errors.Is(err, store.ErrNoFolder):
		explain(fmt.Errorf("uncached: %w", err))
		ending, err = process.Replace(request.Command)
	case err != nil:
		return err
	default:
		ending, err = cached.Run(request, options)
	}

	switch {
	case errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist):
		return console.ExitError{Status: exitNotFound, Err: err}
	case err != nil && ending == process.Ending{}:
		return console.ExitError{Status: exitNotExecutable, Err: err}
	case ending.How == process.Signaled:
		process.DieBy(ending.Signal)
	}
	return console.Exit(ending.Status)
}

// commandKey returns the key that run uses for a command.
func (a *app) commandKey(command []string, parts *commands.KeyParts) (pipeline.Key, error) {
	request, err := a.request(command, parts)
	if err != nil {
		return pipeline.Key{}, err
	}
	key, err := cached.Key(request)
	if err != nil {
		return key, fmt.Errorf("there is no key, and the command would run uncached: %w", err)
	}
	return key, nil
}

func (a *app) request(command []string, parts *commands.KeyParts) (cached.Request, error) {
	added, err := parts.Collect()
	if err != nil {
		return cached.Request{}, err
	}
	var chosen *catalog.Catalog
	if name := cmp.Or(a.CatalogName, os.Getenv("PIPEOPT_CATALOG")); name != "" {
		if chosen, err = loadCatalog(name); err != nil {
			return cached.Request{}, err
		}
	}
	return cached.Request{
		Command:  command,
		Stdin:    a.Stdin,
		ToolID:   parts.ToolID(),
		Parts:    added,
		Files:    parts.Paths(),
		Catalogs: func(family cmdline.Family) iter.Seq[*catalog.Catalog] { return catalogsFor(family, chosen) },
	}, nil
}

// catalogsFor yields the chosen catalog, if any, and then the family's built-in ones,
// newest first. Each is loaded only when it is reached.
func catalogsFor(family cmdline.Family, chosen *catalog.Catalog) iter.Seq[*catalog.Catalog] {
	names, lookup := mlir.Names(), mlir.Lookup
	if family == cmdline.Opt {
		names, lookup = llvm.Names(), llvm.Lookup
	}
	return func(yield func(*catalog.Catalog) bool) {
		if chosen != nil && !yield(chosen) {
			return
		}
		for _, name := range slices.Backward(names) {
			if builtin, _ := lookup(name); !yield(builtin) {
				return
			}
		}
	}
}
