package console

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/render/jsonvalue"
)

// Stream is standard output or standard error. It keeps the first failed write,
// which [Stream.Err] returns.
type Stream struct {
	w                io.Writer
	terminal, colour bool
	err              error
}

// NewStream returns a stream that uses colour if w is a terminal that wants it.
func NewStream(w io.Writer) *Stream {
	file, ok := w.(*os.File)
	terminal := ok && term.IsTerminal(int(file.Fd()))
	return &Stream{w: w, terminal: terminal, colour: terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// Err returns the error of the first write that failed.
func (s *Stream) Err() error { return s.err }

func (s *Stream) Write(p []byte) (int, error) {
	n, err := s.w.Write(p)
	if s.err == nil {
		s.err = err
	}
	return n, err
}

// Printf writes text for people. The caller escapes what came from a user.
func (s *Stream) Printf(format string, args ...any) { _, _ = fmt.Fprintf(s, format, args...) }

// Buffered returns a writer for many small pieces, to be used with put and flush.
// They can ignore errors, since s keeps the first.
func (s *Stream) Buffered() *bufio.Writer { return bufio.NewWriterSize(s, 64<<10) }

// Put writes pieces to a writer from [Stream.Buffered].
func Put(w *bufio.Writer, pieces ...string) {
	for _, piece := range pieces {
		_, _ = w.WriteString(piece)
	}
}

// Flush empties a writer from [Stream.Buffered].
func Flush(w *bufio.Writer) { _ = w.Flush() }

// Result writes text that a program may read: exactly, unless it goes to a terminal.
func (s *Stream) Result(text string) {
	if s.terminal {
		text = printable.Text(text)
	}
	_, _ = io.WriteString(s, text)
}

// WriteJSON writes v as an indented document.
func WriteJSON[T any](s *Stream, v T) error {
	text, err := jsonvalue.Document(v)
	s.Printf("%s", text)
	return err
}

// Style is the parameters of an ANSI escape sequence.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Faint  Style = "2"
	Red    Style = "1;31"
	Green  Style = "1;32"
	Yellow Style = "1;33"
	Cyan   Style = "36"
)

// Paint returns text in a style, if the stream uses colour.
func (s *Stream) Paint(in Style, text string) string {
	if !s.colour || in == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(in) + "m" + text + "\x1b[0m"
}

// Quote writes another program's text, indented.
func (s *Stream) Quote(text string) {
	if text != "" {
		s.Printf("  %s\n", strings.ReplaceAll(printable.Text(text), "\n", "\n  "))
	}
}
