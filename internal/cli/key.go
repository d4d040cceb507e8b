package cli

import (
	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/pipeline"
)

func (a *app) keyCommand() *cobra.Command {
	var explain, digest bool
	var parts keyParts
	cmd := &cobra.Command{
		Use:   "key SPEC",
		Short: "Print a pipeline's cache key",
		Long: `Print the cache key of a pipeline: the XXH64 of its key text, in hex. The key covers
every pass and option, the files that options name, and the parts that you add.`,
		Example: `  pipeopt key 'builtin.module(func.func(cse))'
  pipeopt key --explain 'pipeline<vectorize>'
  pipeopt key --sha256 --tool mlir-opt-22 --file input=kernel.mlir -f lower.pipeline`,
	}
	cmd.Flags().BoolVar(&explain, "explain", false, "print the key text in place of its hash")
	cmd.Flags().BoolVar(&digest, "sha256", false, "print the SHA-256 digest, for a cache that people share")
	parts.bind(cmd)
	return a.specCommand(cmd, func(p *pipeline.Pipeline) error {
		added, err := parts.collect()
		if err != nil {
			return err
		}
		key, err := p.Key(added...)
		switch {
		case err != nil:
			return err
		case explain:
			a.stdout.result(key.Text())
		case digest:
			a.stdout.printf("%x\n", key.Digest())
		default:
			a.stdout.printf("%s\n", key)
		}
		return nil
	})
}
