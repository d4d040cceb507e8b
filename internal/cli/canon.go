package cli

import (
	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/pipeline"
)

func (a *app) canonCommand() *cobra.Command {
	var expand bool
	cmd := &cobra.Command{
		Use:   "canon SPEC",
		Short: "Print a pipeline's canonical line",
		Long: `Print the one spelling of a pipeline: a single line, options in braces and sorted.
This is the text that the key describes, and that mlir-opt takes as --pass-pipeline.`,
		Example: `  pipeopt canon --anchor builtin.module 'canonicalize<top-down=0 max-iterations=0x10>'
  pipeopt canon -- --affine-loop-tile=tile-size=4 --cse
  pipeopt canon --expand 'pipeline<vectorize=true vector-size=16>'`,
	}
	cmd.Flags().BoolVar(&expand, "expand", false, "replace each pipeline declared in Go by its passes")
	return a.specCommand(cmd, func(p *pipeline.Pipeline) error {
		if expand {
			p = p.Expand()
		}
		text, err := p.Text()
		if err == nil {
			a.stdout.result(text + "\n")
		}
		return err
	})
}
