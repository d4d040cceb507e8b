package origin

import (
	"slices"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Use is a reference to a variable.
type Use struct {
	Name   string
	Offset int // in the file, at or shortly before the name
}

// route holds the uses that have brought a piece from its place into a text.
type route struct {
	Use
	value, reference *route // how these came to be where they were
}

// Through returns t, with the note that it is the value of a variable, and stands
// in place of a reference to that.
func (t Text) Through(name string, reference Text) Text {
	if len(reference.pieces) == 0 {
		return t
	}
	use := Use{name, reference.Span().Start}
	pieces := slices.Clone(t.pieces)
	var last *route
	for i := range pieces {
		if last == nil || last.value != pieces[i].route {
			last = &route{use, pieces[i].route, reference.pieces[0].route}
		}
		pieces[i].route = last
	}
	return Text{t.s, pieces}
}

// Uses returns the references through which t has the bytes that an edit changes.
// The edit is given twice: with offsets in t, and as it has been placed in the file.
func (t Text) Uses(inText, inFile diag.Edit) []Use {
	if inFile.IsZero() {
		return nil
	}
	start, end := inText.Start.Offset, inText.End.Offset
	if start == end { // an insertion joins one of its neighbours
		start = max(start-1, 0)
		end = min(end+1, len(t.s))
	}
	part := t.Slice(start, end)
	var pending []*route
	for i, p := range part.pieces {
		first, last := part.ends(report.Span{Start: p.start, End: part.end(i)})
		if p.route != nil && first.offset() <= inFile.End.Offset && inFile.Start.Offset <= last.offset() {
			pending = append(pending, p.route)
		}
	}
	var uses []Use
	seen := map[*route]bool{}
	for i := 0; i < len(pending); i++ {
		if r := pending[i]; r != nil && !seen[r] {
			seen[r] = true
			uses = append(uses, r.Use)
			pending = append(pending, r.value, r.reference)
		}
	}
	return uses
}
