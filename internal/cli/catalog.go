package cli

import (
	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/cli/commands"
	"github.com/pipeopt/pipeopt/internal/cli/console"
)

func (a *app) catalogCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "catalog",
		GroupID: commands.GroupPasses,
		Short:   "Import a tool's passes, compare releases, generate Go",
		Long: `A catalog describes the passes of one release of opt, or of a tool built on mlir-opt.
It is a JSON file, or one of the built-in catalogs that --catalog lists.`,
		Example: `  pipeopt catalog import build/bin/my-opt -o my-opt.json
  pipeopt catalog diff mlir-19 mlir-22`,
		// Left to itself, cobra answers a misspelt subcommand with help and success.
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return cmd.Help()
			}
			return console.UsageError(cmd, "unknown command %s; %s", printable.Quote(args[0]),
				suggest.Hint(args[0], []string{"import", "diff", "gen"}, "give import, diff or gen"))
		},
	}
	cmd.AddCommand(a.catalogImportCommand(), a.catalogDiffCommand(), a.catalogGenCommand())
	return cmd
}
