package extract

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Text is a string put together from parts of a file. It remembers where each
// of its bytes came from.
type Text struct {
	s      string
	pieces []piece // the first starts at 0; even an empty text that has a place has one
}

// piece is a stretch of a Text that lies in one line.
type piece struct {
	start int // in the text
	line  *line
	from  int // in the line
	width int // if not 0, the piece is one byte that stands for this many, as an escape does
}

func (t Text) String() string { return t.s }

// find returns the index of the piece that holds the offset.
func (t Text) find(offset int) int {
	return sort.Search(len(t.pieces), func(i int) bool { return t.pieces[i].start > offset }) - 1
}

// Slice returns the bytes from start up to end.
func (t Text) Slice(start, end int) Text {
	var b builder
	b.add(t, start, end)
	return b.text()
}

func (t Text) trimLeft() Text {
	return t.Slice(len(t.s)-len(strings.TrimLeftFunc(t.s, unicode.IsSpace)), len(t.s))
}

func (t Text) trimRight() Text {
	return t.Slice(0, len(strings.TrimRightFunc(t.s, unicode.IsSpace)))
}

// Join puts texts together with a space between neighbours.
func Join(texts []Text) Text {
	var b builder
	for i, t := range texts {
		if i > 0 {
			b.pad(' ')
		}
		b.add(t, 0, len(t.s))
	}
	return b.text()
}

// origin returns the line and the bytes in it that the byte at offset stands for.
func (t Text) origin(offset int) (*line, report.Span) {
	p := t.pieces[t.find(offset)]
	start, width := p.from+offset-p.start, 1
	if p.width > 0 {
		start, width = p.from+(offset-p.start)*p.width, p.width
	}
	size := len(p.line.text)
	return p.line, report.Span{Start: min(start, size), End: min(start+width, size)}
}

// Place sets the position and source line of d to the origin of a span of t.
func (t Text) Place(d *diag.Diagnostic, at report.Span) {
	first, start := t.origin(at.Start)
	d.Start, d.Source = first.position(start.Start), first.text
	d.End = d.Start
	if at.End <= at.Start {
		return
	}
	last, end := t.origin(at.End - 1)
	if last.offset+end.End < d.Start.Offset { // a substitution leads back up the file
		last, end = first, start
	}
	d.End = last.position(end.End)
}

func (l *line) position(at int) diag.Position {
	// Counting can only be taken up again at the start of a character.
	from := at
	for from > 0 && from < len(l.text) && !utf8.RuneStart(l.text[from]) {
		from--
	}
	if from >= l.counted {
		l.runes += utf8.RuneCountInString(l.text[l.counted:from])
	} else {
		l.runes -= utf8.RuneCountInString(l.text[from:l.counted])
	}
	l.counted = from
	return diag.Position{Offset: l.offset + at, Line: l.number, Column: l.runes + utf8.RuneCountInString(l.text[from:at]) + 1}
}

// builder makes a Text.
type builder struct {
	s      []byte
	pieces []piece
}

func (b *builder) text() Text { return Text{string(b.s), b.pieces} }

// add appends the bytes of t from start up to end.
func (b *builder) add(t Text, start, end int) {
	if start == end && len(b.pieces) > 0 {
		return
	}
	first := t.find(start)
	for i, p := range t.pieces[first:] {
		if i > 0 && p.start >= end {
			break
		}
		if p.start < start {
			p.from += (start - p.start) * max(p.width, 1)
			p.start, p.width = start, 0
		}
		p.start += len(b.s) - start
		b.pieces = append(b.pieces, p)
	}
	b.s = append(b.s, t.s[start:end]...)
}

// escape appends c, which stands for the bytes of t from start up to end.
func (b *builder) escape(c byte, t Text, start, end int) {
	l, from := t.origin(start)
	b.pieces = append(b.pieces, piece{start: len(b.s), line: l, from: from.Start, width: end - start})
	b.s = append(b.s, c)
}

// pad appends a byte that is not in the file. It takes the place after the last one.
func (b *builder) pad(c byte) {
	if last := b.pieces[len(b.pieces)-1]; last.width > 0 {
		b.pieces = append(b.pieces, piece{start: len(b.s), line: last.line, from: last.from + last.width})
	}
	b.s = append(b.s, c)
}
