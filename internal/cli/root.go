package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pipeopt/pipeopt/internal/base/version"
)

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "pipeopt",
		Short: "Parse, check, format and key MLIR-style pass pipelines",
		Long: `Pipeopt parses, checks and formats MLIR-style pass pipelines, and turns them into
compile-cache keys. It needs no LLVM.

It exits with 0 on success, 1 on invalid input and 2 on any other trouble.`,
		Example: `  pipeopt parse 'pipeline<vectorize=true reduction-2d-tile-sizes=4,4>'
  pipeopt key 'builtin.module(func.func(cse,canonicalize{max-iterations=3}))'
  pipeopt canon -- --affine-loop-tile=tile-size=4 --cse
  pipeopt check test/`,
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetVersionTemplate("pipeopt {{.Version}}\n")
	root.SetFlagErrorFunc(a.flagError)

	flags := root.PersistentFlags()
	flags.StringVar(&a.catalogName, "catalog", "", "the passes to know: mlir-22, mlir-19 or a `FILE` (default $PIPEOPT_CATALOG, else "+defaultCatalog+")")
	flags.BoolVar(&a.allowUnknown, "allow-unknown", false, "keep passes that the catalog lacks, as they are written")
	flags.StringSliceVar(&a.noWarn, "no-warn", nil, "hide the warnings with this `CODE`, or all")

	root.AddCommand(
		a.parseCommand(), a.canonCommand(), a.keyCommand(), a.fmtCommand(), a.listCommand(), a.describeCommand(),
		a.optionsCommand(), a.checkCommand(), a.diffCommand(), a.catalogCommand(),
	)
	a.addCompletion(root)
	return root
}

// flagError adds a way out to a complaint about the flags.
func (a *app) flagError(cmd *cobra.Command, err error) error {
	var unknown *pflag.NotExistError
	if errors.As(err, &unknown) && strings.Contains(cmd.Use, "SPEC") {
		return usageError(cmd, "%v; flags for mlir-opt go after --", err)
	}
	return usageError(cmd, "%v", err)
}
