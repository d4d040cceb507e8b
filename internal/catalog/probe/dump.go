package probe

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

const (
	// nowhere is an operation that no tool has, so nothing can run on it.
	nowhere     = "zz.zz"
	dumpHeading = "Pass Manager with "
)

// writeInputs writes a file named after each operation that a probe needs.
func writeInputs(dir string) error {
	for name, text := range map[string]string{
		nowhere:          `"zz.zz"() : () -> ()`,
		"builtin.module": "module {}",
		"func.func":      "func.func private @f()",
		"gpu.module":     "gpu.module @m {}",
	} {
		if err := os.WriteFile(filepath.Join(dir, name+".mlir"), []byte(text+"\n"), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// dump has the tool build and print a pipeline, which it then refuses to run.
func (im *importer) dump(ctx context.Context, args ...string) outcome {
	return im.run(ctx, append(args, "--dump-pass-pipeline", "--allow-unregistered-dialect", "--no-implicit-module", nowhere+".mlir")...)
}

// dumpAnywhere is dump for elements under `any`, which takes every pass.
func (im *importer) dumpAnywhere(ctx context.Context, elements ...string) outcome {
	return im.dump(ctx, "--pass-pipeline="+nowhere+"(any("+strings.Join(elements, ",")+"))")
}

// node is an anchor or a pass in a dump.
type node struct {
	name     string
	options  string // without their braces
	anchor   bool
	children []node
}

// dumpOf returns what the outer anchor of the dump holds.
//
// A dump is not always a spec: its values are not escaped, and may be garbage. So
// this goes by brackets alone, as the tool's printer does.
func dumpOf(out outcome) ([]node, bool) {
	_, text, _ := strings.Cut(out.stderr, dumpHeading)
	_, text, _ = strings.Cut(text, "\n")
	root, _, ok := readNode(text, 0)
	return root.children, ok && root.anchor
}

func readNode(text string, depth int) (n node, rest string, ok bool) {
	end := strings.IndexAny(text, "(){,")
	if end < 0 || depth > syntax.MaxDepth {
		return n, "", false
	}
	n.name, rest = strings.TrimSpace(text[:end]), text[end:]
	switch rest[0] {
	case '{':
		end = closingBrace(rest)
		if end < 0 {
			return n, "", false
		}
		n.options, rest = rest[1:end], rest[end+1:]
	case '(':
		n.anchor, rest = true, rest[1:]
		for {
			if after, closed := strings.CutPrefix(strings.TrimSpace(rest), ")"); closed {
				return n, after, true
			}
			var child node
			if child, rest, ok = readNode(rest, depth+1); !ok {
				return n, "", false
			}
			n.children, rest = append(n.children, child), strings.TrimPrefix(rest, ",")
		}
	}
	return n, rest, n.name != ""
}

// closingBrace returns the index of the brace that closes the one s starts with.
func closingBrace(s string) int {
	open := 0
	for i := range len(s) {
		switch s[i] {
		case '{':
			open++
		case '}':
			if open--; open == 0 {
				return i
			}
		}
	}
	return -1
}

// splitOptions returns the printed value of each of the fields, which are sorted
// as the tool sorts them. A list that has its default is not printed.
func splitOptions(text string, fields []*model.Field) map[string]string {
	values := map[string]string{}
	last := ""
	for at := 0; at < len(text); {
		end := at
		for ; end < len(text) && text[end] != ' '; end++ {
			if text[end] == '{' {
				end += max(closingBrace(text[end:]), 0)
			}
		}
		word := text[at:end]
		name, value, _ := strings.Cut(word, "=")
		switch {
		case name > last && name != word && hasField(fields, name):
			last, values[name] = name, value
		case word != "" && last != "":
			values[last] += " " + word
		}
		at = end + 1
	}
	return values
}

func hasField(fields []*model.Field, name string) bool {
	for _, f := range fields {
		if f.Name == name {
			return true
		}
	}
	return false
}

// merged returns nodes as text, with equal neighbouring anchors made one.
func merged(nodes []node) string {
	var parts []string
	for i := 0; i < len(nodes); i++ {
		n := nodes[i]
		if !n.anchor {
			parts = append(parts, n.name+"{"+n.options+"}")
			continue
		}
		children := append([]node(nil), n.children...)
		for ; i+1 < len(nodes) && nodes[i+1].anchor && nodes[i+1].name == n.name; i++ {
			children = append(children, nodes[i+1].children...)
		}
		parts = append(parts, n.name+"("+merged(children)+")")
	}
	return strings.Join(parts, ",")
}
