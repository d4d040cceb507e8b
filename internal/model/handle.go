package model

import "reflect"

// The public types embed these handles. Their methods are unexported, so this
// module's packages can reach the model behind a public value, and users cannot.

// Source is a value that holds a table.
type Source interface{ table() Table }

// TableHandle implements Source.
type TableHandle struct{ t Table }

func (h TableHandle) table() Table {
	if later, ok := h.t.(*laterTable); ok {
		return TableOf(later.source())
	}
	return h.t
}

// laterTable stands in a handle for a table that is yet to be made.
type laterTable struct {
	Table
	source func() Source
}

// HoldTableLater returns a handle on the table of what source returns, which must be the
// same each time. It is not called before the table is needed.
func HoldTableLater(source func() Source) TableHandle {
	return TableHandle{&laterTable{source: source}}
}

// HoldTable returns a handle on t.
func HoldTable(t Table) TableHandle { return TableHandle{t} }

// TableOf returns the table behind a definition, catalog or registry. That of a
// nil or zero one is empty.
func TableOf(s Source) Table {
	if IsNil(s) || s.table() == nil {
		return Declared(nil)
	}
	return s.table()
}

// IsNil reports whether a Source or Element is nil, or a nil pointer.
func IsNil(handle any) bool {
	v := reflect.ValueOf(handle)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}

// Element is a value that holds nodes, or the reason why it has none.
type Element interface{ nodes() ([]*Node, error) }

// NodesHandle implements Element.
type NodesHandle struct {
	n     []*Node
	err   error
	later func() Element
}

func (h NodesHandle) nodes() ([]*Node, error) {
	if h.later != nil {
		return NodesOf(h.later())
	}
	return h.n, h.err
}

// HoldNodesLater is [HoldTableLater] for nodes.
func HoldNodesLater(element func() Element) NodesHandle { return NodesHandle{later: element} }

// HoldNodes returns a handle on nodes, which a pipeline.Builder can add.
func HoldNodes(nodes ...*Node) NodesHandle { return NodesHandle{n: nodes} }

// HoldError returns a handle on a failure to make nodes.
func HoldError(err error) NodesHandle { return NodesHandle{err: err} }

func (h *NodesHandle) fill(nodes []*Node) { h.n = nodes }

// Fill gives a new pipeline.Pipeline its nodes, which must be checked and expanded, and returns it.
func Fill[P interface{ fill([]*Node) }](pipeline P, nodes []*Node) P {
	pipeline.fill(nodes)
	return pipeline
}

// NodesOf returns the nodes behind a pipeline, a step or a definition.
func NodesOf(e Element) ([]*Node, error) { return e.nodes() }
