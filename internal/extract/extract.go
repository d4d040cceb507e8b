// Package extract finds pipelines where people keep them: in the commands of
// lit's RUN: lines and in MLIR's crash reproducers. It streams a file, and maps
// what it finds back to the file's lines and columns. It knows no pass names.
package extract

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"strings"

	"github.com/pipeopt/pipeopt/internal/report"
)

// Kind tells what an Item is.
type Kind uint8

// The kinds of item.
const (
	Command    Kind = iota // Text is a program, to be run with Args
	Reproducer             // Text is a pipeline
	Unreadable             // Text cannot be taken apart, for the Reason
	Unclosed               // Text is a reproducer's pipeline, from a quote that is never closed
	TooLarge               // Text starts something that is past a limit, which the Reason names
)

// Item is one find.
type Item struct {
	Kind    Kind
	Text    Word
	Args    []Word
	MayFail bool // the command stands under `not`, or its failure is ignored
	Reason  string
}

// Word is a shell word without its quotes.
type Word struct {
	Text
	Vague bool // it holds a substitution or variable that could stand for anything
}

// ErrBinary is Survey's error for a file that is not text.
var ErrBinary = errors.New("the file holds NUL bytes")

// Facts are what holds for a whole file, wherever in it they are stated.
type Facts struct {
	Promising bool                 // Scan may find something
	Fails     bool                 // lit expects the test to fail everywhere
	Silenced  map[report.Code]bool // by pipeopt:ignore comments
}

// Survey reads a file for its Facts.
func Survey(r io.Reader) (Facts, error) {
	facts := Facts{Silenced: map[report.Code]bool{}}
	lines := newLineReader(r)
	if bytes.IndexByte(lines.buffered(), 0) >= 0 {
		return facts, ErrBinary
	}
	for lines.next() {
		switch keyword, rest := findKeyword(lines.bytes); keyword {
		case run:
			facts.Promising = true
		case xfail:
			facts.Fails = facts.Fails || strings.TrimSpace(string(lines.bytes[rest:])) == "*"
		}
		facts.Promising = facts.Promising || bytes.Contains(lines.bytes, []byte(reproducerName))
		if bytes.Contains(lines.bytes, []byte("pipeopt:")) {
			maps.Copy(facts.Silenced, report.Silenced(string(lines.bytes)))
		}
	}
	return facts, lines.err
}

// Scan calls visit for each item of a file, in order.
func Scan(r io.Reader, visit func(Item)) error {
	lines := newLineReader(r)
	script, resources := script{visit: visit}, resources{visit: visit}
	for lines.next() {
		script.read(lines)
		resources.read(lines)
	}
	script.finish()
	return lines.err
}

// Whole returns all of a small file as one text with LF line ends.
func Whole(content string) Text {
	var b builder
	lines := newLineReader(strings.NewReader(content))
	for lines.next() {
		if lines.number > 1 {
			b.pad('\n')
		}
		b.pieces = append(b.pieces, piece{start: len(b.s), line: lines.line()})
		b.s = append(b.s, lines.bytes...)
	}
	if b.pieces == nil {
		return (&line{number: 1}).from(0)
	}
	return b.text()
}
