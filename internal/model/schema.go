// Package model is the one description of options, passes and resolved
// pipelines that Go declarations and catalogs share. Everything in it is
// immutable once it has been handed on.
package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Kind is the type of an option, or of the items of a list.
type Kind uint8

// The kinds of option.
const (
	Unknown Kind = iota // nothing is known, so each occurrence is kept
	Bool
	Int
	Uint
	Float
	String
	Enum
	Duration
	Text // an encoding.TextMarshaler
	Map
	Struct
	Pipeline
)

var kindNames = [...]string{
	"unknown", "bool", "int", "uint", "float", "string", "enum", "duration", "text", "map", "struct", "pipeline",
}

func (k Kind) String() string { return kindNames[k] }

// Field describes one option.
type Field struct {
	Name       string
	Aliases    []string
	OldNames   []string // aliases that raise a warning
	Deprecated string   // if not empty, the advice to give on each use
	Help       string
	Group      string

	Kind      Kind
	Bits      int // of a number
	List      bool
	Enum      []string
	Open      bool                         // an enum takes other words too
	NoCase    bool                         // an enum's words match in any case
	Min, Max  string                       // canonical text, or empty
	Allowed   []string                     // if not nil, the only integers that it takes, as canonical text
	Struct    *Schema                      // the fields of a Struct
	Normalize func(string) (string, error) // the canonical text of a Text

	Default     Value // the value when the option is not given; absent if Optional or Required
	ToolDefault Value // what a catalog's tool then uses, if that is known
	Optional    bool
	Required    bool

	NoKey         bool
	File          bool     // names an input file or folder
	HoldsPipeline bool     // a string that the pass parses as a pipeline
	Anchor        string   // the operation that a Pipeline runs on; empty for that of its pass
	Host          []string // values that mean "ask the host"; `*x*` matches any that holds x

	ValueRules syntax.Rules // as for its entry

	LLVMField

	Index int // in Schema.Fields, and so in a node's values; set by NewSchema
}

// Type names the field's type for people, as "int64" or "list<string>".
func (f *Field) Type() string {
	name := f.Kind.String()
	if f.Bits > 0 {
		name += fmt.Sprint(f.Bits)
	}
	if f.List {
		return "list<" + name + ">"
	}
	return name
}

// Nests reports whether the field's values hold options or passes of their own.
func (f *Field) Nests() bool { return f.Kind == Struct || f.Kind == Pipeline }

// HasInputs reports whether a value of the field can point outside the text: at
// a file, at the host, or at passes that do.
func (f *Field) HasInputs() bool { return f.File || f.HoldsPipeline || f.Host != nil }

// AsksHost reports whether the value, given as text, depends on the machine.
func (f *Field) AsksHost(text string) bool {
	return slices.ContainsFunc(f.Host, func(pattern string) bool {
		if last := len(pattern) - 1; last > 0 && pattern[0] == '*' && pattern[last] == '*' {
			return strings.Contains(text, pattern[1:last])
		}
		return pattern == text
	})
}

// Schema is the set of options of a pass, a pipeline or a nested struct.
type Schema struct {
	Fields   []*Field // by name
	Declared []*Field // in the order of their declaration
	Defaults []Value

	// Rules, if not nil, applies the rules across fields. Its results are errors
	// unless they say that they are warnings.
	Rules func([]Value) []diag.Diagnostic

	byName      map[string]*Field
	hasRequired bool
}

// NewSchema checks the names of the fields and takes them over.
func NewSchema(fields []*Field) (*Schema, error) {
	s := &Schema{Declared: fields, Fields: slices.Clone(fields), byName: make(map[string]*Field, len(fields))}
	slices.SortFunc(s.Fields, func(a, b *Field) int { return strings.Compare(a.Name, b.Name) })
	s.Defaults = make([]Value, len(fields))
	for i, f := range s.Fields {
		for _, name := range slices.Concat([]string{f.Name}, f.Aliases, f.OldNames) {
			if !syntax.IsName(name) {
				return nil, fmt.Errorf("%s cannot be the name of an option", printable.Quote(name))
			}
			if s.byName[name] != nil {
				return nil, fmt.Errorf("the option name %s is used twice", printable.Quote(name))
			}
			s.byName[name] = f
		}
		f.Index = i
		s.Defaults[i] = f.Default
		s.hasRequired = s.hasRequired || f.Required
	}
	return s, nil
}

// Lookup returns the field with that name or alias, or nil.
func (s *Schema) Lookup(name string) *Field { return s.byName[name] }

// SharesDefaults reports whether values is Defaults itself, as it is for a pass
// that was given no option. A copy that is merely equal does not count.
func (s *Schema) SharesDefaults(values []Value) bool {
	return len(values) == 0 || &values[0] == &s.Defaults[0]
}

// Names returns the names of the fields, sorted.
func (s *Schema) Names() []string {
	names := make([]string, len(s.Fields))
	for i, f := range s.Fields {
		names[i] = f.Name
	}
	return names
}
