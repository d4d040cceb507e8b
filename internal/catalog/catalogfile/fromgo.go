package catalogfile

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pipeopt/pipeopt/internal/base/jsontree"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// Export returns the JSON of a catalog with every entry of table, such as that of a
// registry. A Go definition keeps all that its tags say, and its keys. What is code
// stays behind: Validate, the steps of a builder, and the reading of a text type.
//
// If the table holds the entries of a tool's catalog as well, the result keeps that
// tool's version, on which their keys rest. Otherwise tool is its version.
func Export(table model.Table, tool, program string) (string, error) {
	c := Contents{Header: Header{Tool: tool}}
	var home *Table
	for _, name := range table.Names() {
		e := table.Lookup(name)
		if e == nil || e.Name != name { // an alias of an earlier source hides it
			continue
		}
		if !e.FromCatalog() {
			c.Entries = append(c.Entries, exported(table, e))
			continue
		}
		own, ok := e.Home.(*Table)
		if !ok || home != nil && own.toolInKeys() != home.toolInKeys() {
			return "", errors.New("one catalog cannot hold the passes of two tools")
		}
		home = own
		c.Entries = append(c.Entries, e)
	}
	if home != nil {
		c.Header = home.header
	}
	c.Program = program
	c.Dialects = table.Dialects()

	text := c.Encode(true)
	if _, err := Decode(text, ""); err != nil {
		return "", fmt.Errorf("the definitions make no valid catalog: %w", err)
	}
	return text, nil
}

// exported returns a copy of a Go definition, without the aliases that lead elsewhere.
func exported(table model.Table, e *model.Entry) *model.Entry {
	copied := *e
	copied.FromGo = true
	copied.Aliases = slices.DeleteFunc(slices.Clone(e.Aliases), func(alias string) bool { return table.Lookup(alias) != e })
	return &copied
}

var goOptionFields = []string{
	"name", "type", "list", "values", "open", "nocase", "min", "max", "allowed", "default", "required", "nokey",
	"file", "host", "aliases", "old_names", "deprecated", "group", "help", "options",
}

// declaration reads what only a Go declaration can say of the option f. It returns
// false after an error that leaves f unusable.
func (o object) declaration(f *model.Field, depth int) bool {
	f.Aliases = o.words("aliases", "the name of an option", syntax.IsName)
	f.OldNames = o.words("old_names", "the name of an option", syntax.IsName)
	f.Deprecated = o.text("deprecated")
	f.Group = o.text("group")
	f.Open = o.flag("open")
	f.NoCase = o.flag("nocase")
	f.NoKey = o.flag("nokey")
	f.Required = o.flag("required")
	f.Optional = !f.Required
	o.misfit(f, f.Open && f.Kind != model.Enum, "open", "make the type `enum`")
	o.misfit(f, f.NoCase && f.Kind != model.Enum, "nocase", "make the type `enum`")
	o.misfit(f, o.fields["options"] != nil && f.Kind != model.Struct, "options", "make the type `struct`")
	if f.NoKey && (f.File || o.fields["host"] != nil) {
		o.fail(o.fields["nokey"].At, "remove it", "`file` and `host` act on the key, so they cannot go with `nokey`")
	}
	f.Min = o.bound(f, "min")
	f.Max = o.bound(f, "max")
	f.Allowed = o.allowed(f)

	switch f.Kind {
	case model.Text:
		f.Normalize = keepSpelling
	case model.Struct:
		f.Struct = o.schema(true, depth+1)
		return f.Struct != nil
	}
	return true
}

// keepSpelling stands in for the methods of a text type. Two spellings of one value
// then have two keys, which is sound.
func keepSpelling(text string) (string, error) { return text, nil }

func (o object) bound(f *model.Field, name string) string {
	given := o.fields[name]
	if given == nil {
		return ""
	}
	if f.Bits == 0 && f.Kind != model.Duration {
		o.misfit(f, true, name, "make the type a number or `duration`")
		return ""
	}
	return o.scalar(f, given, name).Text
}

func (o object) allowed(f *model.Field) []string {
	items := o.items("allowed")
	if len(items) > 0 && f.Kind != model.Int && f.Kind != model.Uint {
		o.misfit(f, true, "allowed", "make the type an integer")
		return nil
	}
	var allowed []string
	for _, item := range items {
		allowed = append(allowed, o.scalar(f, item, "allowed value").Text)
	}
	return allowed
}

func (d *decoder) stringMap(v *value) model.Value {
	if v.Kind != jsontree.Object {
		d.fail(v.At, "", "the default of a map must be an object, not %s", v.Kind)
	}
	entries := map[string]string{}
	for key, item := range v.Members() {
		if _, repeated := entries[key.Text]; repeated {
			d.fail(key.At, "remove one", "the key %s is given twice", printable.Quote(key.Text))
		}
		if item.Kind != jsontree.String {
			d.fail(item.At, "", "each value of a map must be a string, not %s", item.Kind)
		}
		entries[key.Text] = item.Text
	}
	return model.MapValue(entries)
}

func (d *decoder) structValue(schema *model.Schema, v *value) model.Value {
	values := slices.Clone(schema.Defaults)
	o, _ := d.object(v, "the default of this struct", schema.Names()...)
	for _, f := range schema.Fields {
		if given := o.fields[f.Name]; given != nil {
			values[f.Index] = d.defaultOf(f, given)
		}
	}
	return model.Value{Present: true, Items: values}
}
