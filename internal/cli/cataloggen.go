package cli

import (
	"cmp"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/catalog/gen"
	"github.com/pipeopt/pipeopt/internal/cli/commands"
)

func (a *app) catalogGenCommand() *cobra.Command {
	var pkg, file string
	cmd := &cobra.Command{
		Use:   "gen [PASS...]",
		Short: "Generate Go option structs for a catalog's passes",
		Long: `Print a Go file with a definition and an option struct for each PASS of the catalog that
--catalog selects, or for all of them. A pipeline that is built with these has the same
text and key as the parsed one.`,
		Example: `  pipeopt catalog gen --package passes -o passes/passes.go canonicalize cse
  pipeopt catalog gen --catalog my-opt.json --package myopt`,
		RunE: func(_ *cobra.Command, args []string) error {
			release, err := a.Release()
			if err != nil {
				return err
			}
			builtin := ""
			if slices.Contains(a.Shelf.Names(), release.Name) {
				builtin = release.Name
			}
			source, err := gen.Source(release.Catalog, builtin, cmp.Or(pkg, os.Getenv("GOPACKAGE"), "passes"), args)
			if err != nil {
				return err
			}
			if err := gen.CheckReplaceable(file); err != nil {
				return err
			}
			return a.Output(file, source)
		},
	}
	cmd.Flags().StringVar(&pkg, "package", "", "the `NAME` of the Go package (default: that of go generate, else passes)")
	cmd.Flags().StringVarP(&file, "output", "o", "", "write this `FILE`, unless something else wrote it")
	commands.ArgumentsAre(cmd, commands.Passes)
	commands.FlagsTake(cmd, commands.Files, "output")
	return cmd
}
