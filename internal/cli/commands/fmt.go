package commands

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/safefile"
	"github.com/pipeopt/pipeopt/internal/base/textfile"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/source/paste"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// formatter is one run of `pipeopt fmt`.
type formatter struct {
	*App
	specFlags
	oneLine, write, check bool
}

// FmtCommand returns `fmt`.
func (a *App) FmtCommand() *cobra.Command {
	f := &formatter{App: a}
	cmd := &cobra.Command{
		Use:     "fmt SPEC",
		GroupID: GroupPipelines,
		Short:   "Lay a pipeline out, one element a line",
		Long: `Lay a pipeline out with one element a line. Only the layout changes: comments, order,
spelling, brackets and the key stay, and any names will do.

With -w or --check, the arguments may be files.` + a.specHelp(),
		RunE: f.run,
	}
	f.bind(cmd)
	cmd.Flags().BoolVar(&f.oneLine, "oneline", false, "print one line, without the comments")
	AlsoNamed(cmd, "oneline", "one-line")
	cmd.Flags().BoolVarP(&f.write, "write", "w", false, "write the result to each file")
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
		worst = max(worst, f.ShowError(f.file(path)))
	}
	return console.Exit(worst)
}

func (f *formatter) file(path string) error {
	if f.write {
		if err := safefile.Replaceable(path); err != nil {
			return err
		}
	}
	s, err := f.findIn(path)
	if err != nil {
		return err
	}
	if s.Form != paste.Spec {
		return report.Fail(report.Unprintable, "to print its pipeline, give the file with -f, and neither -w nor --check",
			"%s holds %s, so it cannot be laid out as a spec", printable.Quote(path), s.Form)
	}
	return f.one(s)
}

func (f *formatter) one(s paste.Pipeline) error {
	text, err := f.format(s)
	switch {
	case err != nil:
		return err
	case !f.write && !f.check:
		f.Stdout.Result(text)
	case text == s.Text || s.Name == argumentName && text == s.Text+"\n":
	case f.check:
		f.Stdout.Printf("%s\n", printable.Line(s.Name))
		return console.Exit(console.ExitInvalid)
	case strings.Count(text, "//") < strings.Count(s.Text, "//"):
		return report.Fail(report.Unprintable, "leave out -w, and send the line to another file",
			"--oneline would remove the comments of %s for good", printable.Quote(s.Name))
	default:
		return replaceText(s.Name, text)
	}
	return nil
}

// replaceText gives a file a new text, in its own encoding and with the line end of its first line.
func replaceText(path, text string) error {
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	content, err := textfile.Rewrite(old, func(old string) (string, error) {
		if first, _, _ := strings.Cut(old, "\n"); strings.HasSuffix(first, "\r") {
			return strings.ReplaceAll(text, "\n", "\r\n"), nil
		}
		return text, nil
	})
	if err != nil {
		return fmt.Errorf("%s is unchanged: %w", printable.Quote(path), err)
	}
	return safefile.Replace(path, content)
}

func (f *formatter) format(s paste.Pipeline) (string, error) {
	if s.Flags != nil {
		p, err := f.resolve(s, f.anchor)
		if err != nil {
			return "", err
		}
		text, err := p.Text()
		if err != nil {
			return "", err
		}
		s = paste.Pipeline{Name: s.Name, Text: text}
	}
	warn := func(d diag.Diagnostic) { f.Show(s.Place(d)) }
	with := []pipeline.ParseOption{pipeline.Filename(s.Name), pipeline.Anchor(f.anchor), pipeline.OnWarning(warn)}
	// The catalog only sharpens the warnings, so a layout does not depend on it.
	if registry, err := f.Registry(); err == nil {
		with = append(with, pipeline.Using(registry))
	}
	if !f.oneLine {
		text, err := pipeline.Format(s.Text, with...)
		return text, s.PlaceError(err)
	}
	text, err := pipeline.FormatOneLine(s.Text, with...)
	return text + "\n", s.PlaceError(err)
}
