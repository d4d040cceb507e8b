package origin

import (
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// source is some whole lines of a file. They end in LF, CRLF or CR.
type source struct {
	text           string
	number, offset int // of the first line; number is 0 if there is no file

	starts []int // of the lines, once a position has been asked for

	// The last position asked for. Columns are counted on from there, since a
	// generated line may have a megabyte and many diagnostics.
	counted, runes int
}

// point is a place in a source.
type point struct {
	source *source
	at     int
}

// origin returns the bytes of the source that the byte at an offset stands for.
func (t Text) origin(offset int) (start, end point) {
	index := t.find(offset)
	p := t.pieces[index]
	from, to := p.from, p.from+p.width
	switch {
	case p.kind == verbatim:
		from += offset - p.start
		to = min(from+1, len(p.source.text))
	case offset == t.end(index):
		from = to
	}
	return point{p.source, from}, point{p.source, to}
}

// ends returns where a span of t starts and ends.
func (t Text) ends(at report.Span) (first, last point) {
	if len(t.pieces) == 0 {
		nowhere := point{source: &source{}}
		return nowhere, nowhere
	}
	first, afterFirst := t.origin(at.Start)
	if at.End <= at.Start {
		return first, first
	}
	_, last = t.origin(at.End - 1)
	if last.offset() < first.offset() { // a substitution leads back up the file
		return first, afterFirst
	}
	return first, last
}

func (p point) offset() int { return p.source.offset + p.at }

// Span returns the offsets in the file at which t starts and ends.
func (t Text) Span() report.Span {
	first, last := t.ends(report.Span{End: len(t.s)})
	return report.Span{Start: first.offset(), End: last.offset()}
}

// Position returns the place in the file of the byte at an offset.
func (t Text) Position(offset int) diag.Position {
	first, _ := t.ends(report.Span{Start: offset, End: offset})
	return first.position()
}

// Place takes a diagnostic whose offsets lie in t, and moves it and its edits to
// the file. An edit that cannot be written there is dropped.
func (t Text) Place(d *diag.Diagnostic) {
	first, last := t.ends(report.Span{Start: d.Start.Offset, End: d.End.Offset})
	d.Start = first.position()
	d.End = last.position()
	d.Source = first.line()
	d.Edit = t.Edit(d.Edit)
	d.Guess = t.Edit(d.Guess)
}

// lineIndex returns which of the source's lines holds p.
func (p point) lineIndex() int {
	s := p.source
	if s.starts == nil {
		s.starts = []int{0}
		for i := range len(s.text) {
			if s.text[i] == '\n' || s.text[i] == '\r' && !strings.HasPrefix(s.text[i+1:], "\n") {
				s.starts = append(s.starts, i+1)
			}
		}
	}
	return sort.SearchInts(s.starts, p.at+1) - 1
}

// line returns the line that holds p, without its end.
func (p point) line() string {
	index := p.lineIndex()
	starts := p.source.starts
	if index+1 == len(starts) {
		return p.source.text[starts[index]:]
	}
	return strings.TrimRight(p.source.text[starts[index]:starts[index+1]], "\r\n")
}

func (p point) position() diag.Position {
	s := p.source
	if s.number == 0 {
		return diag.Position{}
	}
	index := p.lineIndex()
	lineStart := s.starts[index]
	if s.counted < lineStart || index+1 < len(s.starts) && s.counted >= s.starts[index+1] {
		s.counted = lineStart
		s.runes = 0
	}
	// Counting can only be taken up again at the start of a character.
	boundary := p.at
	for boundary > lineStart && boundary < len(s.text) && !utf8.RuneStart(s.text[boundary]) {
		boundary--
	}
	if boundary >= s.counted {
		s.runes += utf8.RuneCountInString(s.text[s.counted:boundary])
	} else {
		s.runes -= utf8.RuneCountInString(s.text[boundary:s.counted])
	}
	s.counted = boundary
	column := s.runes + utf8.RuneCountInString(s.text[boundary:p.at]) + 1
	return diag.Position{Offset: p.offset(), Line: s.number + index, Column: column}
}

// Spans returns the stretches of the file that t is made of, in the order of t.
func (t Text) Spans() []report.Span {
	var spans []report.Span
	for i, p := range t.pieces {
		if p.kind != supplied {
			first, last := t.ends(report.Span{Start: p.start, End: t.end(i)})
			spans = append(spans, report.Span{Start: first.offset(), End: last.offset()})
		}
	}
	return spans
}
