package extract

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
)

// Survey's errors for a file that is not text.
var (
	ErrBinary   = errors.New("the file holds NUL bytes")
	ErrBytecode = errors.New("the file is MLIR bytecode")
)

// maxSilenced bounds the codes that one file can silence.
const maxSilenced = 1000

// Facts are what holds for a whole file, wherever in it they are stated.
type Facts struct {
	Promising     bool                 // Scan may find something
	Fails         bool                 // on every machine, lit expects the test to fail or does not run it
	ExpectsErrors bool                 // it has a comment for --verify-diagnostics
	Nests         bool                 // its IR has a module inside a module
	Silenced      map[report.Code]bool // by pipeopt:ignore comments
	FirstLine     string               // the start of it
}

// Survey reads a file for its Facts.
func Survey(r io.Reader) (Facts, error) {
	facts := Facts{Silenced: map[report.Code]bool{}}
	lines := newLineReader(r)
	switch start := lines.start(); {
	case bytes.HasPrefix(start, []byte("ML\xefR")):
		return facts, ErrBytecode
	case bytes.IndexByte(start, 0) >= 0 && !bytes.Contains(start, []byte(run)): // a lexer's test may hold one
		return facts, ErrBinary
	}
	var outline outline
	var conditions conditions
	ended := false
	for lines.next() {
		if lines.number == 1 {
			facts.FirstLine = string(lines.bytes[:min(len(lines.bytes), 100)])
		}
		if outline.nests(lines.bytes) {
			facts.Nests = true
		}
		keyword, rest := findKeyword(lines.bytes)
		switch {
		case ended:
		case keyword == run:
			facts.Promising = true
		case keyword == end:
			ended = len(bytes.TrimSpace(lines.bytes[rest:])) == 0
		case keyword.isCondition():
			conditions.read(keyword, string(lines.bytes[rest:]))
		}
		if bytes.Contains(lines.bytes, []byte(reproducerName)) || bytes.Contains(lines.bytes, []byte(applyPass)) {
			facts.Promising = true
		}
		facts.ExpectsErrors = facts.ExpectsErrors || bytes.Contains(lines.bytes, []byte("expected-error"))
		if !keyword.isScript() {
			facts.silence(lines.bytes)
		}
	}
	facts.Fails = conditions.ruledOut
	return facts, lines.err
}

// silence takes in the codes that a line's comment names after "pipeopt:ignore".
func (f *Facts) silence(line []byte) {
	const directive = "pipeopt:ignore "
	if !bytes.Contains(line, []byte(directive)) {
		return
	}
	_, codes, _ := strings.Cut(comment(string(line)), directive)
	for _, code := range strings.Fields(strings.ReplaceAll(codes, ",", " ")) {
		if len(f.Silenced) < maxSilenced {
			f.Silenced[strings.Clone(code[:min(len(code), 100)])] = true
		}
	}
}

// comment returns the comment that a line ends with, in any of the languages
// that are read, or "". An attribute of MLIR, such as #map, starts none.
func comment(line string) string {
	var quote byte
	for at := 0; at < len(line); at++ {
		rest := line[at:]
		switch c := rest[0]; {
		case quote != 0 && c == '\\':
			at++
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case strings.HasPrefix(rest, "//"), strings.HasPrefix(rest, "/*"):
			return rest
		case c == '#' || c == ';':
			text := strings.TrimLeft(rest, "#;")
			if strings.IndexAny(text, " \t") == 0 || strings.HasPrefix(text, "pipeopt:") {
				return rest
			}
		}
	}
	return ""
}
