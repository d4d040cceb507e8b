// Package extract finds pipelines where people keep them: in lit's RUN: lines, in
// crash reproducers, in the commands of scripts and build files, and in string
// literals. What it finds maps back to the file. It knows no pass names.
package extract

import (
	"io"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/origin"
)

// Kind tells what an Item is.
type Kind uint8

// The kinds of item.
const (
	Command       Kind = iota // Text is a program, to be run with Args
	Reproducer                // Text is a pipeline
	Literal                   // Text is a string in a program that seems to hold a pipeline
	Unreadable                // Text cannot be taken apart, for the Reason
	Broken                    // Text is a RUN: line that lit refuses, for the Reason, which lies At an offset
	BadDefinition             // likewise, for a DEFINE: or REDEFINE:
	Retired                   // Text is a RUN: line with %T At an offset, which lit refuses since release 22
	Unclosed                  // Text is a reproducer's pipeline, from a quote that is never closed
	PassName                  // Text is the name of a pass that the transform dialect applies
	TooLarge                  // Text starts something that is past a limit, which the Reason names
)

// Item is one find.
type Item struct {
	Kind    Kind
	Text    Word
	MayFail bool // the command stands under `not`, or a failure is caught or ignored
	Reason  string
	At      int

	// Of a Command.
	Args        []Word
	HasStdin    bool  // a pipe or a redirection feeds it
	Stdin       *Word // the file that is redirected to it, or nil
	Stdout      *Word // likewise, for its output
	JoinsStderr bool  // as by 2>&1
	Unquoted    *Word // an argument that a shell gets without the quotes it needs, or nil
	Elsewhere   bool  // the script may have changed its folder
	MayGrow     bool  // a program may add to its end before it runs

	// Of a Literal.
	Parsed   bool // it is handed to MLIR's parser as it stands
	Rooted   bool // that parser needs an outer anchor
	ForLLVM  bool // it is handed to LLVM's parser, and not to MLIR's
	Upstream bool // the program uses MLIR's own Python bindings, and no project's
}

// Grown returns a command that has Args, with an unknown value for its last flag.
func (item Item) Grown() Item {
	item.MayGrow = false
	item.Args = slices.Clone(item.Args)
	last := &item.Args[len(item.Args)-1]
	var b origin.Builder
	b.Add(last.Text)
	if !strings.HasSuffix(last.String(), "=") {
		b.Pad("=")
	}
	b.Pad("$ARGS")
	*last = Word{Text: b.Text(), Vague: true}
	return item
}

// Word is an argument or a string, without its quotes.
type Word struct {
	origin.Text
	Vague bool // it holds something that is computed at run time, shown as $NAME or %name
	Bare  bool // a space after it would start another argument
}

// Scan calls visit for each item of the RUN: lines, reproducers and transform scripts of a file, in
// order. substitutions are those of lit's configuration.
func Scan(r io.Reader, substitutions map[string]string, visit func(Item)) error {
	lines := newLineReader(r)
	test := litTest{visit: visit}
	test.configured = substitutions
	resources := resources{visit: visit}
	for lines.next() {
		test.read(lines)
		resources.read(lines)
		findAppliedPass(lines, visit)
	}
	test.finish()
	return lines.err
}

// Whole returns the text of a file with LF line ends.
func Whole(content string) origin.Text {
	t := origin.Of(content)
	if !strings.Contains(content, "\r") {
		return t
	}
	t = t.Inside(origin.Without("\n")) // an edit would mix the line ends
	var b origin.Builder
	done := 0
	for {
		length := strings.IndexByte(content[done:], '\r')
		if length < 0 {
			break
		}
		at := done + length
		b.AddRange(t, done, at)
		done = at + 1
		if strings.HasPrefix(content[done:], "\n") {
			done++
		}
		b.Decode("\n", t.Slice(at, done))
	}
	b.AddRange(t, done, len(content))
	return b.Text()
}

// isNameByte reports whether c is a letter, a digit or one of the punctuation.
func isNameByte(c byte, punctuation string) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.IndexByte(punctuation, c) >= 0
}

// nameLength returns how many letters, digits and bytes of the punctuation s starts with.
func nameLength(s, punctuation string) int {
	for i := range len(s) {
		if !isNameByte(s[i], punctuation) {
			return i
		}
	}
	return len(s)
}
