package probe

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/internal/syntax/dump"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
)

const nowhere = dump.Nowhere

// writeInputs writes a file named after each operation that a probe needs.
func writeInputs(dir string) error {
	for name, text := range map[string]string{
		nowhere:          dump.NowhereIR,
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
	return im.build(ctx, append(args, "--dump-pass-pipeline")...)
}

// build is dump without the printing.
func (im *importer) build(ctx context.Context, args ...string) outcome {
	return im.run(ctx, append(args, "--allow-unregistered-dialect", "--no-implicit-module", nowhere+".mlir")...)
}

// dumpAnywhere is dump for elements under `any`, which takes every pass.
func (im *importer) dumpAnywhere(ctx context.Context, elements ...string) outcome {
	return im.dump(ctx, "--pass-pipeline="+nowhere+"(any("+strings.Join(elements, ",")+"))")
}

// dumpOf returns what the outer anchor of the dump holds.
func dumpOf(out outcome) ([]passtree.Node, bool) {
	root, ok := dump.Find(out.stderr)
	return root.Children, ok
}

// splitOptions returns the printed value of each of the fields, which are sorted
// as the tool sorts them. A list that has its default is not printed.
func splitOptions(text string, fields []*model.Field) map[string]string {
	values := map[string]string{}
	last := ""
	for at := 0; at < len(text); {
		end := at
		for ; end < len(text) && text[end] != ' '; end++ {
			if text[end] != '{' {
				continue
			}
			if length, closed := syntax.Closing(text[end:]); closed {
				end += length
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
func merged(nodes []passtree.Node) string {
	var parts []string
	for i := 0; i < len(nodes); i++ {
		n := nodes[i]
		if !n.Anchor {
			parts = append(parts, n.Name+"{"+n.Options()+"}")
			continue
		}
		children := append([]passtree.Node(nil), n.Children...)
		for ; i+1 < len(nodes) && nodes[i+1].Anchor && nodes[i+1].Name == n.Name; i++ {
			children = append(children, nodes[i+1].Children...)
		}
		parts = append(parts, n.Name+"("+merged(children)+")")
	}
	return strings.Join(parts, ",")
}
