package commands

import (
	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/pipeline"
)

// CanonCommand returns `canon`.
func (a *App) CanonCommand() *cobra.Command {
	var expand bool
	cmd := &cobra.Command{
		Use:     "canon SPEC",
		GroupID: GroupPipelines,
		Short:   "Print a pipeline's canonical line",
		Long: `Print the one spelling of a pipeline: a single line, options in braces and sorted.
This is the text that the key describes, and the one to hand to the compiler.`,
	}
	cmd.Flags().BoolVar(&expand, "expand", false, "replace each pipeline declared in Go by its passes")
	return a.specCommand(cmd, func(p *pipeline.Pipeline) error {
		if expand {
			p = p.Expand()
		}
		text, err := p.Text()
		if err == nil {
			a.Stdout.Result(text + "\n")
		}
		return err
	})
}
