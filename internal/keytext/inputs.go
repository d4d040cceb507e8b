package keytext

import (
	"fmt"
	"slices"

	"github.com/pipeopt/pipeopt/internal/base/content"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// inputs covers what a value points at outside the text: files and the host.
func (w *writer) inputs(pass string, f *model.Field, v model.Value, depth int) {
	if !v.Present {
		v = f.ToolDefault
	}
	items := f.Each(v)
	if asksHost(f, items) {
		w.lasting = false
		if !w.hostKnown {
			w.fail(report.Fail(report.NeedsHost, "give the option a definite value, or add a key part named `host` that describes the machine",
				"there is no key, because `%s` of `%s` leaves a choice to the host", f.Name, pass))
		}
	}
	for _, item := range items {
		switch {
		case item.HidesInputs:
			w.fail(report.Fail(report.BadValue, "mend what the `pipeline-string` warning points at",
				"there is no key, because the pipeline that `%s` of `%s` holds has a mistake, and may name input files", f.Name, pass))
		case f.File && f.Kind == model.Unknown:
			for path := range f.ValueRules.Items(item.Text, syntax.Whole(item.Text)) {
				w.file(pass, f, path.In(item.Text), depth)
			}
		case f.File:
			w.file(pass, f, item.Text, depth)
		}
		w.heldInputs(item.Nodes, depth)
	}
}

func asksHost(f *model.Field, items []model.Value) bool {
	if len(items) == 0 {
		return f.AsksHost("")
	}
	return slices.ContainsFunc(items, func(item model.Value) bool { return f.AsksHost(item.Text) })
}

// heldInputs covers the inputs of the passes inside a string. The string itself
// already says everything else about them.
func (w *writer) heldInputs(nodes []*model.Node, depth int) {
	for _, n := range nodes {
		for i, v := range n.Values {
			w.inputs(n.Name, n.Entry.Fields[i], v, depth)
		}
		w.heldInputs(n.Children, depth)
	}
}

func (w *writer) file(pass string, f *model.Field, path string, depth int) {
	if path == "" || w.err != nil {
		return
	}
	w.lasting = false
	line, done := w.files[path]
	if !done {
		kind, sum, err := content.Path(path)
		if err != nil {
			w.fail(fmt.Errorf("there is no key, because %s, an input that `%s` of `%s` names, cannot be read: %w",
				printable.Quote(path), f.Name, pass, err))
			return
		}
		if w.files == nil {
			w.files = map[string]string{}
		}
		line = fmt.Sprintf("%s %s %s\n", kind, printable.AppendQuoted(nil, path), sum)
		w.files[path] = line
	}
	w.indent(depth)
	w.text = append(w.text, line...)
}
