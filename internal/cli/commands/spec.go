package commands

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/resolve"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/source/paste"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// specHelp returns the lines of a command's help on its SPEC.
func (a *App) specHelp() string {
	if !a.hasCatalogs() {
		return "\n\nSPEC is a pipeline in quotes, - for standard input, or -f FILE."
	}
	return `

SPEC is a pipeline in quotes, - for standard input, or -f FILE. It may also be a pasted
command, the output of --dump-pass-pipeline, or a crash reproducer, also inside a log.
After -- it is a whole command, or mlir-opt's flags for single passes.`
}

// argumentName stands in diagnostics for a SPEC that was given as an argument.
const argumentName = "<spec>"

// specFlags are the flags of a command that takes a SPEC.
type specFlags struct {
	files  []string
	anchor string
}

func (s *specFlags) bind(cmd *cobra.Command) {
	cmd.Flags().StringArrayVarP(&s.files, "from-file", "f", nil, "read the SPEC from `FILE`")
	cmd.Flags().StringVar(&s.anchor, "anchor", "", "wrap the SPEC in `OP`(...), unless that is its outer anchor")
	ArgumentsAre(cmd, Specs)
	FlagsTake(cmd, Files, "from-file")
	FlagsTake(cmd, Anchors, "anchor")
	cmd.SetFlagErrorFunc(specFlagError)
}

// specFlagError says where the tool's own flags go, since they are the likely cause.
func specFlagError(cmd *cobra.Command, err error) error {
	var unknown *pflag.NotExistError
	if errors.As(err, &unknown) {
		return console.UsageError(cmd, "%v; flags for single passes go after --", err)
	}
	return console.UsageError(cmd, "%v", err)
}

// readSpec reads the one SPEC of a command.
func (a *App) readSpec(cmd *cobra.Command, args []string, s specFlags) (paste.Pipeline, error) {
	if err := s.checkCount(cmd, args); err != nil {
		return paste.Pipeline{}, err
	}
	switch {
	case cmd.ArgsLenAtDash() >= 0:
		return a.replayed(a.pasteReader().Arguments(args))
	case len(s.files) == 1:
		return a.readSpecFile(s.files[0])
	case args[0] == "-":
		return a.readSpecFile("-")
	case namesFile(args[0]):
		return paste.Pipeline{}, console.UsageError(cmd, "%s is a file; put -f before it", printable.Quote(args[0]))
	}
	return a.readSpecText(args[0], argumentName)
}

// checkCount requires exactly one SPEC. All that follows -- is one.
func (s specFlags) checkCount(cmd *cobra.Command, args []string) error {
	given := len(args) + len(s.files)
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		given = dash + len(s.files) + 1
	}
	switch {
	case given == 0:
		return console.UsageError(cmd, "there is no SPEC; give one in quotes, with -f FILE, as - for standard input, or as a command after --")
	case given > 1:
		return console.UsageError(cmd, "there are %d SPECs, not one; if it holds spaces, put quotes around it", given)
	}
	return nil
}

// namesFile reports whether an argument is the path of a file rather than a spec.
// A file that is named like a pass, such as "cse", does not count.
func namesFile(arg string) bool {
	if !strings.ContainsAny(arg, `./\`) {
		return false
	}
	info, err := os.Stat(arg)
	return err == nil && !info.IsDir()
}

// resolve gives meaning to a spec, and shows its warnings.
func (a *App) resolve(s paste.Pipeline, anchor string) (*pipeline.Pipeline, error) {
	if err := a.selectCatalog(s); err != nil {
		return nil, err
	}
	registry, err := a.Registry()
	if err != nil {
		return nil, err
	}
	for _, doubt := range s.Doubts {
		a.Show(doubt)
	}
	warn := func(d diag.Diagnostic) { a.Show(s.Place(d)) }
	with := append(a.ParseOptions(), pipeline.OnWarning(warn), pipeline.Filename(s.Name), pipeline.Anchor(anchor))
	if fit, err := a.Fit(s.Program); err == nil && fit.ReadsOtherwise() {
		with = append(with, func(config *resolve.Config) { config.OtherRelease = cmdline.BaseName(s.Program) })
	}
	var p *pipeline.Pipeline
	if s.Flags != nil {
		p, err = registry.ParseFlags(s.Flags, with...)
	} else {
		p, err = registry.Parse(s.Text, with...)
	}
	return p, s.PlaceError(err)
}

// specCommand finishes a command that runs on one resolved SPEC.
func (a *App) specCommand(cmd *cobra.Command, run func(*pipeline.Pipeline) error) *cobra.Command {
	var flags specFlags
	flags.bind(cmd)
	cmd.Long += a.specHelp()
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := a.readSpec(cmd, args, flags)
		if err != nil {
			return err
		}
		p, err := a.resolve(s, flags.anchor)
		if err != nil {
			return err
		}
		return run(p)
	}
	return cmd
}
