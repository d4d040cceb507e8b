package instrument

import (
	"bytes"
	"io"
	"strings"

	"github.com/pipeopt/pipeopt/internal/trial"
)

// maxLine is how much of a line is looked at. A constant can make one of many megabytes.
const maxLine = 16 << 10

// lineWriter hands the start of each line to visit, without its line end. An error
// of visit is the error of the write.
type lineWriter struct {
	visit func(line string) error
	line  []byte
}

func (w *lineWriter) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		part, after, ended := bytes.Cut(rest, []byte("\n"))
		room := maxLine - len(w.line)
		w.line = append(w.line, part[:min(len(part), room)]...)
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
