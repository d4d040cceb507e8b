// Package origin has strings that remember where each of their bytes was
// written. Quotes, escapes, continuations and substitutions can be taken out of a
// text, and a diagnostic or an edit still finds its way back to the file.
package origin

import (
	"iter"
	"sort"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
)

// Blanks is the white space of ASCII, for the Trim methods.
const Blanks = " \t\n\v\f\r"

// Text is a string put together from parts of a file. The zero value is empty
// and has no place. Texts of one file are not safe for concurrent use.
type Text struct {
	s      string
	pieces []piece // the first starts at 0; even an empty text has one, for its place
}

// piece is a stretch of a Text with one origin.
type piece struct {
	start   int // in the text
	source  *source
	from    int // in the source
	kind    pieceKind
	folded  bool // the indent of its line decides how that joins its neighbours
	width   int  // of what a decoded piece stands for
	quoting *quoting
	route   *route
}

type pieceKind uint8

const (
	verbatim pieceKind = iota // the source has the same bytes
	decoded                   // the piece as a whole stands for other bytes, as an escape does
	supplied                  // like decoded, but nothing in the source can be changed to change it
)

// Of returns the text of a whole file.
func Of(content string) Text { return Excerpt(content, 1, 0) }

// Excerpt returns the text of some whole lines of a file, given the number of
// the first one and its offset.
func Excerpt(lines string, number, offset int) Text {
	return Text{lines, []piece{{source: &source{text: lines, number: number, offset: offset}}}}
}

func (t Text) String() string { return t.s }

// Len returns the number of bytes.
func (t Text) Len() int { return len(t.s) }

// Weight returns about how many bytes of memory a copy of t takes.
func (t Text) Weight() int {
	const pieceSize = 56
	return len(t.s) + pieceSize*len(t.pieces)
}

// find returns the index of the piece that holds the offset.
func (t Text) find(offset int) int {
	return sort.Search(len(t.pieces), func(i int) bool { return t.pieces[i].start > offset }) - 1
}

// end returns the offset at which a piece ends.
func (t Text) end(index int) int {
	if index+1 < len(t.pieces) {
		return t.pieces[index+1].start
	}
	return len(t.s)
}

// Slice returns the bytes from start up to end.
func (t Text) Slice(start, end int) Text {
	return Text{t.s[start:end], t.appendPieces(nil, start, end, 0)}
}

// appendPieces appends the pieces of a range, as if that began at the offset to.
func (t Text) appendPieces(pieces []piece, start, end, to int) []piece {
	if len(t.pieces) == 0 {
		return pieces
	}
	first := t.find(start)
	for i := first; i < len(t.pieces); i++ {
		p := t.pieces[i]
		if i > first && p.start >= end {
			break
		}
		switch {
		case p.kind == verbatim:
			p.from += max(start-p.start, 0)
		case start == t.end(i): // the place just after it
			p.from += p.width
			p.width = 0
		case start > p.start || end < t.end(i): // a part of an escape cannot be edited
			p.kind = supplied
		}
		p.start = max(p.start-start, 0) + to
		pieces = append(pieces, p)
	}
	return pieces
}

// From returns the bytes from start on.
func (t Text) From(start int) Text { return t.Slice(start, len(t.s)) }

// Cut is strings.Cut. Without the separator, after is the place at the end of t.
func (t Text) Cut(separator string) (before, after Text, found bool) {
	at := strings.Index(t.s, separator)
	if at < 0 {
		return t, t.From(len(t.s)), false
	}
	return t.Slice(0, at), t.From(at + len(separator)), true
}

// Split yields the parts between separators, of which there is at least one.
func (t Text) Split(separator string) iter.Seq[Text] {
	return func(yield func(Text) bool) {
		start := 0
		for {
			length := strings.Index(t.s[start:], separator)
			if length < 0 {
				yield(t.From(start))
				return
			}
			if !yield(t.Slice(start, start+length)) {
				return
			}
			start += length + len(separator)
		}
	}
}

// TrimLeft is strings.TrimLeft.
func (t Text) TrimLeft(cutset string) Text {
	return t.From(len(t.s) - len(strings.TrimLeft(t.s, cutset)))
}

// TrimRight is strings.TrimRight.
func (t Text) TrimRight(cutset string) Text { return t.Slice(0, len(strings.TrimRight(t.s, cutset))) }

// Trim is strings.Trim.
func (t Text) Trim(cutset string) Text { return t.TrimLeft(cutset).TrimRight(cutset) }

// Join puts texts together with a space between neighbours.
func Join(texts []Text) Text {
	var b Builder
	for i, t := range texts {
		if i > 0 {
			b.Pad(" ")
		}
		b.Add(t)
	}
	return b.Text()
}

// Builder makes a Text. The zero value is empty.
type Builder struct {
	s      []byte
	pieces []piece
}

// Len returns the number of bytes so far.
func (b *Builder) Len() int { return len(b.s) }

// Text returns what has been built.
func (b *Builder) Text() Text { return Text{string(b.s), b.pieces[:len(b.pieces):len(b.pieces)]} }

// Add appends t.
func (b *Builder) Add(t Text) { b.AddRange(t, 0, len(t.s)) }

// AddRange appends the bytes of t from start up to end.
func (b *Builder) AddRange(t Text, start, end int) {
	if start == end && len(b.pieces) > 0 {
		return
	}
	b.dropPlace()
	b.pieces = t.appendPieces(b.pieces, start, end, len(b.s))
	b.s = append(b.s, t.s[start:end]...)
}

// Decode appends s, which is what spelling means, as a newline is for `\n`.
func (b *Builder) Decode(s string, spelling Text) { b.standIn(s, spelling, decoded) }

// Supply appends s, which comes from outside the file. It takes the place of
// reference, such as the name of a variable, and cannot be edited.
func (b *Builder) Supply(s string, reference Text) { b.standIn(s, reference, supplied) }

// Pad appends s, which is not in the file. It takes the place after the last byte.
func (b *Builder) Pad(s string) {
	// Only the last piece matters, and the bytes need not be copied to find its end.
	if len(b.pieces) > 0 && s != "" {
		last := b.pieces[len(b.pieces)-1]
		if last.kind == verbatim {
			last.width = len(b.s) - last.start
		}
		b.dropPlace()
		b.pieces = append(b.pieces, piece{start: len(b.s), source: last.source, from: last.from + last.width, kind: supplied})
	} else if s != "" {
		b.pieces = append(b.pieces, piece{source: &source{}, kind: supplied})
	}
	b.s = append(b.s, s...)
}

func (b *Builder) standIn(s string, spelling Text, kind pieceKind) {
	if s == "" {
		b.AddRange(spelling, 0, 0)
		return
	}
	if len(spelling.pieces) == 0 {
		b.Pad(s)
		return
	}
	first, last := spelling.ends(report.Span{End: len(spelling.s)})
	model := spelling.pieces[0]
	p := piece{start: len(b.s), source: first.source, from: first.at, kind: kind, folded: model.folded, quoting: model.quoting, route: model.route}
	if first.source == last.source {
		p.width = last.at - first.at
	}
	if !spelling.contiguous() {
		p.kind = supplied
	}
	b.dropPlace()
	b.pieces = append(b.pieces, p)
	b.s = append(b.s, s...)
}

// dropPlace removes the piece that only gives an empty text its place.
func (b *Builder) dropPlace() {
	if len(b.s) == 0 {
		b.pieces = nil
	}
}
