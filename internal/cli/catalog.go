package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
)

func (a *app) catalogCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "catalog",
		Short: "Import a tool's passes, compare releases, generate Go",
		Long: `A catalog describes the passes of one release of a tool built on mlir-opt. Those named
mlir-22 and mlir-19 are built in; any other is a JSON file.`,
		Example: `  pipeopt catalog import build/bin/my-opt -o my-opt.json
  pipeopt catalog diff mlir-19 mlir-22`,
		// Left to itself, cobra answers a misspelt subcommand with help and success.
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return cmd.Help()
			}
			return usageError(cmd, "unknown command %s; %s", printable.Quote(args[0]),
				suggest.Hint(args[0], []string{"import", "diff", "gen"}, "give import, diff or gen"))
		},
	}
	cmd.AddCommand(a.catalogImportCommand(), a.catalogDiffCommand(), a.catalogGenCommand())
	return cmd
}

// takes accepts exactly n arguments, and otherwise says what they should be.
func takes(n int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != n {
			return usageError(cmd, "give %s", what)
		}
		return nil
	}
}

// output writes text to the file of an -o flag or, without one, to standard output.
// A file that exists is replaced atomically.
func (a *app) output(path, text string) error {
	if path == "" || path == "-" {
		a.stdout.result(text)
		return nil
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return os.WriteFile(path, []byte(text), 0o666)
	}
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	return atomic.WriteFile(path, strings.NewReader(text))
}
