package commands

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/source/lint"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// checkText is the output for people.
type checkText struct {
	*App
	flags     checkFlags
	firstSkip lint.Skip
	mendable  int
}

// results returns where the summary goes. Beside a patch, that is standard error.
func (t *checkText) results() *console.Stream {
	if t.flags.diff {
		return t.Stderr
	}
	return t.Stdout
}

func (t *checkText) diagnostic(d diag.Diagnostic) {
	if !d.Edit.IsZero() {
		t.mendable++
	}
	t.Stderr.Diagnostic(d)
}

func (t *checkText) skip(s lint.Skip) {
	// A missing catalog is the likeliest cause when nothing is judged.
	if t.firstSkip.Reason == "" || s.Reason == lint.OtherTool && t.firstSkip.Reason != lint.OtherTool {
		t.firstSkip = s
	}
	if t.flags.showSkipped {
		out := t.results()
		out.Printf("%s:%d:%d: %s %s [%s]\n", printable.Line(s.File), s.Start.Line, s.Start.Column,
			out.Paint(console.Faint, "skipped:"), printable.Line(s.Message), s.Reason)
	}
}

func (t *checkText) finish(r checkResult) error {
	colour := console.Green
	if !r.ok {
		colour = console.Red
	}
	findings := console.Count(r.Errors, "error", "errors") + ", " + console.Count(r.Warnings, "warning", "warnings")
	if r.Mended > 0 && t.flags.diff {
		findings += fmt.Sprintf(", %d to mend", r.Mended)
	} else if r.Mended > 0 {
		findings += fmt.Sprintf(", %d mended", r.Mended)
	}
	out := t.results()
	out.Printf("%s in %s: %d passed, %d failed, %d skipped; %s\n", console.Count(r.Pipelines, "pipeline", "pipelines"),
		console.Count(r.Files, "file", "files"), r.Passed, r.Failed, r.Skipped, out.Paint(colour, findings))
	if r.verifies {
		out.Printf("%s ran on both tools; %d did not, for want of an input or a success on the old tool\n",
			console.Count(r.Verified, "command", "commands"), r.Unverified)
	}
	if r.VerifiedOn != "" {
		out.Printf("The tools were %s, whichever program a command names\n", printable.Line(r.VerifiedOn))
	}
	if notice := r.notice(); notice != "" {
		t.Stderr.Printf("%s\n", notice)
	}
	if hint := t.hint(r); hint != "" {
		t.Stderr.Printf("%s %s\n", t.Stderr.Paint(console.Cyan, "hint:"), printable.Line(hint))
	}
	return nil
}

// notice says that the result means less than it seems to, or is "".
func (r checkResult) notice() string {
	switch {
	case r.Pipelines == 0 && (r.Errors == 0 || r.tooFew):
		return "nothing was judged: no pipeline was found"
	case r.Pipelines > 0 && r.Judged() == 0:
		return "nothing was judged: every pipeline was skipped"
	case r.tooFew:
		rounded := math.Floor(10*r.percentJudged()) / 10 // down, so that it never seems enough
		return fmt.Sprintf("only %g%% of the pipelines were judged, and --min-judged asks for %g%%", rounded, r.minJudged)
	}
	return ""
}

func (t *checkText) hint(r checkResult) string {
	switch {
	case r.notice() == "" && t.mendable > 0 && !t.flags.fix && !t.flags.diff:
		return fmt.Sprintf("--fix can mend %d of these, and --diff shows how", t.mendable)
	case r.notice() == "":
		return ""
	case r.Pipelines == 0:
		return "pipelines are looked for in RUN: lines, reproducers, scripts, build files, strings and files named *.pipeline"
	case t.firstSkip.Reason == lint.OtherTool && len(t.Shelf.Builtin) > 0:
		return t.firstSkip.Message + "; name its catalog after --catalog or in pipeopt.toml: one of " +
			strings.Join(t.Shelf.Names(), ", ") + ", or a file from `" + t.Program + " catalog import`"
	case !t.flags.showSkipped:
		return "--show-skipped gives the reasons"
	}
	return ""
}

// checkGitHub prints the findings as the commands that GitHub Actions turns into annotations.
type checkGitHub struct{ *checkText }

var (
	githubData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

func (g checkGitHub) diagnostic(d diag.Diagnostic) {
	message := printable.Line(d.Message)
	if d.Hint != "" {
		message += "\n" + printable.Line(d.Hint)
	}
	g.annotate(string(d.Severity), d, message)
}

func (g checkGitHub) annotate(level string, d diag.Diagnostic, message string) {
	properties := "file=" + githubProperty.Replace(printable.Line(filepath.ToSlash(filepath.Clean(d.File))))
	if d.Start.Line > 0 {
		properties += fmt.Sprintf(",line=%d,endLine=%d", d.Start.Line, d.End.Line)
	}
	if d.Start.Line > 0 && d.Start.Line == d.End.Line { // GitHub takes columns only then, and includes the last
		properties += fmt.Sprintf(",col=%d,endColumn=%d", d.Start.Column, max(d.Start.Column, d.End.Column-1))
	}
	g.Stdout.Printf("::%s %s,title=%s::%s\n", level, properties, githubProperty.Replace(d.Code), githubData.Replace(message))
}

func (g checkGitHub) skip(s lint.Skip) {
	if g.flags.showSkipped {
		g.annotate("notice", diag.Diagnostic{File: s.File, Start: s.Start, End: s.Start, Code: string(s.Reason)}, "skipped: "+printable.Line(s.Message))
	} else {
		g.checkText.skip(s)
	}
}

func (g checkGitHub) finish(r checkResult) error {
	if r.tooFew {
		g.Stdout.Printf("::error::%s\n", githubData.Replace(r.notice()))
	} else if r.notice() != "" {
		g.Stdout.Printf("::warning::%s\n", r.notice())
	}
	return g.checkText.finish(r)
}
