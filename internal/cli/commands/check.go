package commands

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/source/lint"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

type checkFlags struct {
	strict, json, showSkipped bool
	from                      string
	programs                  []string
}

func (a *App) checkCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:     "check PATH...",
		GroupID: GroupPipelines,
		Short:   "Find and check the pipelines in files and folders",
		Long: `Find and check the pipelines in .pipeline files, in the RUN: lines of lit tests and
in MLIR's crash reproducers. A PATH is a file, a folder, or - for a test on standard
input. What cannot be judged is counted as skipped.

A comment "pipeopt:ignore CODE" silences a warning in its file.

It exits with 1 if there are errors, and with 2 if a file cannot be read.`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return console.UsageError(cmd, "there is no PATH; give files or folders, such as `.`")
			}
			return a.check(paths, flags)
		},
	}
	cmd.Flags().BoolVar(&flags.strict, "strict", false, "exit with 1 on warnings too")
	cmd.Flags().BoolVar(&flags.json, "json", false, "print the findings and the summary as JSON")
	cmd.Flags().BoolVar(&flags.showSkipped, "show-skipped", false, "list what is skipped, and why")
	if len(a.Catalogs) > 0 {
		cmd.Flags().StringVar(&flags.from, "from", "", "also report what the step from this `CATALOG` changes for these files")
		FlagsTake(cmd, Catalogs, "from")
	}
	cmd.Flags().StringArrayVar(&flags.programs, "program", nil, "take the program `NAME` in RUN: lines for the catalog's tool too")
	FlagsTake(cmd, Files, "program")
	return cmd
}

// checkOutput shows the findings of a check as they come.
type checkOutput interface {
	diagnostic(diag.Diagnostic)
	skip(lint.Skip)
	finish(summary lint.Summary, ok bool) error
}

func (a *App) check(paths []string, flags checkFlags) error {
	config := lint.Config{Programs: flags.programs, AllowUnknown: a.AllowUnknown, Silenced: a.Silenced}
	var err error
	if config.Release, err = a.Release(); err != nil {
		return err
	}
	if flags.from != "" {
		from, err := a.Load(flags.from)
		if err != nil {
			return err
		}
		config.From = &from
	}

	var out checkOutput = checkText{a, flags.showSkipped}
	if flags.json {
		out = newCheckJSON(a.Stdout, config.Name, flags.from)
	}
	config.Skip = out.skip
	config.Report = func(d diag.Diagnostic) {
		if !strings.Contains(d.Hint, " exists in ") { // as --from may have said
			d = a.withReleases(d)
		}
		out.diagnostic(d)
	}
	checker := lint.New(config)
	for _, path := range paths {
		if path == "-" {
			checker.Stream("<stdin>", a.Stdin)
		} else {
			checker.Path(path)
		}
	}

	sum := checker.Summary
	ok := sum.Errors == 0 && (!flags.strict || sum.Warnings == 0)
	switch err := out.finish(sum, ok); {
	case err != nil || ok:
		return err
	case sum.Unreadable > 0:
		return console.Exit(console.ExitTrouble)
	}
	return console.Exit(console.ExitInvalid)
}

// checkText is the output for people.
type checkText struct {
	*App
	showSkipped bool
}

func (t checkText) diagnostic(d diag.Diagnostic) { t.Stderr.Diagnostic(d) }

func (t checkText) skip(s lint.Skip) {
	if t.showSkipped {
		t.Stdout.Printf("%s:%d:%d: %s %s [%s]\n", printable.Line(s.File), s.Start.Line, s.Start.Column,
			t.Stdout.Paint(console.Faint, "skipped:"), printable.Line(s.Message), s.Reason)
	}
}

func (t checkText) finish(sum lint.Summary, ok bool) error {
	colour := console.Green
	if !ok {
		colour = console.Red
	}
	findings := console.Count(sum.Errors, "error", "errors") + ", " + console.Count(sum.Warnings, "warning", "warnings")
	t.Stdout.Printf("%s in %s: %d passed, %d failed, %d skipped; %s\n", console.Count(sum.Pipelines, "pipeline", "pipelines"),
		console.Count(sum.Files, "file", "files"), sum.Passed, sum.Failed, sum.Skipped, t.Stdout.Paint(colour, findings))
	if sum.Pipelines == 0 && sum.Errors == 0 {
		t.Stderr.Printf("%s pipelines are looked for in RUN: lines, in reproducers and in files named *.pipeline\n", t.Stderr.Paint(console.Cyan, "hint:"))
	}
	return nil
}
