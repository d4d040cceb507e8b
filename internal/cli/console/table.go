package console

import (
	"strings"
	"unicode/utf8"

	"github.com/pipeopt/pipeopt/internal/base/printable"
)

// Row is one line of a table. Its cells may hold users' text.
type Row struct {
	Style Style
	Cells []string
}

// widest is the length past which a cell no longer widens its column, so that one
// long value does not push all others off the screen.
const widest = 44

// Table writes rows in aligned columns, each after prefix.
func (s *Stream) Table(prefix string, rows []Row) {
	buffer := s.Buffered()
	for _, line := range s.Align(rows) {
		Put(buffer, prefix, line, "\n")
	}
	Flush(buffer)
}

// Align returns the lines of a table.
func (s *Stream) Align(rows []Row) []string {
	var widths []int
	for _, r := range rows {
		for i, cell := range r.Cells {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			r.Cells[i] = printable.Line(cell)
			if n := utf8.RuneCountInString(r.Cells[i]); n <= widest {
				widths[i] = max(widths[i], n)
			}
		}
	}
	lines := make([]string, len(rows))
	var line strings.Builder
	for at, r := range rows {
		line.Reset()
		for i, cell := range r.Cells {
			if cell != "" || widths[i] > 0 {
				line.WriteString(cell + strings.Repeat(" ", max(widths[i]-utf8.RuneCountInString(cell), 0)+2))
			}
		}
		lines[at] = s.Paint(r.Style, strings.TrimRight(line.String(), " "))
	}
	return lines
}
