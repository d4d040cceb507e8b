// Package catalogfile reads and writes the catalog format of docs/catalogs.md.
package catalogfile

import (
	"slices"
	"strings"
	"sync"

	"github.com/pipeopt/pipeopt/internal/model"
)

// Format is the version of the format that this package reads and writes.
const Format = 1

// MaxSize is the limit of a catalog file. One of upstream MLIR has 0.2 MiB.
const MaxSize = 8 << 20

// Contents is what a catalog says.
type Contents struct {
	Tool     string // the tool's version
	Program  string // the name that the tool was imported under, if known
	Dialects []string
	Entries  []*model.Entry
	Flags    []string // the tool's flags that are no passes, without dashes
}

// Table is a catalog as a model.Table. It is safe for concurrent use.
type Table struct {
	tool     string
	program  string
	dialects []string
	flags    func() []string
	slots    []*slot // by name
}

// slot holds an entry, or its JSON until somebody asks for it.
type slot struct {
	name     string
	source   string
	pipeline bool
	once     sync.Once
	entry    *model.Entry
}

type tableHandle = model.TableHandle

// Handle is the underlying type of catalog.Catalog. That lets this module make a
// catalog of any Table, while users can only make one of validated text.
type Handle struct{ tableHandle }

// Handle returns a handle on t.
func (t *Table) Handle() *Handle { return &Handle{model.HoldTable(t)} }

// Of returns the table behind a catalog.
func Of(catalog model.Source) *Table {
	table, _ := model.TableOf(catalog).(*Table)
	return table
}

// Tool returns the version of the tool that t describes.
func (t *Table) Tool() string { return t.tool }

// Program returns the tool's file name, as "mlir-opt-22", or "" if it is not known.
func (t *Table) Program() string { return t.program }

// Flags returns the sorted names, without dashes, of the tool's flags that are no
// passes. It returns none if they are not known.
func (t *Table) Flags() []string { return t.flags() }

// Dialects implements model.Table.
func (t *Table) Dialects() []string { return t.dialects }

// Names implements model.Table.
func (t *Table) Names() []string {
	names := make([]string, len(t.slots))
	for i, s := range t.slots {
		names[i] = s.name
	}
	return names
}

// Lookup implements model.Table.
func (t *Table) Lookup(name string) *model.Entry {
	i, found := slices.BinarySearchFunc(t.slots, name, func(s *slot, name string) int { return strings.Compare(s.name, name) })
	if !found {
		return nil
	}
	s := t.slots[i]
	s.once.Do(func() {
		if s.entry == nil {
			s.entry = decodeTrusted(s.source, s.pipeline)
		}
		s.entry.Tool, s.entry.Home = t.tool, t
		s.entry.Seal()
	})
	return s.entry
}

// Contents returns all of t.
func (t *Table) Contents() Contents {
	c := Contents{Tool: t.tool, Program: t.program, Dialects: t.dialects, Flags: t.Flags()}
	for _, s := range t.slots {
		c.Entries = append(c.Entries, t.Lookup(s.name))
	}
	return c
}

func (t *Table) sort() {
	slices.SortFunc(t.slots, func(a, b *slot) int { return strings.Compare(a.name, b.name) })
}
