package origin

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// An Encoder spells s so that it means itself in some kind of quotes, or reports
// that it cannot.
type Encoder func(s string) (spelt string, ok bool)

// quoting lists the quotes around a piece, from the innermost outwards.
type quoting struct {
	encode Encoder
	outer  *quoting
}

// Inside returns t, with the note that whatever an edit writes into it must pass
// through encode, and then through the encoders that t already has.
func (t Text) Inside(encode Encoder) Text {
	pieces := slices.Clone(t.pieces)
	var last *quoting
	for i := range pieces {
		if last == nil || last.outer != pieces[i].quoting {
			last = &quoting{encode, pieces[i].quoting}
		}
		pieces[i].quoting = last
	}
	return Text{t.s, pieces}
}

// Without returns an Encoder that changes nothing, and refuses these characters.
func Without(characters string) Encoder {
	return func(s string) (string, bool) { return s, !strings.ContainsAny(s, characters) }
}

// Escaping returns an Encoder that puts a backslash before each of the escaped
// characters, and refuses the refused ones.
func Escaping(escaped, refused string) Encoder {
	return func(s string) (string, bool) {
		var spelt strings.Builder
		for i := range len(s) {
			if strings.IndexByte(escaped, s[i]) >= 0 {
				spelt.WriteByte('\\')
			}
			spelt.WriteByte(s[i])
		}
		return spelt.String(), !strings.ContainsAny(s, refused)
	}
}

func (q *quoting) spell(s string) (string, bool) {
	for ; q != nil && s != ""; q = q.outer {
		spelt, ok := q.encode(s)
		if !ok {
			return "", false
		}
		s = spelt
	}
	return s, true
}

// contiguous reports whether t is one unbroken stretch of its source.
func (t Text) contiguous() bool {
	for i, p := range t.pieces {
		if p.kind == supplied {
			return false
		}
		if i == 0 {
			continue
		}
		_, before := t.origin(p.start - 1)
		if before != (point{p.source, p.from}) {
			return false
		}
	}
	return len(t.pieces) > 0
}

// change replaces some bytes of a source.
type change struct {
	start, end point
	text       string
	folded     bool // as in piece
}

// Edit takes an edit whose offsets lie in t, and returns the edit of the file
// that has this effect on t. The quotes, continuations and comments that lie
// between the bytes of t are kept. The result is zero if there is no such edit.
func (t Text) Edit(e diag.Edit) diag.Edit {
	if e.IsZero() || len(t.pieces) == 0 || e.Start.Offset < 0 || e.Start.Offset > e.End.Offset || e.End.Offset > len(t.s) {
		return diag.Edit{}
	}
	at := report.Span{Start: e.Start.Offset, End: e.End.Offset}
	old := at.In(t.s)
	if old == e.Text {
		return diag.Edit{}
	}
	if t.Slice(at.Start, at.End).contiguous() {
		return merge(t.replace(at, e.Text))
	}
	if before, after, wraps := strings.Cut(e.Text, old); wraps && old != "" {
		opening := t.replace(report.Span{Start: at.Start, End: at.Start + 1}, before+old[:1])
		closing := t.replace(report.Span{Start: at.End, End: at.End}, after)
		if opening != nil && closing != nil {
			return merge(append(opening, closing...))
		}
	}
	// The less is touched, the more of the layout stays.
	text := e.Text
	for at.Start < at.End && text != "" && t.s[at.Start] == text[0] && text[0] < 0x80 {
		at.Start++
		text = text[1:]
	}
	for at.Start < at.End && text != "" && t.s[at.End-1] == text[len(text)-1] && t.s[at.End-1] < 0x80 {
		at.End--
		text = text[:len(text)-1]
	}
	return merge(t.replace(at, text))
}

// replace returns the changes that put text in place of a span, or nil.
func (t Text) replace(at report.Span, text string) []change {
	if at.Start == at.End {
		return t.insert(at.Start, text)
	}
	part := t.Slice(at.Start, at.End)
	changes := make([]change, len(part.pieces))
	for i, p := range part.pieces {
		if p.kind == supplied {
			return nil
		}
		changes[i].start, changes[i].end = part.ends(report.Span{Start: p.start, End: part.end(i)})
		changes[i].folded = p.folded
	}
	spelt, ok := part.pieces[0].quoting.spell(text)
	if !ok {
		return nil
	}
	changes[0].text = spelt
	return changes
}

// insert writes text right after the byte before the offset, or else right before the next.
func (t Text) insert(offset int, text string) []change {
	if offset > 0 {
		before := t.Slice(offset-1, offset)
		spelt, ok := before.pieces[0].quoting.spell(text)
		if ok && before.contiguous() {
			_, end := before.origin(0)
			return []change{{end, end, spelt, before.pieces[0].folded}}
		}
	}
	after := t.Slice(offset, min(offset+1, len(t.s)))
	spelt, ok := after.pieces[0].quoting.spell(text)
	if !ok || !after.contiguous() {
		return nil
	}
	start, _ := after.origin(0)
	return []change{{start, start, spelt, after.pieces[0].folded}}
}

// coalesce joins the changes that touch. It returns nil unless all follow each
// other in one source.
func coalesce(changes []change) []change {
	var apart []change
	for _, c := range changes {
		last := len(apart) - 1
		switch {
		case last >= 0 && (c.start.source != apart[last].end.source || c.start.at < apart[last].end.at):
			return nil
		case last >= 0 && c.start == apart[last].end:
			apart[last].end = c.end
			apart[last].text += c.text
		default:
			apart = append(apart, c)
		}
	}
	return apart
}

// merge makes one edit of changes that follow each other in one source.
func merge(changes []change) diag.Edit {
	changes = keepLines(coalesce(changes))
	if len(changes) == 0 {
		return diag.Edit{}
	}
	first := changes[0].start
	done := first
	var text strings.Builder
	for _, c := range changes {
		text.WriteString(done.source.text[done.at:c.start.at])
		text.WriteString(c.text)
		done = c.end
	}
	return diag.Edit{Start: first.position(), End: done.position(), Text: text.String()}
}
