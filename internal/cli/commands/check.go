package commands

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/internal/base/patch"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/safefile"
	"github.com/pipeopt/pipeopt/internal/base/signals"
	"github.com/pipeopt/pipeopt/internal/base/textfile"
	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/internal/catalog/release"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/source/lint"
	"github.com/pipeopt/pipeopt/internal/source/project"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

type checkFlags struct {
	strict, json, showSkipped bool
	verify, forceExclude      bool
	fix, diff                 bool
	format, from              string
	programs                  []string
	minJudged                 float64
}

var checkFormats = []string{"text", "json", "github", "sarif"}

// CheckCommand returns `check`.
func (a *App) CheckCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:     "check PATH...",
		GroupID: GroupProject,
		Short:   "Find, check and mend the pipelines in files and folders",
		Long: `Find and check the pipelines in .pipeline files, lit tests, crash reproducers, shell
scripts, Makefiles, CMake, Bazel and YAML files, and the strings of Python and C++.
A PATH is a file, a folder, or - for a test or a spec on standard input. What cannot
be judged is counted as skipped.

The nearest pipeopt.toml at or above a PATH names a project's tools and catalogs.
With such a file, PATH defaults to the working folder.

A comment "pipeopt:ignore CODE" silences a warning in its file.

It exits with 1 if there are errors, and with 2 if a file cannot be read.`,
		RunE: func(cmd *cobra.Command, paths []string) error { return a.check(cmd, paths, flags) },
	}
	if !a.hasCatalogs() {
		cmd.Long = `Find and check the pipelines in .pipeline files, and in this program's commands in
tests, scripts and build files. What cannot be judged is counted as skipped.

It exits with 1 if there are errors, and with 2 if a file cannot be read.`
	}
	set := cmd.Flags()
	set.BoolVar(&flags.strict, "strict", false, "exit with 1 on warnings too")
	set.Float64Var(&flags.minJudged, "min-judged", 0, "exit with 1 unless this `PERCENT` of the pipelines is judged")
	set.BoolVar(&flags.fix, "fix", false, "make the mends that are certain, and report the rest")
	set.BoolVar(&flags.diff, "diff", false, "print what --fix would change, and exit with 1 if there is any")
	set.StringVar(&flags.format, "format", "", "print the findings in this `FORMAT`: "+strings.Join(checkFormats, ", "))
	set.BoolVar(&flags.json, "json", false, "the same as --format json")
	set.BoolVar(&flags.showSkipped, "show-skipped", false, "list what is skipped, and why")
	if a.hasCatalogs() {
		set.Var(OneValue(&flags.from), "from", "also report what the step from this `CATALOG` changes for these files")
		FlagsTake(cmd, Catalogs, "from")
		set.BoolVar(&flags.verify, "verify", false, "run the commands of an upgrade on both tools; with --fix, take the advice that this confirms")
		set.BoolVar(&flags.forceExclude, "force-exclude", false, "pass over a file that is named, if it would be passed over in its folder")
	}
	set.StringArrayVar(&flags.programs, "program", nil, "take the program `NAME` in commands for the compiler too")
	FlagsTake(cmd, Files, "program")
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(checkFormats, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

// settle fills in the format, and refuses flags that contradict each other.
func (f *checkFlags) settle(cmd *cobra.Command, paths []string) error {
	switch {
	case f.json && f.format != "" && f.format != "json":
		return console.UsageError(cmd, "--json contradicts --format %s", printable.Quote(f.format))
	case f.json:
		f.format = "json"
	case f.format == "":
		f.format = "text"
	}
	switch {
	case !slices.Contains(checkFormats, f.format):
		return console.UsageError(cmd, "the format %s is not one of %s", printable.Quote(f.format), strings.Join(checkFormats, ", "))
	case f.diff && f.format != "text":
		return console.UsageError(cmd, "--diff prints a patch, so it takes no other format")
	case f.fix && !f.diff && slices.Contains(paths, "-"):
		return console.UsageError(cmd, "--fix cannot change standard input; --diff shows the mends")
	case !(0 <= f.minJudged && f.minJudged <= 100): // also refuses NaN
		return console.UsageError(cmd, "--min-judged takes a percentage from 0 to 100")
	}
	return nil
}

// checkOutput shows the findings of a check as they come.
type checkOutput interface {
	diagnostic(diag.Diagnostic)
	skip(lint.Skip)
	finish(checkResult) error
}

// checkResult is how a check has ended.
type checkResult struct {
	lint.Summary
	ok        bool
	tooFew    bool // fewer were judged than minJudged asks for
	minJudged float64
	verifies  bool
}

func (a *App) check(cmd *cobra.Command, paths []string, flags checkFlags) error {
	if err := flags.settle(cmd, paths); err != nil {
		return err
	}
	config, err := a.checkConfig(flags)
	if err != nil {
		return err
	}
	config.SpecFlags = flagsTaking(cmd.Root(), Specs)
	config.FilterNamed = flags.forceExclude
	config.Import = func(program string, from project.Import) (*catalogfile.Table, error) {
		return a.Import(cmd.Context(), program, from)
	}
	if flags.verify {
		ctx, stop := signals.Interruptible(cmd.Context())
		defer stop()
		config.Try = a.Trier(ctx)
	}
	var out checkOutput // made once nothing can keep its document from being finished
	config.Skip = func(s lint.Skip) { out.skip(s) }
	config.Report = func(d diag.Diagnostic) { out.diagnostic(d) }
	checker := lint.New(config)
	if len(paths) == 0 {
		if inProject, err := checker.Prepare("."); err == nil && !inProject {
			return console.UsageError(cmd, "there is no PATH; give files or folders, such as `.`")
		}
		paths = []string{"."}
	}
	for _, path := range paths {
		if _, err := checker.Prepare(path); err != nil {
			return err
		}
	}

	if flags.verify && !checker.Upgrades() {
		return console.UsageError(cmd, "--verify needs the old release, from --from or from the project file")
	}
	out = a.checkOutput(flags, checker.Standard(paths[0]))
	for _, path := range paths {
		if path == "-" {
			checker.Stream("<stdin>", a.Stdin)
		} else {
			checker.Path(path)
		}
	}

	if err := checker.Err(); err != nil {
		return err
	}
	result := flags.resultOf(checker.Summary)
	switch err := out.finish(result); {
	case err != nil || result.ok:
		return err
	case result.Unreadable > 0:
		return console.Exit(console.ExitTrouble)
	}
	return console.Exit(console.ExitInvalid)
}

func (a *App) checkConfig(flags checkFlags) (lint.Config, error) {
	selected, err := a.Selected()
	if err != nil {
		return lint.Config{}, err
	}
	to := a.Shelf.For(release.Program{}, selected).Release
	config := lint.Config{
		Grammar: Grammar(), Shelf: a.Shelf, Release: to, Chosen: a.CatalogName != "", Selected: selected != nil,
		Programs: flags.programs, AllowUnknown: a.AllowUnknown, Silenced: a.Silenced, Advise: a.advise, PassAdvice: a.passAdvice(),
	}
	if to.Catalog == nil { // a program with only a registry is its own tool
		config.Programs = append(config.Programs, strings.Fields(a.Program)[0])
	}
	if flags.from != "" {
		from, err := a.Shelf.Load(flags.from)
		if err != nil {
			return lint.Config{}, err
		}
		if config.Chosen && from.Language().Name() != to.Language().Name() {
			return lint.Config{}, fmt.Errorf("there is no step from %s to %s: one is of MLIR and the other of LLVM", from.Name, to.Name)
		}
		config.From = &from
	}
	switch {
	case flags.diff:
		config.Mend = a.showMends
	case flags.fix:
		config.Mend = func(m lint.Mended) (bool, error) { return a.writeMends(m, flags.format) }
	}
	return config, nil
}

func (a *App) checkOutput(flags checkFlags, catalogs lint.Catalogs) checkOutput {
	text := &checkText{App: a, flags: flags}
	switch flags.format {
	case "json":
		return newCheckJSON(a.Stdout, catalogs.To, catalogs.From)
	case "sarif":
		return &checkSARIF{out: a.Stdout, program: a.Program}
	case "github":
		return checkGitHub{text}
	}
	return text
}

func (f checkFlags) resultOf(sum lint.Summary) checkResult {
	r := checkResult{Summary: sum, minJudged: f.minJudged}
	r.verifies = f.verify
	r.tooFew = f.minJudged > 0 && r.percentJudged() < f.minJudged
	failed := sum.Errors > 0 || f.strict && sum.Warnings > 0 || f.diff && sum.Mended > 0
	r.ok = !failed && !r.tooFew
	return r
}

func (r checkResult) percentJudged() float64 {
	return float64(100*r.Judged()) / float64(max(r.Pipelines, 1))
}

// writeMends changes a file, and lists the mends for people.
func (a *App) writeMends(m lint.Mended, format string) (applied bool, err error) {
	if err := safefile.Replace(m.Name, m.After); err != nil {
		return false, err
	}
	if format == "text" {
		for _, d := range m.Mends {
			a.Stdout.Printf("%s:%d:%d: %s %s [%s]\n", printable.Line(d.File), d.Start.Line, d.Start.Column,
				a.Stdout.Paint(console.Green, "mended:"), printable.Line(d.Message), d.Code)
		}
	}
	return true, nil
}

// showMends prints a patch. That of a UTF-16 file is for reading only.
func (a *App) showMends(m lint.Mended) (applied bool, err error) {
	texts := []string{string(m.Before), string(m.After)}
	if strings.HasPrefix(texts[0], "\xff\xfe") || strings.HasPrefix(texts[0], "\xfe\xff") {
		for i, text := range texts {
			decoded, err := io.ReadAll(textfile.Decode(strings.NewReader(text)))
			if err != nil {
				return false, err
			}
			texts[i] = string(decoded)
		}
	}
	a.Stdout.Result(patch.Unified(printable.Line(m.Name), texts[0], texts[1]))
	return false, nil
}
