package model

import (
	"reflect"
	"slices"
	"strings"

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

	KeyLine string // set by Seal
}

// Seal finishes an entry whose other fields are set, and returns it.
func (e *Entry) Seal() *Entry {
	line := []byte("pass ")
	if e.Pipeline {
		line = []byte("pipeline ")
	}
	line = append(line, e.Name...)
	if e.Home != nil {
		line = AppendQuoted(append(line, " tool "...), e.Tool)
	} else {
		line = AppendQuoted(append(line, " version "...), e.Version)
	}
	e.KeyLine = string(line) + "\n"
	return e
}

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
	At       report.Span
	Anchor   bool
	Expanded bool // Children is the expansion

	// Unchecked marks default values that Schema.Check has yet to see.
	Unchecked bool
}

// Equal reports whether two nodes mean the same.
func (n *Node) Equal(m *Node) bool {
	return n.Name == m.Name && n.Entry == m.Entry && n.Groups == m.Groups && n.Anchor == m.Anchor &&
		slices.EqualFunc(n.Values, m.Values, Value.Equal) && slices.EqualFunc(n.Children, m.Children, (*Node).Equal)
}

// Hollow reports whether n is an anchor that holds nothing, and so means nothing.
func (n *Node) Hollow() bool { return n.Anchor && len(n.Children) == 0 && n.Groups == "" }

// Table is a set of entries.
type Table interface {
	Lookup(name string) *Entry // by name or alias; nil if there is none
	Names() []string           // sorted, without aliases
	Dialects() []string        // of a catalog's tool
}

// Declared is a table of Go declarations, by name and alias.
type Declared map[string]*Entry

// Lookup implements Table.
func (d Declared) Lookup(name string) *Entry { return d[name] }

// Dialects implements Table.
func (Declared) Dialects() []string { return nil }

// Names implements Table.
func (d Declared) Names() []string {
	var names []string
	for name, e := range d {
		if name == e.Name {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, strings.Compare)
	return names
}
