package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/source/lint"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

type checkFlags struct {
	strict, json, showSkipped bool
	from                      string
	programs                  []string
}

func (a *app) checkCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check PATH...",
		Short: "Find and check the pipelines in files and folders",
		Long: `Find and check the pipelines in .pipeline files, in the RUN: lines of lit tests and
in MLIR's crash reproducers. A PATH is a file, a folder, or - for a test on standard
input. What cannot be judged is counted as skipped.

A comment "pipeopt:ignore CODE" silences a warning in its file.

It exits with 1 if there are errors, and with 2 if a file cannot be read.`,
		Example: `  pipeopt check test/ lower.pipeline
  pipeopt check --strict --json test/
  pipeopt check --from mlir-19 test/`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return usageError(cmd, "there is no PATH; give files or folders, such as `.`")
			}
			return a.check(paths, flags)
		},
	}
	cmd.Flags().BoolVar(&flags.strict, "strict", false, "exit with 1 on warnings too")
	cmd.Flags().BoolVar(&flags.json, "json", false, "print the findings and the summary as JSON")
	cmd.Flags().BoolVar(&flags.showSkipped, "show-skipped", false, "list what is skipped, and why")
	cmd.Flags().StringVar(&flags.from, "from", "", "also report what the step from this `CATALOG` changes for these files")
	cmd.Flags().StringArrayVar(&flags.programs, "program", nil, "take the program `NAME` in RUN: lines for the catalog's tool too")
	return cmd
}

// checkOutput shows the findings of a check as they come.
type checkOutput interface {
	diagnostic(diag.Diagnostic)
	skip(lint.Skip)
	finish(summary lint.Summary, ok bool) error
}

func (a *app) check(paths []string, flags checkFlags) error {
	config := lint.Config{Programs: flags.programs, AllowUnknown: a.allowUnknown, Silenced: a.silenced}
	var err error
	if config.Release, err = a.release(); err != nil {
		return err
	}
	if flags.from != "" {
		from, err := (&app{catalogName: flags.from}).release()
		if err != nil {
			return err
		}
		config.From = &from
	}

	var out checkOutput = checkText{a, flags.showSkipped}
	if flags.json {
		out = newCheckJSON(a.stdout, a.catalogName, flags.from)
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
			checker.Stream("<stdin>", a.stdin)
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
		return exitError{status: exitTrouble}
	}
	return exitError{status: exitInvalid}
}

func (a *app) release() (lint.Release, error) {
	registry, err := a.registry()
	return lint.Release{Name: a.catalogName, Catalog: a.catalog, Registry: registry}, err
}

// checkText is the output for people.
type checkText struct {
	*app
	showSkipped bool
}

func (t checkText) diagnostic(d diag.Diagnostic) { t.stderr.diagnostic(d) }

func (t checkText) skip(s lint.Skip) {
	if t.showSkipped {
		t.stdout.printf("%s:%d:%d: %s %s [%s]\n", printable.Line(s.File), s.Start.Line, s.Start.Column,
			t.stdout.paint(faint, "skipped:"), printable.Line(s.Message), s.Reason)
	}
}

func (t checkText) finish(sum lint.Summary, ok bool) error {
	colour := green
	if !ok {
		colour = red
	}
	findings := count(sum.Errors, "error", "errors") + ", " + count(sum.Warnings, "warning", "warnings")
	t.stdout.printf("%s in %s: %d passed, %d failed, %d skipped; %s\n", count(sum.Pipelines, "pipeline", "pipelines"),
		count(sum.Files, "file", "files"), sum.Passed, sum.Failed, sum.Skipped, t.stdout.paint(colour, findings))
	if sum.Pipelines == 0 && sum.Errors == 0 {
		t.stderr.printf("%s pipelines are looked for in RUN: lines, in reproducers and in files named *.pipeline\n", t.stderr.paint(cyan, "hint:"))
	}
	return nil
}
