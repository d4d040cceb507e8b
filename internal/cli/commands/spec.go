package commands

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/textfile"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline"
)

const specHelp = `

SPEC is a pipeline in quotes, - for standard input, -f FILE, or mlir-opt's flags
for single passes after --.`

// argumentName stands in diagnostics for a SPEC that was given as an argument.
const argumentName = "<spec>"

// spec is a SPEC that has been read: text, or flags if those are not nil.
type spec struct {
	name  string // for diagnostics
	text  string
	flags []string
}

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
		return console.UsageError(cmd, "%v; flags for mlir-opt go after --", err)
	}
	return console.UsageError(cmd, "%v", err)
}

// readSpec reads the one SPEC of a command.
func (a *App) readSpec(cmd *cobra.Command, args []string, s specFlags) (spec, error) {
	var flags []string
	given := len(args) + len(s.files)
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		flags, given = append([]string{}, args[dash:]...), dash+len(s.files)+1
	}
	switch {
	case given == 0:
		return spec{}, console.UsageError(cmd, "there is no SPEC; give one in quotes, with -f FILE, as - for standard input, or as flags after --")
	case given > 1:
		return spec{}, console.UsageError(cmd, "there are %d SPECs, not one; if it holds spaces, put quotes around it", given)
	case flags != nil:
		return spec{name: "<flags>", flags: flags}, nil
	case len(s.files) == 1:
		return a.readSpecFile(s.files[0])
	case args[0] == "-":
		return a.readSpecFile("-")
	case namesFile(args[0]):
		return spec{}, console.UsageError(cmd, "%s is a file; put -f before it", printable.Quote(args[0]))
	}
	return spec{name: argumentName, text: args[0]}, nil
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

// readSpecFile reads a file, or standard input for "-".
func (a *App) readSpecFile(path string) (spec, error) {
	if path == "-" {
		text, err := textfile.Read(a.Stdin, "<stdin>", syntax.MaxSize)
		return spec{name: "<stdin>", text: text}, err
	}
	text, err := textfile.ReadFile(path, syntax.MaxSize)
	return spec{name: path, text: text}, err
}

// resolve gives meaning to a spec, and shows its warnings.
func (a *App) resolve(s spec, anchor string) (*pipeline.Pipeline, error) {
	registry, err := a.Registry()
	if err != nil {
		return nil, err
	}
	with := append(a.ParseOptions(), pipeline.Filename(s.name), pipeline.Anchor(anchor))
	if s.flags != nil {
		return registry.ParseFlags(s.flags, with...)
	}
	return registry.Parse(s.text, with...)
}

// specCommand finishes a command that runs on one resolved SPEC.
func (a *App) specCommand(cmd *cobra.Command, run func(*pipeline.Pipeline) error) *cobra.Command {
	var flags specFlags
	flags.bind(cmd)
	cmd.Long += specHelp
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
