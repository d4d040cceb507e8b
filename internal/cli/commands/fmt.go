package commands

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/pipeline"
)

// formatter is one run of `pipeopt fmt`.
type formatter struct {
	*App
	specFlags
	oneLine, write, check bool
}

func (a *App) fmtCommand() *cobra.Command {
	f := &formatter{App: a}
	cmd := &cobra.Command{
		Use:     "fmt SPEC",
		GroupID: GroupPipelines,
		Short:   "Lay a pipeline out, one element a line",
		Long: `Lay a pipeline out with one element a line. Only the layout changes: comments, order,
spelling, brackets and the key stay, and any names will do.

With -w or --check, the arguments may be files.` + specHelp,
		RunE: f.run,
	}
	f.bind(cmd)
	cmd.Flags().BoolVar(&f.oneLine, "oneline", false, "remove the comments and the layout")
	cmd.Flags().BoolVarP(&f.write, "write", "w", false, "replace each file, atomically")
	cmd.Flags().BoolVar(&f.check, "check", false, "print the name of what is not laid out yet, and exit with 1")
	cmd.MarkFlagsMutuallyExclusive("write", "check")
	return cmd
}

func (f *formatter) run(cmd *cobra.Command, args []string) error {
	files := slices.Concat(f.files, args)
	inFiles := len(files) > 0 && cmd.ArgsLenAtDash() < 0 && !slices.Contains(files, "-")
	switch {
	case f.write && !inFiles:
		return console.UsageError(cmd, "-w needs a file to write to")
	case f.write || f.check && inFiles && (len(files) > 1 || len(args) == 0 || namesFile(args[0])):
		return f.eachFile(files)
	}
	s, err := f.readSpec(cmd, args, f.specFlags)
	if err != nil {
		return err
	}
	return f.one(s)
}

// eachFile carries on after a bad file, and exits with the worst status.
func (f *formatter) eachFile(paths []string) error {
	worst := 0
	for _, path := range paths {
		s, err := f.readSpecFile(path)
		if err == nil {
			err = f.one(s)
		}
		worst = max(worst, f.ShowError(err))
	}
	return console.Exit(worst)
}

func (f *formatter) one(s spec) error {
	text, err := f.format(s)
	switch {
	case err != nil:
		return err
	case !f.write && !f.check:
		f.Stdout.Result(text)
	case text == s.text || s.name == argumentName && text == s.text+"\n":
	case f.check:
		f.Stdout.Printf("%s\n", printable.Line(s.name))
		return console.Exit(console.ExitInvalid)
	default:
		return f.replace(s, text)
	}
	return nil
}

func (f *formatter) format(s spec) (string, error) {
	if s.flags != nil {
		p, err := f.resolve(s, f.anchor)
		if err != nil {
			return "", err
		}
		if s.text, err = p.Text(); err != nil {
			return "", err
		}
	}
	with := []pipeline.ParseOption{pipeline.Filename(s.name), pipeline.Anchor(f.anchor)}
	if !f.oneLine {
		return pipeline.Format(s.text, with...)
	}
	text, err := pipeline.FormatOneLine(s.text, with...)
	return text + "\n", err
}

func (f *formatter) replace(s spec, text string) error {
	if strings.Count(text, "//") < strings.Count(s.text, "//") {
		return report.Fail(report.Unprintable, "leave out -w, and send the line to another file",
			"--oneline would remove the comments of %s for good", printable.Quote(s.name))
	}
	// Renaming over a symbolic link would replace the link, not the file.
	path, err := filepath.EvalSymlinks(s.name)
	if err != nil {
		return err
	}
	return atomic.WriteFile(path, strings.NewReader(text))
}
