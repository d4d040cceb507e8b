package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/signals"
	"github.com/pipeopt/pipeopt/internal/catalog/probe"
	"github.com/pipeopt/pipeopt/internal/catalog/tablegen"
	"github.com/pipeopt/pipeopt/internal/cli/builtin"
	"github.com/pipeopt/pipeopt/internal/cli/commands"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
)

// catalogImport is one run of `pipeopt catalog import`.
type catalogImport struct {
	*app
	config probe.Config
	file   string
	marks  []string

	tablegen tablegen.Config
	base     string
}

func (a *app) catalogImportCommand() *cobra.Command {
	c := &catalogImport{app: a}
	cmd := &cobra.Command{
		Use:   "import {TOOL | --tablegen PATH --program NAME}",
		Short: "Learn the passes of an MLIR tool, of its TableGen files, or of LLVM's opt",
		Long: `Start TOOL a few hundred times, in a scratch folder, and print its passes as a JSON catalog.
TOOL is built on mlir-opt, or is LLVM's opt. What cannot be learnt is reported and marked unknown.

With --tablegen, read the project's .td files through llvm-tblgen instead, and add their
passes to those of --base. That needs no build. With --sources, read its C++ too.
A name that the catalog lacks is then an error, and otherwise only a warning.

No probe can see that an option names an input file, holds a pipeline or asks the host.
Upstream's options get those marks; add them to the file for your own.`,
		Example: `  pipeopt catalog import build/bin/my-opt -o my-opt.json
  pipeopt catalog import --tablegen . --sources . --program my-opt -o my-opt.json
  pipeopt check --catalog my-opt.json test/`,
		Args: c.checkArguments,
		RunE: c.run,
	}
	cmd.Flags().StringVarP(&c.file, "output", "o", "", "write this `FILE`, and keep the marks that it has")
	cmd.Flags().StringArrayVar(&c.marks, "marks", nil, "take over the marks of this `CATALOG`")
	cmd.Flags().DurationVar(&c.config.Timeout, "timeout", probe.DefaultTimeout, "count a run of the tool as hung after this `TIME`")
	commands.FlagsTake(cmd, commands.Files, "output")
	commands.FlagsTake(cmd, commands.Catalogs, "marks")
	c.bindTableGen(cmd)
	return cmd
}

func (c *catalogImport) run(cmd *cobra.Command, args []string) error {
	if c.config.Timeout <= 0 {
		return console.UsageError(cmd, "--timeout must be above zero")
	}
	if err := c.loadMarks(); err != nil {
		return err
	}
	// The probes run in process groups of their own, which Ctrl-C does not reach.
	ctx, stop := signals.Interruptible(cmd.Context())
	defer stop()

	line := console.NewStatusLine(c.Stderr)
	c.config.Progress = func(p probe.Progress) {
		line.Show(fmt.Sprintf("step %d of %d, probe %d: %s", p.Step, p.Steps, p.Starts, p.Stage))
	}
	result, err := c.learn(ctx, args)
	line.Show("")
	if ctx.Err() != nil {
		return errors.New("the import was interrupted")
	}
	if err != nil {
		return err
	}
	for _, problem := range result.Problems {
		c.Show(problem)
	}
	if err := c.Output(c.file, result.Encode(true)); err != nil {
		return err
	}
	pipelines := len(slices.DeleteFunc(slices.Clone(result.Entries), func(e *model.Entry) bool { return !e.Pipeline }))
	c.Stderr.Printf("The catalog has %s and %s.\n",
		console.Count(len(result.Entries)-pipelines, "pass", "passes"), console.Count(pipelines, "pipeline", "pipelines"))
	return nil
}

func (c *catalogImport) loadMarks() error {
	if info, err := os.Stat(c.file); err == nil && c.file != "-" && info.Mode().IsRegular() && info.Size() > 0 {
		old, err := catalog.Load(c.file)
		if err != nil {
			return console.ExitError{Status: c.ShowError(err), Err: report.Fail(report.Invalid, "mend it or remove it",
				"%s is not replaced, because any marks in it would be lost", printable.Quote(c.file))}
		}
		c.config.Marks = append(c.config.Marks, model.TableOf(old))
	}
	for _, name := range c.marks {
		other, err := builtin.Load(name)
		if err != nil {
			return err
		}
		c.config.Marks = append(c.config.Marks, model.TableOf(other))
	}
	return nil
}
