// Minicc optimises programs in a small IR of its own. It shows a compiler that is built
// on pipeopt: passes.go joins its passes to the library, and this file is its command line.
//
//	go run ./examples/minicc -O2 examples/minicc/testdata/area.mini
package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/examples/minicc/ir"
	"github.com/pipeopt/pipeopt/pipeline/cli"
	"github.com/pipeopt/pipeopt/pipeline/run"
)

func main() { os.Exit(cli.Execute(newCommand())) }

// compiler holds the flags.
type compiler struct {
	run.Flags
	level int
	vary  []string
}

func newCommand() *cobra.Command {
	var c compiler
	root := &cobra.Command{Use: "minicc FILE", Short: "Optimise a program and print it", Args: cobra.ExactArgs(1), RunE: c.compile}
	root.Flags().IntVarP(&c.level, "level", "O", 2, "run the default pipeline at this level")
	root.Flags().StringArrayVar(&c.vary, "vary", nil, "vary `WHAT`, such as inline:max-size=0..32, for the smallest program")
	usual := flag.NewFlagSet("", flag.ContinueOnError)
	c.Bind(usual)
	root.Flags().AddGoFlagSet(usual)
	root.MarkFlagsMutuallyExclusive("level", "passes")
	root.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault) // files too

	cli.Mount(root, registry)
	cobra.CheckErr(cli.CompleteSpec(root, "passes"))
	return root
}

func (c *compiler) compile(cmd *cobra.Command, args []string) error {
	c.Passes = cmp.Or(c.Passes, fmt.Sprintf("default{level=%d}", c.level))
	c.Output = cmd.ErrOrStderr()
	passes, err := c.Parse(registry)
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
	if c.vary != nil {
		if passes, err = smallest(cmd, passes, c.vary, string(text)); err != nil {
			return err
		}
	}
	if err := runner.Run(cmd.Context(), passes, module, c.Hooks()); err != nil {
		return err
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
