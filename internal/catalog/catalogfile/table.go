// Package catalogfile reads and writes the catalog format of docs/catalogs.md.
package catalogfile

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// Format is the newest version of the format. This package reads all earlier ones too,
// each of which is a subset of the next.
const Format = 3

// plainFormat is written for a catalog that has none of the fields of format 3.
const plainFormat = 2

// MaxSize is the limit of a catalog file. One of upstream MLIR has 0.2 MiB.
const MaxSize = 8 << 20

// Header is what a catalog says of its tool as a whole.
type Header struct {
	Tool     string // the tool's version
	Program  string // the name that the tool was imported under, if known
	Language string // LLVM, or empty for MLIR
	Rules    syntax.Rules
	Dialects []string

	// Incomplete says that the tool may have passes, options and dialects that the
	// catalog lacks.
	Incomplete bool
	// Closed bounds that: any further name of a pass, an option or a flag is among Words.
	Closed bool
	Words  []string // sorted; `*` stands for any text
	// Operations are those of the tool's own that are known, sorted. There may be more.
	Operations []string
}

// Contents is what a catalog says.
type Contents struct {
	Header
	Entries []*model.Entry
	Flags   map[string]cmdline.Kind // the tool's flags that are no passes, without dashes
}

// Table is a catalog as a model.Table. It is safe for concurrent use.
type Table struct {
	header  Header
	flags   func() map[string]cmdline.Kind
	slots   []*slot           // by name
	aliases map[string]string // to names

	patterns []string // those of the words that have a `*`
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
func (t *Table) Tool() string { return t.header.Tool }

// Program returns the tool's file name, as "mlir-opt-22", or "" if it is not known.
func (t *Table) Program() string { return t.header.Program }

// ValueRules returns the way in which the tool reads the values of options.
func (t *Table) ValueRules() syntax.Rules { return t.header.Rules }

// Incomplete reports whether the tool may have passes, options and dialects that t lacks.
func (t *Table) Incomplete() bool { return t.header.Incomplete }

// FlagKinds returns the tool's flags that are no passes, without dashes, and how each
// takes its value. It is empty if they are not known. The caller must not change it.
func (t *Table) FlagKinds() map[string]cmdline.Kind { return t.flags() }

// Dialects implements model.Table.
func (t *Table) Dialects() []string { return t.header.Dialects }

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
	if meant, isAlias := t.aliases[name]; isAlias {
		name = meant
	}
	i, found := slices.BinarySearchFunc(t.slots, name, func(s *slot, name string) int { return strings.Compare(s.name, name) })
	if !found {
		return nil
	}
	s := t.slots[i]
	s.once.Do(func() {
		if s.entry == nil {
			s.entry = decodeTrusted(s.source, s.pipeline, t.header.Language)
		}
		t.adopt(s.entry)
	})
	return s.entry
}

// adopt gives e what the catalog says of all its entries.
func (t *Table) adopt(e *model.Entry) {
	if e.FromGo {
		return
	}
	e.Tool = t.toolInKeys()
	e.Home = t
	e.ValueRules = t.header.Rules
	for _, f := range e.Fields {
		f.ValueRules = t.header.Rules
	}
}

// Contents returns all of t.
func (t *Table) Contents() Contents {
	c := Contents{Header: t.header, Flags: maps.Clone(t.flags())}
	for _, s := range t.slots {
		c.Entries = append(c.Entries, t.Lookup(s.name))
	}
	return c
}

func (t *Table) sort() {
	slices.SortFunc(t.slots, func(a, b *slot) int { return strings.Compare(a.name, b.name) })
}
