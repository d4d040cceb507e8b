package commands

import (
	"bufio"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/cli/console"
	"github.com/pipeopt/pipeopt/internal/keytext"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/render/canon"
	"github.com/pipeopt/pipeopt/pipeline"
)

// tree draws a pipeline for people.
type tree struct {
	out    *console.Stream
	buffer *bufio.Writer // in front of out
	tables memo[[]string]
	expand bool
}

func drawTree(out *console.Stream, steps []pipeline.Step, expand bool) {
	t := tree{out, out.Buffered(), memo[[]string]{}, expand}
	for _, step := range steps {
		t.step(step, "", "")
	}
	console.Put(t.buffer, "\n")
	console.Flush(t.buffer)
}

// step draws the step's name after first, and all that is below it after rest.
func (t tree) step(step pipeline.Step, first, rest string) {
	n := nodeOf(step)
	name := console.Bold
	if n.Anchor {
		name = console.Cyan
	}
	console.Put(t.buffer, first, t.out.Paint(name, printable.Line(n.Name+n.Groups)), t.out.Paint(console.Faint, note(n)), "\n")
	var children []pipeline.Step
	if n.Anchor || t.expand {
		children = step.Steps()
	}
	if n.Entry != nil {
		guide := rest + "  "
		if len(children) > 0 {
			guide = rest + "│ "
		}
		for _, line := range t.tables.get(n, func() []string { return t.out.Align(optionRows(n)) }) {
			console.Put(t.buffer, guide, line, "\n")
		}
	}
	if last := len(children) - 1; last >= 0 {
		branch, trunk := rest+"├─ ", rest+"│  "
		for _, child := range children[:last] {
			t.step(child, branch, trunk)
		}
		t.step(children[last], rest+"└─ ", rest+"   ")
	}
}

func note(n *model.Node) string {
	switch {
	case n.Anchor:
		return ""
	case n.Entry == nil:
		return "  (unknown)"
	case n.Expanded:
		return "  (pipeline of " + console.Count(passesIn(n.Children), "pass", "passes") + ")"
	case n.Entry.Pipeline:
		return "  (pipeline)"
	}
	return ""
}

func passesIn(nodes []*model.Node) int {
	total := 0
	for _, n := range nodes {
		if n.Anchor || n.Expanded {
			total += passesIn(n.Children)
		} else {
			total++
		}
	}
	return total
}

func optionRows(n *model.Node) []console.Row {
	rows := make([]console.Row, len(n.Values))
	for i, f := range n.Entry.Fields {
		v := n.Values[i]
		mark, origin, look := "  ", "default", console.Plain
		switch {
		case v.Given:
			mark, origin, look = "* ", "given", console.Green
		case !v.Present && f.ToolDefault.Present:
			v = f.ToolDefault
		case !v.Present:
			origin = "default (unset)"
		}
		if f.NoKey {
			origin += ", not in the key"
		}
		rows[i] = console.Row{Style: look, Cells: []string{mark + f.Name, showValue(f, v), origin}}
	}
	return rows
}

// showValue returns a value for people, not yet escaped.
func showValue(f *model.Field, v model.Value) string {
	if !v.Present {
		return "-"
	}
	text, err := canon.Value(f, v)
	switch {
	case err != nil && f.Nests():
		return "(has no text)"
	case err != nil || f.Kind == model.Unknown:
		return keytext.Literal(f, v)
	case text != "":
		return text
	case f.List || f.Nests() || f.Kind == model.Map:
		return "{}"
	}
	return `""`
}
