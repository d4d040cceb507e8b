// Package dump reads what mlir-opt prints for --dump-pass-pipeline.
//
// A dump is not always a spec: its values are not escaped, and may be garbage. So
// this package goes by brackets alone, as the tool's printer does, and leaves the
// options of a pass in one piece.
package dump

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
)

// Heading starts the line before a dump, as in "Pass Manager with 2 passes:".
const Heading = "Pass Manager with "

// Nowhere is an operation that no tool has. Given NowhereIR and [Flags], mlir-opt builds
// and prints a pipeline, and then refuses to run it.
const (
	Nowhere   = "zz.zz"
	NowhereIR = `"` + Nowhere + `"() : () -> ()`
)

// Flags returns the flags that go with NowhereIR. The first makes the tool print.
func Flags() []string {
	return []string{"--dump-pass-pipeline", "--allow-unregistered-dialect", "--no-implicit-module"}
}

// Find returns the outer anchor of the first dump in a tool's standard error.
func Find(stderr string) (root passtree.Node, ok bool) {
	_, text, _ := strings.Cut(stderr, Heading)
	_, text, _ = strings.Cut(text, "\n")
	root, _, ok = Read(text)
	return root, ok && root.Anchor
}

// Read reads the node that text starts with, and returns what follows it.
func Read(text string) (n passtree.Node, rest string, ok bool) { return read(text, 0) }

func read(text string, depth int) (n passtree.Node, rest string, ok bool) {
	end := strings.IndexAny(text, "(){,")
	if end < 0 || depth > syntax.MaxDepth {
		return n, "", false
	}
	n.Name = strings.TrimSpace(text[:end])
	rest = text[end:]
	switch rest[0] {
	case '{':
		end, closed := syntax.Closing(rest)
		if !closed {
			return n, "", false
		}
		n.Groups = []passtree.Group{{Options: []string{rest[1:end]}}}
		rest = rest[end+1:]
	case '(':
		n.Anchor = true
		n.Children, rest, ok = readChildren(rest[1:], depth+1)
		return n, rest, ok
	}
	return n, rest, n.Name != ""
}

// readChildren reads nodes up to a closing parenthesis, and returns what follows that.
func readChildren(text string, depth int) (children []passtree.Node, rest string, ok bool) {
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
