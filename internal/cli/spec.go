package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/textfile"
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
}

// readSpec reads the one SPEC of a command.
func (a *app) readSpec(cmd *cobra.Command, args []string, s specFlags) (spec, error) {
	var flags []string
	given := len(args) + len(s.files)
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		flags, given = append([]string{}, args[dash:]...), dash+len(s.files)+1
	}
	switch {
	case given == 0:
		return spec{}, usageError(cmd, "there is no SPEC; give one in quotes, with -f FILE, as - for standard input, or as flags after --")
	case given > 1:
		return spec{}, usageError(cmd, "there are %d SPECs, not one; if it holds spaces, put quotes around it", given)
	case flags != nil:
		return spec{name: "<flags>", flags: flags}, nil
	case len(s.files) == 1:
		return a.readSpecFile(s.files[0])
	case args[0] == "-":
		return a.readSpecFile("-")
	case namesFile(args[0]):
		return spec{}, usageError(cmd, "%s is a file; put -f before it", printable.Quote(args[0]))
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
func (a *app) readSpecFile(path string) (spec, error) {
	if path == "-" {
		text, err := textfile.Read(a.stdin, "<stdin>", syntax.MaxSize)
		return spec{name: "<stdin>", text: text}, err
	}
	text, err := textfile.ReadFile(path, syntax.MaxSize)
	return spec{name: path, text: text}, err
}

// resolve gives meaning to a spec, and shows its warnings.
func (a *app) resolve(s spec, anchor string) (*pipeline.Pipeline, error) {
	registry, err := a.registry()
	if err != nil {
		return nil, err
	}
	with := append(a.parseOptions(), pipeline.Filename(s.name), pipeline.Anchor(anchor))
	if s.flags != nil {
		return registry.ParseFlags(s.flags, with...)
	}
	return registry.Parse(s.text, with...)
}

// specCommand finishes a command that runs on one resolved SPEC.
func (a *app) specCommand(cmd *cobra.Command, run func(*pipeline.Pipeline) error) *cobra.Command {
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

// usageError is the error for a command line that makes no sense.
func usageError(cmd *cobra.Command, format string, args ...any) error {
	return fmt.Errorf("%s\nRun `%s --help` for examples", fmt.Sprintf(format, args...), cmd.CommandPath())
}
