package model

import (
	"fmt"
	"maps"
	"slices"
	"sync"
)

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
	slices.Sort(names)
	return names
}

// Inner is a table of the passes that a system's pipelines expand to, as it stands
// beside the catalog of a tool that does not have them. Text may name them, but
// they are never offered, and never pass for the tool's in silence.
type Inner struct {
	Table
	System string
}

// Layers is the table of a registry: those of its sources, the first on top.
type Layers struct {
	tables                            []Table
	catalog                           Catalog // selects the language; nil if there is none
	names, dialects, anchors, offered func() []string
}

// NewLayers joins tables. Two Go declarations may not share a name or an alias.
func NewLayers(tables ...Table) (*Layers, error) {
	l := &Layers{}
	if err := l.add(tables, Declared{}); err != nil {
		return nil, err
	}
	var err error
	if l.catalog, err = firstCatalog(l.tables); err != nil {
		return nil, err
	}
	l.names = sync.OnceValue(func() []string { return l.gather(Table.Names) })
	l.dialects = sync.OnceValue(func() []string { return l.gather(Table.Dialects) })
	l.anchors = sync.OnceValue(func() []string { return l.gather(anchorsIn) })
	l.offered = sync.OnceValue(func() []string { return l.gather(Offered) })
	return l, nil
}

// add puts tables at the bottom. seen holds the declarations added so far.
func (l *Layers) add(tables []Table, seen Declared) error {
	for _, table := range tables {
		var err error
		switch table := table.(type) {
		case *Layers:
			err = l.add(table.tables, seen)
		case Declared:
			err = claimNames(table, seen)
			l.addDeclared(table)
		case Inner:
			err = claimNames(declaredIn(table.Table), seen)
			l.tables = append(l.tables, table)
		default:
			l.tables = append(l.tables, table)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// addDeclared lets neighbouring declarations share a table, which keeps look-ups short.
func (l *Layers) addDeclared(declared Declared) {
	if len(l.tables) > 0 {
		if last, ok := l.tables[len(l.tables)-1].(Declared); ok {
			maps.Copy(last, declared)
			return
		}
	}
	copied := Declared{}
	maps.Copy(copied, declared)
	l.tables = append(l.tables, copied)
}

func declaredIn(table Table) Declared {
	declared := Declared{}
	for _, name := range table.Names() {
		declared[name] = table.Lookup(name)
	}
	return declared
}

func claimNames(declared, seen Declared) error {
	for name, entry := range declared {
		if other := seen[name]; other != nil && !other.Same(entry) {
			return fmt.Errorf("the name %q is registered twice, by %q and by %q", name, other.Name, entry.Name)
		}
		seen[name] = entry
	}
	return nil
}

func (l *Layers) gather(from func(Table) []string) []string {
	var all []string
	for _, table := range l.tables {
		all = append(all, from(table)...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// first returns the top entry with that name, and its table.
func (l *Layers) first(name string) (*Entry, Table) {
	for _, table := range l.tables {
		if entry := table.Lookup(name); entry != nil {
			return entry, table
		}
	}
	return nil, nil
}

// Lookup implements Table.
func (l *Layers) Lookup(name string) *Entry {
	entry, _ := l.first(name)
	if entry == nil || entry.Name == name {
		return entry
	}
	// Canonical text drops an alias, so the name behind it must lead here too.
	if behind, _ := l.first(entry.Name); behind != entry {
		return nil
	}
	return entry
}

// Names implements Table.
func (l *Layers) Names() []string { return l.names() }

// Dialects implements Table.
func (l *Layers) Dialects() []string { return l.dialects() }

// Tables returns the tables that table is made of, the top one first.
func Tables(table Table) []Table {
	if l, ok := table.(*Layers); ok {
		return l.tables
	}
	return []Table{table}
}

// Anchors returns the operations that the entries of a table run on, sorted.
func Anchors(table Table) []string {
	if l, ok := table.(*Layers); ok {
		return l.anchors()
	}
	return slices.Compact(slices.Sorted(slices.Values(anchorsIn(table))))
}

func anchorsIn(table Table) []string {
	var anchors []string
	for _, name := range table.Names() {
		if anchor := table.Lookup(name).Anchor; anchor != "" {
			anchors = append(anchors, anchor)
		}
	}
	return anchors
}

// InnerSystem returns the system whose inner pass the name stands for, or "".
func InnerSystem(table Table, name string) string {
	if l, ok := table.(*Layers); ok {
		_, table = l.first(name)
	}
	inner, _ := table.(Inner)
	return inner.System
}

// Offered returns the names that a hint or a completion may propose, sorted.
func Offered(table Table) []string {
	switch table := table.(type) {
	case *Layers:
		return table.offered()
	case Inner:
		return nil
	}
	return table.Names()
}
