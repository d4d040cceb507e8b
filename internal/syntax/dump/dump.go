// Package dump reads what mlir-opt prints for --dump-pass-pipeline.
//
// A dump is not always a spec: its values are not escaped, and may be garbage. So
// this package goes by brackets alone, as the tool's printer does.
package dump

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/syntax"
)

// Heading starts the line before a dump, as in "Pass Manager with 2 passes:".
const Heading = "Pass Manager with "

// Node is an anchor or a pass in a dump.
type Node struct {
	Name     string
	Options  string // without their braces
	Anchor   bool
	Children []Node
}

// Find returns the outer anchor of the first dump in a tool's standard error.
func Find(stderr string) (root Node, ok bool) {
	_, text, _ := strings.Cut(stderr, Heading)
	_, text, _ = strings.Cut(text, "\n")
	root, _, ok = Read(text)
	return root, ok && root.Anchor
}

// Read reads the node that text starts with, and returns what follows it.
func Read(text string) (n Node, rest string, ok bool) { return read(text, 0) }

func read(text string, depth int) (n Node, rest string, ok bool) {
	end := strings.IndexAny(text, "(){,")
	if end < 0 || depth > syntax.MaxDepth {
		return n, "", false
	}
	n.Name = strings.TrimSpace(text[:end])
	rest = text[end:]
	switch rest[0] {
	case '{':
		end = ClosingBrace(rest)
		if end < 0 {
			return n, "", false
		}
		n.Options = rest[1:end]
		rest = rest[end+1:]
	case '(':
		n.Anchor = true
		n.Children, rest, ok = readChildren(rest[1:], depth+1)
		return n, rest, ok
	}
	return n, rest, n.Name != ""
}

// readChildren reads nodes up to a closing parenthesis, and returns what follows that.
func readChildren(text string, depth int) (children []Node, rest string, ok bool) {
	for {
		if after, closed := strings.CutPrefix(strings.TrimSpace(text), ")"); closed {
			return children, after, true
		}
		child, after, ok := read(text, depth)
		if !ok {
			return nil, "", false
		}
		children = append(children, child)
		text = strings.TrimPrefix(after, ",")
	}
}

// ClosingBrace returns the index of the brace that closes the one s starts with, or -1.
func ClosingBrace(s string) int {
	open := 0
	for i := range len(s) {
		switch s[i] {
		case '{':
			open++
		case '}':
			open--
			if open == 0 {
				return i
			}
		}
	}
	return -1
}
