package instrument

import (
	"bytes"
	"io"
	"strings"
	"time"

	"github.com/pipeopt/pipeopt/internal/trial"
)

// maxLine is how much of a line is looked at. A constant can make one of many megabytes.
const maxLine = 16 << 10

// lineWriter hands the start of each line to visit, without its line end. An error
// of visit is the error of the write.
type lineWriter struct {
	visit func(line string) error
	whole bool // hand on all of a line
	line  []byte
}

func (w *lineWriter) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		part, after, ended := bytes.Cut(rest, []byte("\n"))
		if !w.whole {
			part = part[:min(len(part), maxLine-len(w.line))]
		}
		w.line = append(w.line, part...)
		rest = after
		if !ended {
			break
		}
		line := strings.TrimSuffix(string(w.line), "\r")
		w.line = w.line[:0]
		if err := w.visit(line); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

// linesTo returns a lineWriter for a visit that cannot fail.
func linesTo(visit func(line string)) *lineWriter {
	return &lineWriter{visit: func(line string) error {
		visit(line)
		return nil
	}}
}

func eachLine(ir trial.IR, visit func(line string)) error {
	text, err := ir.Open()
	if err != nil {
		return err
	}
	defer text.Close()
	_, err = io.Copy(linesTo(visit), io.MultiReader(text, strings.NewReader("\n")))
	return err
}

// unhurried pauses after a short write, so that more gathers in the pipe. opt writes a few
// bytes at a time, and to wake a reader for each takes longer than its passes do.
type unhurried struct{ io.Writer }

func (u unhurried) Write(p []byte) (int, error) {
	if len(p) < 4<<10 {
		time.Sleep(time.Millisecond)
	}
	return u.Writer.Write(p)
}
