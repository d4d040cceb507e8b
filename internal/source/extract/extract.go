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

	"github.com/pipeopt/pipeopt/internal/base/report"
)

// Kind tells what an Item is.
type Kind uint8

// The kinds of item.
const (
	Command    Kind = iota // Text is a program, to be run with Args
	Reproducer             // Text is a pipeline
	Unreadable             // Text cannot be taken apart, for the Reason
	Broken                 // Text is a RUN: line that lit refuses, for the Reason, which lies At an offset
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
	At      int
}

// Word is a shell word without its quotes.
type Word struct {
	Text
	Vague bool // it holds a substitution or variable that could stand for anything
}

// Survey's errors for a file that is not text.
var (
	ErrBinary   = errors.New("the file holds NUL bytes")
	ErrBytecode = errors.New("the file is MLIR bytecode")
)

// maxSilenced bounds the comments that silence warnings, in bytes.
const maxSilenced = 1 << 20

// Facts are what holds for a whole file, wherever in it they are stated.
type Facts struct {
	Promising bool                 // Scan may find something
	Fails     bool                 // lit expects the test to fail everywhere
	Nests     bool                 // its IR has a module inside a module
	Silenced  map[report.Code]bool // by pipeopt:ignore comments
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
	room := maxSilenced
	var outline outline
	for lines.next() {
		facts.Nests = facts.Nests || outline.nests(lines.bytes)
		switch keyword, rest := findKeyword(lines.bytes); keyword {
		case run:
			facts.Promising = true
		case xfail:
			facts.Fails = facts.Fails || strings.TrimSpace(string(lines.bytes[rest:])) == "*"
		}
		facts.Promising = facts.Promising || bytes.Contains(lines.bytes, []byte(reproducerName))
		if at := bytes.Index(lines.bytes, []byte("pipeopt:")); at >= 0 && len(lines.bytes)-at <= room {
			room -= len(lines.bytes) - at
			maps.Copy(facts.Silenced, report.Silenced(string(lines.bytes[at:])))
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
