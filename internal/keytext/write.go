// Package keytext owns the key text: it writes it, and reads a saved one back.
// Stored keys depend on every byte that it writes; docs/keys.md is the specification.
package keytext

import (
	"slices"
	"sync"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
)

// The first line of a key text is the format's name and its version.
const (
	format = "pipeopt-key "
	header = format + "1"
)

// maxText is the limit of a key text, without its parts.
const maxText = 32 << 20

// Elements is the key text of a pipeline, which parts can be added to.
type Elements struct {
	Text string

	// Lasting is false if the text depends on a file or on the host, and so has to be
	// written anew for each key.
	Lasting bool
}

// Write returns the key text of nodes. It reads the files that options name. A value
// that asks the host is an error unless hostKnown is set.
func Write(nodes []*model.Node, hostKnown bool) (Elements, error) {
	buffer := buffers.Get().(*[]byte)
	w := writer{text: append((*buffer)[:0], header+"\n"...), hostKnown: hostKnown, lasting: true}
	w.nodes(nodes, 0)
	if cap(w.text) <= mostPooled {
		*buffer = w.text
		defer buffers.Put(buffer)
	}
	if w.err != nil {
		return Elements{}, w.err
	}
	return Elements{Text: string(w.text), Lasting: w.lasting}, nil
}

// mostPooled keeps one huge pipeline from holding memory for good.
const mostPooled = 1 << 20

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// writer makes a key text. After an error the text is of no use.
type writer struct {
	text      []byte
	files     map[string]string // the line that has been written for a path
	hostKnown bool
	lasting   bool
	err       error
}

// fail keeps the first error.
func (w *writer) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// makeRoom holds the text to its limit. It doubles a large buffer ahead of need,
// where append would copy it at every quarter.
func (w *writer) makeRoom() {
	size := len(w.text)
	switch {
	case size > maxText:
		w.fail(report.Fail(report.Limit, "split the pipeline, or nest it less deeply",
			"there is no key, because its text is larger than the limit of %d MiB", maxText>>20))
	case size > mostPooled && cap(w.text)-size < size/16:
		w.text = slices.Grow(w.text, min(size, maxText-size))
	}
}

func (w *writer) indent(depth int) {
	for range depth {
		w.text = append(w.text, "  "...)
	}
}

func (w *writer) nodes(nodes []*model.Node, depth int) {
	for _, n := range nodes {
		if n.Decoded {
			w.fail(report.Fail(report.UnknownPass, "parse its text with your registry",
				"there is no key, because the pipeline was decoded, and so nothing is known of %s", printable.Quote(n.Name)))
		}
		w.makeRoom()
		if n.Doubtful {
			w.fail(report.Fail(report.UnknownPass, "if it is a pass, write it in a pipeline, or allow unknown passes",
				"there is no key, because the catalog does not say whether `--%s` is a pass", n.Name))
		}
		if w.err != nil {
			return
		}
		w.indent(depth)
		w.text = appendElement(w.text, n)
		if n.Entry != nil {
			w.options(n.Name, n.Entry.Schema, n.Values, depth+1)
		}
		w.nodes(n.Children, depth+1)
	}
}

// appendElement appends the line that starts an element.
func appendElement(b []byte, n *model.Node) []byte {
	switch {
	case n.Entry != nil:
		return appendEntry(b, n.Entry)
	case n.Anchor:
		b = append(b, "anchor "...)
		b = append(b, n.Name...)
	default:
		b = append(b, "unknown "...)
		b = printable.AppendQuoted(b, n.Name)
	}
	if !n.Anchor || n.Groups != "" {
		b = append(b, ' ')
		b = printable.AppendQuoted(b, n.Groups)
	}
	return append(b, '\n')
}

func appendEntry(b []byte, e *model.Entry) []byte {
	if e.Pipeline {
		b = append(b, "pipeline "...)
	} else {
		b = append(b, "pass "...)
	}
	b = append(b, e.Name...)
	if e.FromCatalog() {
		b = append(b, " tool "...)
		b = printable.AppendQuoted(b, e.Tool)
	} else {
		b = append(b, " version "...)
		b = printable.AppendQuoted(b, e.Version)
	}
	return append(b, '\n')
}

func (w *writer) options(pass string, schema *model.Schema, values []model.Value, depth int) {
	for i, f := range schema.Fields {
		if f.NoKey {
			continue
		}
		w.indent(depth)
		w.text = appendOption(w.text, f, &values[i])
		if f.Nests() {
			w.nested(pass, f, values[i], depth+1)
		} else if f.HasInputs() {
			w.inputs(pass, f, values[i], depth+1)
		}
	}
}

func (w *writer) nested(pass string, f *model.Field, v model.Value, depth int) {
	for _, item := range f.Each(v) {
		inner := depth
		if f.List {
			w.indent(depth)
			w.text = append(w.text, "item\n"...)
			inner++
		}
		if f.Kind == model.Struct {
			w.options(pass, f.Struct, item.Items, inner)
		} else {
			w.nodes(item.Nodes, inner)
		}
	}
}
