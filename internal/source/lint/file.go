package lint

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/source/extract"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// file is the check of one file.
type file struct {
	*Checker
	name  string
	facts extract.Facts

	// The doubt about the last command with --run-reproducer, and so about the reproducer.
	reproducer *doubt

	reported     map[finding]bool // as one DEFINE: can serve many RUN: lines
	longExcerpts int
}

type finding struct {
	offset  int
	message string
}

// doubt is why a pipeline is skipped.
type doubt struct {
	reason  Reason
	message string
}

func (f *file) readPipeline(r io.Reader) error {
	// Even as UTF-16 with CRLF, this is past the limit of a spec, which the parser then reports.
	content, err := io.ReadAll(io.LimitReader(r, 4*syntax.MaxSize+16))
	if err != nil {
		return err
	}
	f.Summary.Files++
	text := extract.Whole(string(content))
	f.facts.Silenced = report.Silenced(text.String())
	f.judge(subject{text: text, releases: f.ours})
	return nil
}

// readTest reads a file twice, as what it says at its end can bear on its start.
func (f *file) readTest(r io.ReadSeeker, mustBeText bool) (err error) {
	f.facts, err = extract.Survey(r)
	switch {
	case errors.Is(err, extract.ErrBinary) && mustBeText:
		f.Summary.Files++
		f.report(diag.Diagnostic{
			Severity: diag.SeverityError, Code: report.Encoding, File: f.name, Message: err.Error(),
			Hint: "if it is UTF-16 without a byte-order mark, save it as UTF-8",
		})
		return nil
	case errors.Is(err, extract.ErrBinary), errors.Is(err, extract.ErrBytecode):
		return nil
	case err != nil:
		return err
	}
	f.Summary.Files++
	if !f.facts.Promising {
		return nil
	}
	if _, err := r.Seek(0, io.SeekStart); err != nil {
		return err
	}
	return extract.Scan(r, f.item)
}

func (f *file) item(item extract.Item) {
	text := item.Text.Text
	fail := func(code report.Code, at int, message, hint string) {
		d := diag.Diagnostic{Severity: diag.SeverityError, Code: code, Message: message, Hint: hint}
		d.Start, d.End = diag.Position{Offset: at}, diag.Position{Offset: at}
		f.conclude(text, []diag.Diagnostic{d}, nil)
	}
	program, _, _ := strings.Cut(text.String(), " ")
	switch kind := item.Kind; {
	case kind == extract.Command:
		f.command(item)
	case kind == extract.Reproducer && f.facts.Fails:
		f.conclude(text, nil, expectedToFail)
	case kind == extract.Reproducer && f.reproducer != nil:
		f.skip(text, f.reproducer, item.Text, true)
	case kind == extract.Reproducer:
		f.judge(subject{text: text, releases: f.real, strict: true})
	case kind == extract.Unclosed && f.reproducer != nil && f.reproducer.reason == ExpectedFailure:
		f.conclude(text, nil, f.reproducer)
	case kind == extract.Unclosed:
		fail(report.Syntax, 0, "this quote is never closed", "a reproducer's pipeline is a string on one line")
	case kind == extract.TooLarge:
		fail(report.Limit, 0, item.Reason, "")
	case kind == extract.Broken && f.tool.is(program):
		fail(report.BadRunLine, item.At, item.Reason, "lit cannot run this test")
	case slices.ContainsFunc(strings.Fields(text.String()), f.tool.suggestsPipeline):
		if kind == extract.Broken {
			item.Reason = "it is not a whole shell command"
		}
		f.conclude(text, nil, &doubt{Unsupported, item.Reason})
	}
}

// conclude counts one pipeline, and reports the diagnostics, whose offsets lie in
// text. With no error and a doubt, the pipeline is skipped.
func (f *file) conclude(text extract.Text, found []diag.Diagnostic, why *doubt) {
	f.Summary.Pipelines++
	failed := f.reportAll(text, found)
	switch {
	case failed:
		f.Summary.Failed++
	case why == nil:
		f.Summary.Passed++
	default:
		f.Summary.Skipped++
		var start diag.Diagnostic
		text.Place(&start, report.Span{})
		f.config.Skip(Skip{why.reason, why.message, f.name, start.Start})
	}
}

// reportAll places and reports diagnostics, and tells whether one is an error.
func (f *file) reportAll(text extract.Text, found []diag.Diagnostic) (failed bool) {
	for _, d := range found {
		failed = failed || d.Severity == diag.SeverityError
		if f.silenced(d) {
			continue
		}
		// What has no place of its own stands at the start of its pipeline.
		text.Place(&d, report.Span{Start: d.Start.Offset, End: d.End.Offset})
		d.File = f.name
		f.report(d)
	}
	return failed
}

func (f *file) silenced(d diag.Diagnostic) bool {
	return d.Severity == diag.SeverityWarning && f.facts.Silenced[d.Code] || f.config.Silenced(d)
}

func (f *file) report(d diag.Diagnostic) {
	const remembered, longLine = 10_000, 1 << 16
	this := finding{d.Start.Offset, d.Message}
	if f.reported[this] {
		return
	}
	if f.reported == nil || len(f.reported) == remembered {
		f.reported = map[finding]bool{}
	}
	f.reported[this] = true

	// An excerpt costs the length of its line.
	if len(d.Source) > longLine {
		if f.longExcerpts++; f.longExcerpts > report.Most {
			d.Source = ""
		}
	}
	if d.Severity == diag.SeverityError {
		f.Summary.Errors++
	} else {
		f.Summary.Warnings++
	}
	f.config.Report(d)
}
