package commands

import (
	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/cli/console"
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
	show := func(key pipeline.Key, err error) error {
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
	}
	a.specCommand(cmd, func(p *pipeline.Pipeline) error {
		added, err := parts.Collect()
		if err != nil {
			return err
		}
		return show(p.Key(added...))
	})
	if a.CommandKey == nil {
		return cmd
	}

	cmd.Long += "\n\nFor a whole command after --, program first, it prints the key that run uses."
	parts.BindToolID()
	keyOfSpec := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		isCommand := false
		var err error
		if cmd.ArgsLenAtDash() == 0 {
			isCommand, err = a.pasteReader().IsCommand(args)
		}
		switch {
		case err != nil:
			return err
		case isCommand && (cmd.Flags().Changed("from-file") || cmd.Flags().Changed("anchor")):
			return console.UsageError(cmd, "-f and --anchor do not go with a whole command")
		case isCommand:
			return show(a.CommandKey(args, &parts))
		case cmd.Flags().Changed("tool-id"):
			return console.UsageError(cmd, "--tool-id goes with a whole command; with a SPEC, use --part")
		}
		return keyOfSpec(cmd, args)
	}
	return cmd
}
