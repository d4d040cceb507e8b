package console

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Diagnostic writes d with its source line, carets and hint.
func (s *Stream) Diagnostic(d diag.Diagnostic) {
	colour := Red
	if d.Severity == diag.SeverityWarning {
		colour = Yellow
	}
	label := string(d.Severity) + ":"
	text := strings.Replace(d.String(), label, s.Paint(colour, label), 1) + "\n"
	if line, carets := d.Excerpt(); carets != "" {
		text += "  " + line + "\n  " + s.Paint(colour, carets) + "\n"
	}
	if d.Hint != "" {
		text += "  " + s.Paint(Cyan, "hint:") + " " + printable.Line(d.Hint) + "\n"
	}
	s.Printf("%s", text)
}
