package lint

import (
	"slices"

	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/source/extract"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// finding identifies a diagnostic within a file.
type finding struct {
	offset  int
	message string
}

func (f *file) countFile() {
	if f.trial == nil {
		f.Summary.Files++
	}
}

// conclude counts one pipeline, and reports the diagnostics, whose offsets lie in text.
func (f *file) conclude(text origin.Text, found []diag.Diagnostic, why *doubt) {
	f.count(text, f.reportAll(text, found), why)
}

// count counts the pipeline at start. With no error and a doubt, it is skipped.
func (f *file) count(start origin.Text, failed bool, why *doubt) {
	if f.trial != nil {
		f.trial.isPipeline = true
		return
	}
	f.Summary.Pipelines++
	switch {
	case failed:
		f.Summary.Failed++
	case why == nil:
		f.Summary.Passed++
	default:
		f.Summary.Skipped++
		f.config.Skip(Skip{why.reason, why.message, f.name, start.Position(0)})
	}
}

// reportAll places and reports diagnostics, and tells whether one is an error.
func (f *file) reportAll(text origin.Text, found []diag.Diagnostic) (failed bool) {
	for _, d := range found {
		failed = failed || d.Severity == diag.SeverityError
		if f.silenced(d) {
			continue
		}
		inText := d.Edit
		text.Place(&d) // what has no place of its own stands at the start of its pipeline
		d.File = f.name
		f.report(d, text.Uses(inText, d.Edit)...)
	}
	return failed
}

func (f *file) silenced(d diag.Diagnostic) bool {
	if d.Severity != diag.SeverityWarning {
		return false
	}
	return f.facts.Silenced[d.Code] || f.setup.project.Silences(d.Code) || f.config.Silenced(d)
}

// report reports a diagnostic whose edit changes the variables of these uses.
func (f *file) report(d diag.Diagnostic, uses ...origin.Use) {
	if f.trial != nil {
		f.trial.propose(d, uses)
		return
	}
	const remembered, longLine = 10_000, 1 << 16
	this := finding{d.Start.Offset, d.Message}
	if f.reported[this] {
		return
	}
	if f.reported == nil || len(f.reported) == remembered {
		f.reported = map[finding]bool{}
	}
	f.reported[this] = true
	if uses != nil && !f.allUsesWant(d.Edit) {
		d.Edit = diag.Edit{}
	}

	// An excerpt costs the length of its line.
	if len(d.Source) > longLine {
		f.longExcerpts++
		if f.longExcerpts > report.Most {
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

// reportLegacyFlags reports and removes the error, if there is one, whose edit turns
// all the words of a command's pipeline into one.
func (f *file) reportLegacyFlags(s subject, found []diag.Diagnostic) (rest []diag.Diagnostic, reported bool) {
	at := slices.IndexFunc(found, func(d diag.Diagnostic) bool { return d.Code == report.LegacyFlags && !d.Edit.IsZero() })
	if at < 0 {
		return found, false
	}
	d := found[at]
	inText := d.Edit
	d.Edit = diag.Edit{}
	s.text.Place(&d)
	// Of a word in quotes, the quotes would be left.
	if !slices.ContainsFunc(s.words, func(word extract.Word) bool { return !word.Bare }) {
		texts := make([]origin.Text, len(s.words))
		for i, word := range s.words {
			texts[i] = word.Text
		}
		d.Edit = origin.Collapse(texts, inText.Text)
	}
	d.File = f.name
	f.report(d, s.text.Uses(inText, d.Edit)...)
	return slices.Delete(found, at, at+1), true
}
