package model

import "github.com/pipeopt/pipeopt/pipeline/diag"

// Layout is a table that knows how the operations of an IR nest. Where a registry has
// one, it takes the place of the rules for MLIR's anchors.
type Layout interface {
	Table

	// Root returns the outermost operation.
	Root() string

	// Inside returns the anchors that text may have under an anchor, sorted. The empty
	// anchor is the top of a text.
	Inside(anchor string) []string
	// Takes reports whether text may have the entry under an anchor.
	Takes(anchor string, entry *Entry) bool
	// Arrange returns copies of nodes with the anchors that may be left out put in,
	// and calls refuse for each one that cannot stand where it does.
	Arrange(nodes []*Node, refuse func(*Node, diag.Diagnostic)) []*Node
}

// LayoutOf returns the first layout in a table, or nil.
func LayoutOf(table Table) Layout {
	for _, layer := range Tables(table) {
		if layout, ok := layer.(Layout); ok {
			return layout
		}
	}
	return nil
}
