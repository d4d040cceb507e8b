package diag

import (
	"errors"
	"fmt"
	"io"

	"github.com/pipeopt/pipeopt/internal/base/printable"
)

// Print writes err for people: each diagnostic of an [*Error] as [Diagnostic.Print]
// does, and any other error as one line. It writes nothing for nil.
func Print(w io.Writer, err error) {
	var invalid *Error
	switch {
	case err == nil:
	case errors.As(err, &invalid) && invalid != nil:
		for _, d := range invalid.Diagnostics {
			d.Print(w)
		}
	default:
		fmt.Fprintf(w, "%s: %s\n", SeverityError, printable.Text(err.Error()))
	}
}

// Print writes d with its source line, carets and hint. Control characters are escaped.
func (d Diagnostic) Print(w io.Writer) {
	text := d.String() + "\n"
	if line, carets := d.Excerpt(); carets != "" {
		text += "  " + line + "\n  " + carets + "\n"
	}
	if d.Hint != "" {
		text += "  hint: " + printable.Line(d.Hint) + "\n"
	}
	fmt.Fprint(w, text)
}
