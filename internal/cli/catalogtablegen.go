package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/internal/catalog/probe"
	"github.com/pipeopt/pipeopt/internal/catalog/tablegen"
	"github.com/pipeopt/pipeopt/internal/cli/builtin"
	"github.com/pipeopt/pipeopt/internal/cli/commands"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/source/project"
)

// noBase is the value of --base for a tool that has none of upstream's passes.
const noBase = "none"

func (c *catalogImport) bindTableGen(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&c.tablegen.Paths, "tablegen", nil, "read the .td files under this `PATH`; repeatable")
	flags.StringArrayVar(&c.tablegen.Sources, "sources", nil, "read the C++ under this `PATH` too, so that a name which it lacks is an error; repeatable")
	flags.StringArrayVarP(&c.tablegen.Includes, "include", "I", nil, "look in this `DIR` for what they include; repeatable")
	flags.Var(commands.OneValue(&c.tablegen.Program), "program", "the `NAME` of the tool that the project builds")
	flags.Var(commands.OneValue(&c.base), "base", "the `CATALOG` of the passes that it has besides, or "+noBase+" (default "+builtin.Default()+")")
	flags.Var(commands.OneValue(&c.tablegen.Tblgen), "tblgen", "the `PROGRAM` that reads them (default: the llvm-tblgen on PATH)")
	commands.FlagsTake(cmd, commands.Files, "tablegen", "sources", "include", "tblgen")
	commands.FlagsTake(cmd, commands.Catalogs, "base")
}

func (c *catalogImport) checkArguments(cmd *cobra.Command, args []string) error {
	if c.tablegen.Paths == nil && c.tablegen.Sources == nil {
		for _, name := range []string{"include", "program", "base", "tblgen"} {
			if cmd.Flags().Changed(name) {
				return console.UsageError(cmd, "--%s goes with --tablegen", name)
			}
		}
		return console.Takes(1, "one tool, such as mlir-opt, or --tablegen PATH")(cmd, args)
	}
	switch {
	case len(args) > 0:
		return console.UsageError(cmd, "give a tool or --tablegen, not both; each PATH needs its own --tablegen")
	case cmdline.BaseName(c.tablegen.Program) == "":
		return console.UsageError(cmd, "--tablegen needs --program NAME, the tool's name in your tests")
	}
	return nil
}

// learn imports the tool, or else the TableGen files.
func (c *catalogImport) learn(ctx context.Context, args []string) (*probe.Result, error) {
	if len(args) > 0 {
		return probe.Import(ctx, args[0], c.config)
	}
	config := c.tablegen
	config.Program = cmdline.BaseName(config.Program)
	config.Marks = c.config.Marks
	config.Timeout = c.config.Timeout
	return importFiles(ctx, config, cmp.Or(c.base, c.CatalogName))
}

// importFiles adds the passes of a project's files to those of the base catalog.
func importFiles(ctx context.Context, config tablegen.Config, base string) (*probe.Result, error) {
	if base != noBase {
		loaded, err := builtin.Load(cmp.Or(base, builtin.Default()))
		if err != nil {
			return nil, err
		}
		config.Base = catalogfile.Of(loaded)
	}
	return tablegen.Import(ctx, config)
}

// importFor makes the catalog that a project file describes, for `check`.
func importFor(ctx context.Context, program string, from project.Import) (*catalogfile.Table, error) {
	result, err := importFiles(ctx, tablegen.Config{
		Paths: from.TableGen, Sources: from.Sources, Includes: from.Include, Program: program, Timeout: probe.DefaultTimeout,
	}, from.Base)
	if err != nil {
		return nil, err
	}
	return result.Table()
}
