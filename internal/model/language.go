package model

import "errors"

// LanguageName tells the languages of pipelines apart. Package resolve has their values.
type LanguageName string

// The languages.
const (
	MLIR LanguageName = "MLIR"
	LLVM LanguageName = "LLVM"
)

// Catalog is a table that describes a tool, and so selects a language.
type Catalog interface {
	Table
	LanguageName() LanguageName
}

// CatalogOf returns the catalog that selects the language of a table, or nil.
func CatalogOf(table Table) Catalog {
	if layers, ok := table.(*Layers); ok {
		return layers.catalog
	}
	catalog, _ := table.(Catalog)
	return catalog
}

// CatalogIn returns that of the first pass of a catalog among nodes or, if there is
// none, that of the text they came from. It may be nil.
func CatalogIn(nodes []*Node) Catalog {
	if catalog := firstIn(nodes, homeOf); catalog != nil {
		return CatalogOf(catalog)
	}
	return CatalogOf(firstIn(nodes, originOf))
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

// firstCatalog returns the first of the catalogs among tables, and of those that their
// definitions are bound to. All must have one language.
func firstCatalog(tables []Table) (Catalog, error) {
	var catalogs []Catalog
	for _, table := range tables {
		declared, _ := table.(Declared)
		for _, entry := range declared {
			if catalog := CatalogOf(entry.Home); catalog != nil {
				catalogs = append(catalogs, catalog)
			}
		}
		if catalog := CatalogOf(table); catalog != nil {
			catalogs = append(catalogs, catalog)
		}
	}
	if len(catalogs) == 0 {
		return nil, nil
	}
	for _, catalog := range catalogs[1:] {
		if catalog.LanguageName() != catalogs[0].LanguageName() {
			return nil, errors.New("a registry cannot hold passes of both MLIR and LLVM")
		}
	}
	return catalogs[0], nil
}
