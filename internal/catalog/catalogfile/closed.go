package catalogfile

import (
	"path"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// Closed reports whether [Table.MayHave] knows the tool's other names.
func (t *Table) Closed() bool { return t.header.Closed }

// Operations returns those of the tool's own that are known.
func (t *Table) Operations() []string { return t.header.Operations }

// MayHave reports whether the tool may have a pass, an option or a flag that t lacks.
// known returns the names that it could be a slip for.
func (t *Table) MayHave(name string, known func() []string) bool {
	if !t.header.Closed {
		return t.header.Incomplete
	}
	if _, isWord := slices.BinarySearch(t.header.Words, name); isWord {
		return true
	}
	matches := func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // it has no special character but `*`
		return matched
	}
	// A pattern is a guess, and a weaker one than that the name is misspelt.
	return slices.ContainsFunc(t.patterns, matches) && suggest.Slip(name, known()) == ""
}

// IsWord reports whether text can be one of [Header.Words].
func IsWord(text string) bool { return syntax.IsName(strings.ReplaceAll(text, "*", "x")) }

// Declare makes sure that c has a pass with these options. Nothing but its name is known
// of what is added: neither where a pass runs, nor the type of an option.
func (c *Contents) Declare(name string, pipeline bool, options []string) {
	at := slices.IndexFunc(c.Entries, func(e *model.Entry) bool { return e.Name == name })
	if at < 0 {
		at = len(c.Entries)
		c.Entries = append(c.Entries, &model.Entry{Schema: &model.Schema{}, Name: name, Pipeline: pipeline, NoFlagForm: true})
	}
	entry := *c.Entries[at]
	var fields []*model.Field
	for _, f := range entry.Fields {
		own := *f // a schema numbers its fields
		fields = append(fields, &own)
	}
	for _, option := range options {
		if !slices.ContainsFunc(fields, func(f *model.Field) bool { return f.Name == option }) {
			fields = append(fields, &model.Field{Name: option, Optional: true})
		}
	}
	if schema, err := model.NewSchema(fields); err == nil { // else an alias has one of the names
		entry.Schema = schema
	}
	c.Entries[at] = &entry
}

// Table returns c as a table.
func (c Contents) Table() (*Table, error) { return Decode(c.Encode(true), c.Program) }
