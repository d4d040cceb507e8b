package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/version"
	"github.com/pipeopt/pipeopt/internal/cli/builtin"
	"github.com/pipeopt/pipeopt/internal/cli/commands"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/pipeline/cli"
)

// rootCommand returns the command that can serve args.
func (a *app) rootCommand(args []string) *cobra.Command {
	root := &cobra.Command{
		Use:   "pipeopt",
		Short: "Check, cache and debug the pass pipelines of MLIR and LLVM",
		Long: `Pipeopt reads, checks and debugs the pass pipelines of MLIR and LLVM, and caches the
compiles that use them. Only the commands that run your tool need LLVM installed.`,
		Example: `  pipeopt parse 'pipeline<vectorize=true reduction-2d-tile-sizes=4,4>'
  pipeopt run -- mlir-opt in.mlir --cse -o out.mlir`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.Stdin)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	root.SetVersionTemplate("pipeopt {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return console.UsageError(cmd, "%v", err) })
	root.CompletionOptions.DisableDefaultCmd = true

	flags := root.PersistentFlags()
	flags.Var(commands.OneValue(&a.CatalogName), "catalog",
		"the passes to know: "+strings.Join(a.Shelf.Names(), ", ")+" or a `FILE` (default $PIPEOPT_CATALOG, else "+builtin.Default()+")")
	commands.FlagsTake(root, commands.Catalogs, "catalog")
	a.BindFlags(flags)

	// A build starts `run` for every file, and has no use for the other commands.
	if len(args) > 0 && args[0] == "run" {
		root.AddGroup(commands.Groups()...)
		root.AddCommand(a.runCommand())
		return root
	}
	root.Version = version.String()
	a.Own(root)
	cli.Mount(root, nil) // the App loads the registry
	for _, cmd := range root.Commands() {
		cmd.Example = examples[cmd.Name()]
	}
	a.addDebugCommands(root)
	root.AddCommand(a.runCommand(), a.cacheCommand(), a.catalogCommand())
	commands.OtherFlagsTakeWords(root)
	useOverview(root)
	return root
}
