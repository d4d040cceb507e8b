// Package diag holds errors and warnings as data, so that a terminal, an editor
// and a test can share one value. docs/diagnostics.md lists the codes.
package diag

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/pipeopt/pipeopt/internal/base/printable"
)

// Severity tells errors from warnings.
type Severity string

// An error stops the work; a warning marks a likely mistake in valid input.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
)

// Position is a place in a text. The zero value means no place.
type Position struct {
	Offset int `json:"offset"` // bytes, from 0
	Line   int `json:"line"`   // from 1
	Column int `json:"column"` // Unicode code points, from 1
}

// Edit replaces a range of a text. The zero value changes nothing.
type Edit struct {
	Start Position `json:"start"`
	End   Position `json:"end"` // just past the last byte; equal to Start for an insertion
	Text  string   `json:"text"`
}

// IsZero reports whether e is no edit at all.
func (e Edit) IsZero() bool { return e == Edit{} }

// Diagnostic is one problem.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	Code     string   `json:"code"` // stable between releases, unlike the wording
	Message  string   `json:"message"`
	Hint     string   `json:"hint,omitempty"`   // a way out
	Pass     string   `json:"pass,omitempty"`   // the pass or pipeline concerned, if any
	Option   string   `json:"option,omitempty"` // the option concerned, if any
	File     string   `json:"file,omitempty"`   // or a name for a source that is no file
	Start    Position `json:"start"`
	End      Position `json:"end"` // just past the last byte
	Source   string   `json:"-"`   // the line that Start lies in

	// Edit mends the problem, where the mend is certain. Guess is the text that the
	// hint proposes where a person has to choose. At most one of the two is set.
	Edit  Edit `json:"edit,omitzero"`
	Guess Edit `json:"-"`

	// Related is a second option that a rule involves. A diagnostic about an option
	// that nobody gave points at this one.
	Related string `json:"-"`

	// Cause wraps the error of a Validate method, or of a pass, that this diagnostic stands for.
	Cause error `json:"-"`
}

// String returns "file:line:col: severity: message [code]", leaving out the
// parts that d lacks. Control characters are escaped.
func (d Diagnostic) String() string {
	var place []string
	if d.File != "" {
		place = append(place, d.File)
	}
	if d.Start.Line > 0 {
		place = append(place, fmt.Sprintf("%d:%d", d.Start.Line, d.Start.Column))
	}
	text := fmt.Sprintf("%s: %s", d.Severity, d.Message)
	if len(place) > 0 {
		text = strings.Join(place, ":") + ": " + text
	}
	if d.Code != "" {
		text += " [" + d.Code + "]"
	}
	return printable.Line(text)
}

// Excerpt returns the source line, shortened if it is long, and a line of carets
// to print below it. Both are empty if d has no source line.
func (d Diagnostic) Excerpt() (line, carets string) {
	if d.Source == "" || d.Start.Column < 1 {
		return "", ""
	}
	const context = 50 // code points kept on each side, and in the marked range
	start := skip(d.Source, 0, d.Start.Column-1)
	end := start + min(max(d.End.Offset-d.Start.Offset, 0), len(d.Source)-start)
	end = min(end, skip(d.Source, start, context))
	from, to := skip(d.Source, 0, d.Start.Column-1-context), skip(d.Source, end, context)

	show := func(s string) string { return printable.Line(strings.ReplaceAll(s, "\t", " ")) }
	before, marked, after := show(d.Source[from:start]), show(d.Source[start:end]), show(d.Source[end:to])
	if from > 0 {
		before = "..." + before
	}
	if to < len(d.Source) {
		after += "..."
	}
	carets = strings.Repeat(" ", utf8.RuneCountInString(before)) + "^" +
		strings.Repeat("~", max(utf8.RuneCountInString(marked)-1, 0))
	return before + marked + after, carets
}

// skip returns the offset n code points after at, or the end of s.
func skip(s string, at, n int) int {
	for ; n > 0 && at < len(s); n-- {
		_, size := utf8.DecodeRuneInString(s[at:])
		at += size
	}
	return at
}

// Error is the error for invalid input. Get at it with errors.As.
type Error struct {
	Diagnostics []Diagnostic // the errors, at least one, in the order of the input
}

// Error returns a line for each diagnostic, with its hint.
func (e *Error) Error() string {
	lines := make([]string, len(e.Diagnostics))
	for i, d := range e.Diagnostics {
		lines[i] = d.String()
		if d.Hint != "" {
			lines[i] += "; " + printable.Line(d.Hint)
		}
	}
	return strings.Join(lines, "\n")
}

// Unwrap returns the causes of the diagnostics, for [errors.Is] and [errors.As].
func (e *Error) Unwrap() []error {
	var causes []error
	for _, d := range e.Diagnostics {
		if d.Cause != nil {
			causes = append(causes, d.Cause)
		}
	}
	return causes
}
