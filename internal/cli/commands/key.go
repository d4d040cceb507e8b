package commands

import (
	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/source/paste"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// keyer is one run of `key`.
type keyer struct {
	*App
	specFlags
	parts           KeyParts
	explain, digest bool
}

// KeyCommand returns `key`.
func (a *App) KeyCommand() *cobra.Command {
	k := &keyer{App: a}
	cmd := &cobra.Command{
		Use:     "key SPEC",
		GroupID: GroupPipelines,
		Short:   "Print a pipeline's cache key",
		Long: `Print the cache key of a pipeline: the XXH64 of its key text, in hex. The key covers
every pass and option, the files that options name, and the parts that you add.` + a.specHelp(),
		RunE: k.run,
	}
	cmd.Flags().BoolVar(&k.explain, "explain", false, "print the key text in place of its hash")
	cmd.Flags().BoolVar(&k.digest, "sha256", false, "print the SHA-256 digest, for a cache that people share")
	k.bind(cmd)
	k.parts.Bind(cmd)
	if a.CommandKey != nil {
		cmd.Long += "\n\nFor a whole command after --, program first, it prints the key that run uses."
		k.parts.BindToolID()
	}
	return cmd
}

func (k *keyer) run(cmd *cobra.Command, args []string) error {
	key, err := k.key(cmd, args)
	switch {
	case err != nil:
		return err
	case k.explain:
		k.Stdout.Result(key.Text())
	case k.digest:
		k.Stdout.Printf("%x\n", key.Digest())
	default:
		k.Stdout.Printf("%s\n", key)
	}
	return nil
}

func (k *keyer) key(cmd *cobra.Command, args []string) (pipeline.Key, error) {
	isCommand := false
	var err error
	if cmd.ArgsLenAtDash() == 0 && k.CommandKey != nil {
		isCommand, err = k.pasteReader().IsCommand(args)
	}
	switch {
	case err != nil:
		return pipeline.Key{}, err
	case isCommand && (cmd.Flags().Changed("from-file") || cmd.Flags().Changed("anchor")):
		return pipeline.Key{}, console.UsageError(cmd, "-f and --anchor do not go with a whole command")
	case isCommand:
		return k.CommandKey(args, &k.parts)
	case cmd.Flags().Changed("tool-id"):
		return pipeline.Key{}, console.UsageError(cmd, "--tool-id goes with a whole command; with a SPEC, use --part")
	}
	return k.keyOfSpec(cmd, args)
}

func (k *keyer) keyOfSpec(cmd *cobra.Command, args []string) (pipeline.Key, error) {
	s, err := k.readSpec(cmd, args, k.specFlags)
	if err != nil {
		return pipeline.Key{}, err
	}
	p, err := k.resolve(s, k.anchor)
	if err != nil {
		return pipeline.Key{}, err
	}
	parts, err := k.parts.Collect()
	if err != nil {
		return pipeline.Key{}, err
	}
	if s.Form == paste.Command {
		k.warnPipelineOnly()
	}
	return p.Key(parts...)
}

func (k *keyer) warnPipelineOnly() {
	d := diag.Diagnostic{
		Severity: diag.SeverityWarning, Code: report.PipelineOnly,
		Message: "this key covers the command's pipeline, and not its tool, its input or its other flags",
		Hint:    "add those with --tool, --file and --part",
	}
	if k.CommandKey != nil {
		d.Hint = "for a key of all of them, put the command after -- without quotes"
	}
	k.Show(d)
}
