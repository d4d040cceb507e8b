package model

import (
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// Language is a way other than MLIR's to give meaning to the grammar. A catalog
// selects it, and nil stands for MLIR's. The schemas, the nodes and the key are
// the same for all.
type Language interface {
	// Read returns the elements of a span as they are written, not yet nested.
	Read(r Reading, in report.Span) Written
	// ReadFlags is Read for a tool's flags. The text is args joined by spaces.
	ReadFlags(r Reading, args []string) Written
	// Nest checks where each node stands, and returns the nodes with all their
	// anchors written out. under is the anchor around them, or "" for a whole pipeline.
	Nest(w Written, under string, list *report.List) []*Node
	// Text returns the canonical text of nodes.
	Text(nodes []*Node) (string, error)
	// Words returns the ways to give an option, for help and completion. One that
	// ends in `=` needs a value.
	Words(f *Field) []string
	// Complete returns the word at the end of an unfinished text, and what may stand there.
	Complete(table Table, spec *syntax.Spec) (typed string, offers []Offer)
	// AsPass returns an anchor's options as those of a pass, or nil if they are not known.
	AsPass(anchor *Node) *Node
}

// Offer is a word that completion may propose.
type Offer struct{ Text, Help string }

// Reading is what a Language needs to read a text.
type Reading struct {
	*Origin
	Report  *report.List
	Strict  bool // report what the tool itself would not take
	AtShell bool // hints may name the flags of the command
	// Tree parses a span. It returns nil, after a report, if that holds no element.
	Tree func(in report.Span) *syntax.Spec
}

// Written is a list of nodes that have yet to be nested.
type Written struct {
	Nodes []*Node
	At    report.Span // the text that a hint may replace as a whole, or report.Nowhere
}

// speaker is a table that knows its language: a catalog, or layers.
type speaker interface{ Language() Language }

// LanguageOf returns the language of a catalog or a registry.
func LanguageOf(table Table) Language {
	if s, ok := table.(speaker); ok {
		return s.Language()
	}
	return nil
}

// LanguageIn returns the language of the first pass of a catalog among nodes or,
// if there is none, that of the text they came from.
func LanguageIn(nodes []*Node) Language {
	if catalog := firstIn(nodes, homeOf); catalog != nil {
		return LanguageOf(catalog)
	}
	return LanguageOf(firstIn(nodes, originOf))
}

func homeOf(n *Node) Table {
	if n.Entry == nil {
		return nil
	}
	return n.Entry.Home
}

func originOf(n *Node) Table {
	if n.Origin == nil {
		return nil
	}
	return n.Origin.Table
}

// firstIn returns the first table that a node leads to, outside any expansion.
func firstIn(nodes []*Node, tableOf func(*Node) Table) Table {
	for _, n := range nodes {
		table := tableOf(n)
		if table == nil && n.Anchor {
			table = firstIn(n.Children, tableOf)
		}
		if table != nil {
			return table
		}
	}
	return nil
}

// commonLanguage returns the language of the catalogs among tables, and of those
// that their definitions are bound to. It reports false if they have more than one.
func commonLanguage(tables []Table) (Language, bool) {
	var catalogs []Table
	for _, table := range tables {
		declared, _ := table.(Declared)
		for _, entry := range declared {
			if entry.FromCatalog() {
				catalogs = append(catalogs, entry.Home)
			}
		}
		if _, isCatalog := table.(speaker); isCatalog {
			catalogs = append(catalogs, table)
		}
	}
	if len(catalogs) == 0 {
		return nil, true
	}
	first := LanguageOf(catalogs[0])
	for _, catalog := range catalogs[1:] {
		if (LanguageOf(catalog) == nil) != (first == nil) {
			return nil, false
		}
	}
	return first, true
}
