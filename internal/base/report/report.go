// Package report collects the diagnostics for one text and works out their
// lines and columns.
package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Most is how many errors, and how many warnings, a List keeps. The rest are
// only counted, so that a megabyte of mistakes costs no more than a valid one.
const Most = 100

// Span is a range of bytes in a text.
type Span struct{ Start, End int }

// Nowhere is the span of a problem that has no place in the text.
var Nowhere = Span{-1, -1}

// In returns the part of src that s covers.
func (s Span) In(src string) string { return src[s.Start:s.End] }

// Empty reports whether s covers nothing.
func (s Span) Empty() bool { return s.Start == s.End }

// List holds the diagnostics for Source.
type List struct {
	File, Source string

	// Demote, while it is not empty, turns errors other than a passed limit into
	// warnings of code PipelineString, and goes in front of their messages.
	Demote string

	// CountOnly keeps no diagnostic, for a trial that only asks whether a text is valid.
	CountOnly bool

	items            []diag.Diagnostic
	errors, warnings int
	demoted          int
	silenced         map[Code]bool
	discard          diag.Diagnostic
}

// Errorf adds an error. The caller may fill in the result before adding another.
func (l *List) Errorf(at Span, code Code, format string, args ...any) *diag.Diagnostic {
	if l.Demote != "" && code != Limit {
		l.demoted++
		return l.Warnf(at, PipelineString, "%s: "+format, append([]any{l.Demote}, args...)...)
	}
	l.errors++
	return l.add(l.errors, diag.SeverityError, at, code, format, args)
}

// Warnf adds a warning, in the way of Errorf.
func (l *List) Warnf(at Span, code Code, format string, args ...any) *diag.Diagnostic {
	l.warnings++
	return l.add(l.warnings, diag.SeverityWarning, at, code, format, args)
}

// Add adds d, which is a warning only if it says so, at the given place.
func (l *List) Add(at Span, d diag.Diagnostic) {
	add := l.Errorf
	if d.Severity == diag.SeverityWarning {
		add = l.Warnf
	}
	added := add(at, d.Code, "%s", d.Message)
	added.Hint = d.Hint
	added.Pass = d.Pass
	added.Option = d.Option
	added.Edit = d.Edit
	added.Guess = d.Guess
	added.Related = d.Related
	added.Cause = d.Cause
}

// Replace returns the edit that puts text in place of a span. [Locate] fills in
// its lines and columns.
func Replace(at Span, text string) diag.Edit {
	return diag.Edit{Start: diag.Position{Offset: at.Start}, End: diag.Position{Offset: at.End}, Text: text}
}

func (l *List) add(count int, severity diag.Severity, at Span, code Code, format string, args []any) *diag.Diagnostic {
	if count > Most || l.CountOnly {
		return &l.discard
	}
	l.items = append(l.items, diag.Diagnostic{
		Severity: severity, Code: code, Message: fmt.Sprintf(format, args...), File: l.File,
		Start: diag.Position{Offset: at.Start}, End: diag.Position{Offset: at.End},
	})
	return &l.items[len(l.items)-1]
}

// Kept reports whether d, a result of Errorf or Warnf, will be shown. Callers
// ask before they work out a costly hint.
func (l *List) Kept(d *diag.Diagnostic) bool { return d != &l.discard }

// Full reports whether further errors, or further warnings, are only counted.
func (l *List) Full() bool { return l.CountOnly || l.errors > Most || l.warnings > Most }

// Errors returns how many errors there have been, demoted ones included.
func (l *List) Errors() int { return l.errors + l.demoted }

// Silence hides the warnings that a comment names after "pipeopt:ignore".
func (l *List) Silence(comment string) {
	if l.silenced == nil {
		l.silenced = Silenced(comment)
		return
	}
	maps.Copy(l.silenced, Silenced(comment))
}

// Finish hands the warnings to warn, unless that is nil or a comment has silenced
// them, and returns the errors as a *diag.Error, or nil if there are none.
func (l *List) Finish(warn func(diag.Diagnostic)) error {
	if l.errors == 0 && (l.warnings == 0 || warn == nil) {
		return nil
	}
	slices.SortStableFunc(l.items, func(a, b diag.Diagnostic) int { return a.Start.Offset - b.Start.Offset })
	Locate(l.Source, l.items)
	if l.errors > Most {
		l.items = append(l.items, overflow(diag.SeverityError, l.errors, l.File))
	}
	shown := 0
	var errs []diag.Diagnostic
	for _, d := range l.items {
		if d.Severity == diag.SeverityError {
			errs = append(errs, d)
		} else if warn != nil && !l.silenced[d.Code] {
			if d.Code == PipelineString && !d.Edit.IsZero() {
				// The pass has carried on without this text, so any mend changes what it compiles.
				d.Edit, d.Guess = diag.Edit{}, d.Edit
			}
			warn(d)
			shown++
		}
	}
	if l.warnings > Most && shown > 0 && !l.silenced[TooMany] {
		warn(overflow(diag.SeverityWarning, l.warnings, l.File))
	}
	if errs == nil {
		return nil
	}
	return &diag.Error{Diagnostics: errs}
}

func overflow(severity diag.Severity, count int, file string) diag.Diagnostic {
	return diag.Diagnostic{
		Severity: severity, Code: TooMany, File: file,
		Message: fmt.Sprintf("%d more %ss are not shown", count-Most, severity),
	}
}

// Locate fills in lines, columns and source lines from the offsets of items,
// which are sorted by their start. A negative offset becomes the zero position.
func Locate(src string, items []diag.Diagnostic) {
	at := diag.Position{Line: 1, Column: 1}
	for i := range items {
		d := &items[i]
		if d.Start.Offset < 0 {
			d.Start, d.End = diag.Position{}, diag.Position{}
			continue
		}
		at = advance(src, at, d.Start.Offset)
		d.Start, d.End = at, advance(src, at, d.End.Offset)
		line, _, _ := strings.Cut(src[strings.LastIndexByte(src[:at.Offset], '\n')+1:], "\n")
		d.Source = strings.TrimSuffix(line, "\r")
		locateEdit(src, &d.Edit)
		locateEdit(src, &d.Guess)
	}
}

func locateEdit(src string, e *diag.Edit) {
	if e.IsZero() {
		return
	}
	e.Start = advance(src, diag.Position{Line: 1, Column: 1}, e.Start.Offset)
	e.End = advance(src, e.Start, e.End.Offset)
}

func advance(src string, at diag.Position, to int) diag.Position {
	between := src[at.Offset:to]
	if last := strings.LastIndexByte(between, '\n'); last >= 0 {
		at.Line += strings.Count(between, "\n")
		at.Column, between = 1, between[last+1:]
	}
	at.Offset = to
	at.Column += utf8.RuneCountInString(between)
	return at
}

// Silenced returns the codes that src names after "pipeopt:ignore".
func Silenced(src string) map[Code]bool {
	var codes map[Code]bool
	for {
		_, rest, found := strings.Cut(src, "pipeopt:ignore ")
		if !found {
			return codes
		}
		if codes == nil {
			codes = map[Code]bool{}
		}
		var line string
		line, src, _ = strings.Cut(rest, "\n")
		for _, code := range strings.Fields(strings.ReplaceAll(line, ",", " ")) {
			codes[code] = true
		}
	}
}

// Fail returns an error that has no place in any text.
func Fail(code Code, hint, format string, args ...any) error {
	return &diag.Error{Diagnostics: []diag.Diagnostic{{
		Severity: diag.SeverityError, Code: code, Message: fmt.Sprintf(format, args...), Hint: hint,
	}}}
}
