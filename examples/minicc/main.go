// Minicc optimises programs in a small IR of its own. It shows a compiler that is built
// on pipeopt: passes.go joins its passes to the library, and this file is its command line.
//
//	go run ./examples/minicc -O2 examples/minicc/testdata/area.mini
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/examples/minicc/ir"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/cli"
	"github.com/pipeopt/pipeopt/pipeline/diag"
	"github.com/pipeopt/pipeopt/pipeline/run"
)

func main() { os.Exit(cli.Execute(newCommand())) }

// compiler holds the flags.
type compiler struct {
	level         int
	passes        string
	printAfterAll bool
	timePasses    bool
}

func newCommand() *cobra.Command {
	var c compiler
	root := &cobra.Command{Use: "minicc FILE", Short: "Optimise a program and print it", Args: cobra.ExactArgs(1), RunE: c.compile}
	root.Flags().IntVarP(&c.level, "level", "O", 2, "run the default pipeline at this level")
	root.Flags().StringVar(&c.passes, "passes", "", "run this `SPEC` instead")
	root.Flags().BoolVar(&c.printAfterAll, "print-after-all", false, "show the IR after each pass")
	root.Flags().BoolVar(&c.timePasses, "time-passes", false, "show the time that each pass took")
	root.MarkFlagsMutuallyExclusive("level", "passes")
	root.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault) // files too

	cli.Mount(root, registry)
	cobra.CheckErr(cli.CompleteSpec(root, "passes"))
	return root
}

func (c *compiler) compile(cmd *cobra.Command, args []string) error {
	spec, name := c.passes, "--passes"
	if !cmd.Flags().Changed("passes") {
		spec, name = fmt.Sprintf("default{level=%d}", c.level), "-O"
	}
	stderr := cmd.ErrOrStderr()
	warn := func(d diag.Diagnostic) { d.Print(stderr) }
	passes, err := registry.Parse(spec, pipeline.Filename(name), pipeline.OnWarning(warn))
	if err != nil {
		return err
	}
	text, err := os.ReadFile(args[0])
	if err != nil {
		return err
	}
	module, err := ir.Parse(string(text))
	if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}

	var printer run.Hooks
	if c.printAfterAll {
		printer.After = func(_ context.Context, e run.Event) error {
			_, err := fmt.Fprintf(stderr, "// after %s\n%s", e.Step.Name(), e.IR)
			return err
		}
	}
	var timer run.Timer
	if err := runner.Run(cmd.Context(), passes, module, printer, timer.Hooks()); err != nil {
		return err
	}
	if c.timePasses {
		fmt.Fprint(stderr, &timer)
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), module)
	return err
}

// must is for declarations, which only an edit of this program can make wrong.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
