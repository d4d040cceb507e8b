package trace

import (
	"bytes"
	"io"
	"strings"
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

func eachLine(text io.Reader, visit func(line string)) error {
	_, err := io.Copy(linesTo(visit), io.MultiReader(text, strings.NewReader("\n")))
	return err
}
