package commands

import (
	"bufio"
	"encoding/json"
	"strings"

	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/render/jsonvalue"
	"github.com/pipeopt/pipeopt/pipeline"
)

// parseHead and stepHead are the objects that `parse --json` prints, but for the
// last field of each, "steps". Programs depend on these fields.
type parseHead struct {
	Canonical *string `json:"canonical"`
	Key       *string `json:"key"`
}

type stepHead struct {
	Name    string          `json:"name"`
	Kind    pipeline.Kind   `json:"kind"`
	Options json.RawMessage `json:"options"`
	Given   []string        `json:"given"`
	Raw     *string         `json:"raw,omitempty"` // the options of what is unknown
}

// jsonTree is an object that has yet to be indented to its depth. That happens
// as it is written, since the margins of a deep pipeline can outgrow memory.
type jsonTree struct {
	head  string // a whole document
	err   error
	steps []jsonTree
}

func newJSONTree[T any](head T) jsonTree {
	text, err := jsonvalue.Document(head)
	return jsonTree{head: text, err: err}
}

// writeParseJSON writes the whole document, or nothing.
func writeParseJSON(out *console.Stream, head parseHead, steps []pipeline.Step, expand bool) error {
	root := newJSONTree(head)
	if root.grow(steps, expand, memo[jsonTree]{}); root.err != nil {
		return root.err
	}
	buffer := out.Buffered()
	root.write(buffer, "")
	console.Put(buffer, "\n")
	console.Flush(buffer)
	return nil
}

func (t *jsonTree) grow(steps []pipeline.Step, expand bool, heads memo[jsonTree]) {
	t.steps = make([]jsonTree, len(steps))
	for i := 0; i < len(steps) && t.err == nil; i++ {
		step, child := steps[i], &t.steps[i]
		*child = heads.get(nodeOf(step), func() jsonTree { return headOf(step) })
		if expand || step.Kind() == pipeline.KindAnchor {
			child.grow(step.Steps(), expand, heads)
		}
		t.err = child.err
	}
}

func headOf(step pipeline.Step) jsonTree {
	n := nodeOf(step)
	head := stepHead{Name: n.Name, Kind: step.Kind(), Options: json.RawMessage("{}"), Given: []string{}}
	if n.Entry != nil {
		var err error
		if head.Options, err = jsonvalue.Options(n.Entry.Schema, n.Values); err != nil {
			return jsonTree{err: err}
		}
	} else if !n.Anchor || n.Groups != "" {
		head.Raw = &n.Groups
	}
	for i, v := range n.Values {
		if v.Given {
			head.Given = append(head.Given, n.Entry.Fields[i].Name)
		}
	}
	return newJSONTree(head)
}

func (t *jsonTree) write(w *bufio.Writer, margin string) {
	for rest, more := strings.TrimSuffix(t.head, "\n}\n"), true; more; {
		var line string
		if line, rest, more = strings.Cut(rest, "\n"); more {
			console.Put(w, margin, line, "\n")
		} else {
			console.Put(w, margin, line, ",\n", margin, `  "steps": [`)
		}
	}
	if len(t.steps) > 0 {
		inner, before := margin+"    ", "\n"
		for i := range t.steps {
			console.Put(w, before)
			t.steps[i].write(w, inner)
			before = ",\n"
		}
		console.Put(w, "\n", margin, "  ")
	}
	console.Put(w, "]\n", margin, "}")
}
