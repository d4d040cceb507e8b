package commands

import (
	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/pipeline"
)

func (a *App) keyCommand() *cobra.Command {
	var explain, digest bool
	var parts KeyParts
	cmd := &cobra.Command{
		Use:     "key SPEC",
		GroupID: GroupKeys,
		Short:   "Print a pipeline's cache key",
		Long: `Print the cache key of a pipeline: the XXH64 of its key text, in hex. The key covers
every pass and option, the files that options name, and the parts that you add.`,
	}
	cmd.Flags().BoolVar(&explain, "explain", false, "print the key text in place of its hash")
	cmd.Flags().BoolVar(&digest, "sha256", false, "print the SHA-256 digest, for a cache that people share")
	parts.Bind(cmd)
	return a.specCommand(cmd, func(p *pipeline.Pipeline) error {
		added, err := parts.Collect()
		if err != nil {
			return err
		}
		key, err := p.Key(added...)
		switch {
		case err != nil:
			return err
		case explain:
			a.Stdout.Result(key.Text())
		case digest:
			a.Stdout.Printf("%x\n", key.Digest())
		default:
			a.Stdout.Printf("%s\n", key)
		}
		return nil
	})
}
