package cli

import (
	"strings"
	"unicode/utf8"

	"github.com/pipeopt/pipeopt/internal/base/printable"
)

// row is one line of a table. Its cells may hold users' text.
type row struct {
	style style
	cells []string
}

// widest is the length past which a cell no longer widens its column, so that one
// long value does not push all others off the screen.
const widest = 44

// table writes rows in aligned columns, each after prefix.
func (s *stream) table(prefix string, rows []row) {
	buffer := s.buffered()
	for _, line := range s.align(rows) {
		put(buffer, prefix, line, "\n")
	}
	flush(buffer)
}

// align returns the lines of a table.
func (s *stream) align(rows []row) []string {
	var widths []int
	for _, r := range rows {
		for i, cell := range r.cells {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			r.cells[i] = printable.Line(cell)
			if n := utf8.RuneCountInString(r.cells[i]); n <= widest {
				widths[i] = max(widths[i], n)
			}
		}
	}
	lines := make([]string, len(rows))
	var line strings.Builder
	for at, r := range rows {
		line.Reset()
		for i, cell := range r.cells {
			if cell != "" || widths[i] > 0 {
				line.WriteString(cell + strings.Repeat(" ", max(widths[i]-utf8.RuneCountInString(cell), 0)+2))
			}
		}
		lines[at] = s.paint(r.style, strings.TrimRight(line.String(), " "))
	}
	return lines
}
