// Package console is how commands talk to people: streams, styles, tables, a status
// line, diagnostics with carets, and the errors that decide an exit status.
package console

import (
	"fmt"
	"io"

	"github.com/pipeopt/pipeopt/internal/base/safefile"
)

// Console holds the three streams of a run.
type Console struct {
	Stdin          io.Reader
	Stdout, Stderr *Stream
}

// New returns a console on the given streams.
func New(stdin io.Reader, stdout, stderr io.Writer) Console {
	return Console{Stdin: stdin, Stdout: NewStream(stdout), Stderr: NewStream(stderr)}
}

// Output writes text to the file of an -o flag or, without one, to standard output.
// After a failure the file is as it was.
func (c Console) Output(path, text string) error {
	if path == "" || path == "-" {
		c.Stdout.Result(text)
		return nil
	}
	return safefile.Write(path, []byte(text))
}

// Count returns a number with its noun, as "1 pass" or "2 passes".
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
