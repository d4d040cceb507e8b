package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/render/jsonvalue"
)

// stream is standard output or standard error. It keeps the first failed write,
// which Run reports.
type stream struct {
	w                io.Writer
	terminal, colour bool
	err              error
}

func newStream(w io.Writer) *stream {
	file, ok := w.(*os.File)
	terminal := ok && term.IsTerminal(int(file.Fd()))
	return &stream{w: w, terminal: terminal, colour: terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

func (s *stream) Write(p []byte) (int, error) {
	n, err := s.w.Write(p)
	if s.err == nil {
		s.err = err
	}
	return n, err
}

// printf writes text for people. The caller escapes what came from a user.
func (s *stream) printf(format string, args ...any) { _, _ = fmt.Fprintf(s, format, args...) }

// buffered returns a writer for many small pieces, to be used with put and flush.
// They can ignore errors, since s keeps the first.
func (s *stream) buffered() *bufio.Writer { return bufio.NewWriterSize(s, 64<<10) }

func put(w *bufio.Writer, pieces ...string) {
	for _, piece := range pieces {
		_, _ = w.WriteString(piece)
	}
}

func flush(w *bufio.Writer) { _ = w.Flush() }

// result writes text that a program may read: exactly, unless it goes to a terminal.
func (s *stream) result(text string) {
	if s.terminal {
		text = printable.Text(text)
	}
	_, _ = io.WriteString(s, text)
}

func writeJSON[T any](s *stream, v T) error {
	text, err := jsonvalue.Document(v)
	s.printf("%s", text)
	return err
}

// style is the parameters of an ANSI escape sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "1;31"
	green  style = "1;32"
	yellow style = "1;33"
	cyan   style = "36"
)

func (s *stream) paint(in style, text string) string {
	if !s.colour || in == plain || text == "" {
		return text
	}
	return "\x1b[" + string(in) + "m" + text + "\x1b[0m"
}
