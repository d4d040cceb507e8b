package model

import (
	"reflect"
	"slices"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// AnyAnchor is the anchor that stands for every operation.
const AnyAnchor = "any"

// Entry describes a registered pass or pipeline.
type Entry struct {
	*Schema
	Name       string
	Aliases    []string
	Help       string
	Deprecated string
	Anchor     string // empty if it runs anywhere; AnyAnchor if only under `any`
	Pipeline   bool
	Version    string // of a Go declaration

	// GoType is the option struct of a Go declaration.
	GoType reflect.Type

	// Using, if not nil, holds the passes that the pipelines in its options may name.
	Using Table

	// Build, if not nil, returns a pipeline's steps, themselves not yet expanded.
	Build func([]Value) ([]*Node, error)

	// Only a catalog sets these.
	Tool          string   // the tool's version
	Home          Table    // the catalog
	Unschedulable []string // anchors that take it and then cannot run it
	NoFlagForm    bool     // as a flag it nests in a way that no text can say
	LLVMEntry

	// ValueRules says how the tool reads the options. Each field has a copy.
	ValueRules syntax.Rules
	// FromGo marks a Go declaration that was written to a catalog. It has no Home
	// and no Tool, and is read and keyed as the declaration is.
	FromGo bool
}

// FromCatalog reports whether e describes a tool's pass, rather than one declared in Go.
func (e *Entry) FromCatalog() bool { return e.Home != nil }

// Fits reports whether e may stand directly under the anchor. The empty anchor
// is the top of a text that has none.
func (e *Entry) Fits(anchor string) bool {
	return e.Anchor == "" || e.Anchor == anchor || anchor == "" || anchor == AnyAnchor
}

// Node is one element of a resolved pipeline.
type Node struct {
	Name     string
	Entry    *Entry  // nil for an anchor or an unknown pass
	Values   []Value // by Field.Index
	Groups   string  // the options of what is unknown, with their brackets
	Children []*Node // an anchor's contents or a pipeline's expansion
	Anchor   bool
	Expanded bool // Children is the expansion

	// Where it stands, or where the pipeline that added it does.
	Origin *Origin     // nil if it came from no text
	At     report.Span // the name
	End    int         // of the whole element

	// Unchecked marks default values that Schema.Check has yet to see.
	Unchecked bool

	// Doubtful marks a flag that an incomplete catalog lacks. It may be no pass at all,
	// but a flag of the tool's own, whose value counts byte for byte.
	Doubtful bool

	// Decoded marks an unknown pass that was unmarshalled, with no registry to ask.
	Decoded bool
}

// Origin is a text that nodes were read from, and how it was read, so that an edit
// of those nodes can be read in the same way.
type Origin struct {
	File, Text   string
	Table        Table
	AllowUnknown bool
}

// Equal reports whether two nodes mean the same.
func (n *Node) Equal(m *Node) bool {
	return n.Name == m.Name && n.Entry == m.Entry && n.Groups == m.Groups && n.Anchor == m.Anchor &&
		slices.EqualFunc(n.Values, m.Values, Value.Equal) && slices.EqualFunc(n.Children, m.Children, (*Node).Equal)
}

// IsEmptyAnchor reports whether n is an anchor that holds nothing, and so means nothing.
func (n *Node) IsEmptyAnchor() bool { return n.Anchor && len(n.Children) == 0 && n.Groups == "" }

// DropEmptyAnchors removes the empty anchors from nodes, in place. At the top of a
// pipeline one stays if nothing else would, since no text is empty.
func DropEmptyAnchors(nodes []*Node, top bool) []*Node {
	allEmpty := !slices.ContainsFunc(nodes, func(n *Node) bool { return !n.IsEmptyAnchor() })
	if top && allEmpty && len(nodes) > 0 {
		return nodes[:1]
	}
	return slices.DeleteFunc(nodes, (*Node).IsEmptyAnchor)
}

// Same reports whether two entries are one pass. It also accepts the same pass from
// two copies of a catalog, such as the built-in one and the one that a generated
// package carries.
func (e *Entry) Same(other *Entry) bool {
	if e == other {
		return true
	}
	if e == nil || other == nil || !e.FromCatalog() || !other.FromCatalog() {
		return false
	}
	sameField := func(f, g *Field) bool { return f.Name == g.Name && f.Type() == g.Type() }
	return e.Name == other.Name && e.Tool == other.Tool && slices.EqualFunc(e.Fields, other.Fields, sameField)
}

// WithValues returns a copy of a pass or pipeline with other values. An expansion
// came from the old ones, so it is left to be made again.
func (n *Node) WithValues(values []Value) *Node {
	changed := *n
	changed.Values = values
	changed.Children = nil
	changed.Expanded = false
	return &changed
}
