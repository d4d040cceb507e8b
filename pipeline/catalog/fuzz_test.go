package catalog_test

import (
	"errors"
	"go/format"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/internal/catalog/gen"
	"github.com/pipeopt/pipeopt/internal/catalog/upgrade"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// FuzzCatalog checks that any text is either refused with diagnostics, or is a
// catalog that survives being written and read, and that can be used.
func FuzzCatalog(f *testing.F) {
	f.Add(stored)
	f.Add(stored2)
	for _, c := range damaged {
		f.Add(c.text)
	}
	for _, line := range strings.Split(stored, "\n") {
		if strings.Contains(line, `"type"`) {
			f.Add(withOption(strings.TrimSuffix(line, ",")))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		first, err := catalog.Parse(text)
		if err != nil {
			checkRefusal(t, err)
			return
		}
		written := catalogfile.Of(first).Contents().Encode(true)
		second, err := catalog.Parse(written)
		if err != nil {
			t.Fatalf("what was written cannot be read: %v\n%s", err, written)
		}
		want := contents(catalogfile.Of(first))
		for route, table := range map[string]*catalogfile.Table{"checked": catalogfile.Of(second), "lazy": catalogfile.Index(written)} {
			if !reflect.DeepEqual(contents(table), want) || table.Contents().Encode(true) != written {
				t.Fatalf("the %s route reads back another catalog from\n%s", route, written)
			}
		}
		if changes := upgrade.Compare(model.TableOf(first), model.TableOf(second)); len(changes) > 0 {
			t.Fatalf("the copy differs: %v", changes)
		}
		for _, name := range model.TableOf(first).Names() {
			if slices.ContainsFunc(model.TableOf(first).Lookup(name).Fields, hasDefaultFile) {
				continue // its key would read a path that the fuzzer made up
			}
			a, errA := keyOf(first, name)
			if b, errB := keyOf(second, name); a != b || (errA == nil) != (errB == nil) {
				t.Fatalf("%s has the key %q (%v), and in the copy %q (%v)", name, a.Text(), errA, b.Text(), errB)
			}
		}
		source, err := gen.Source(catalogfile.Of(first), "", "p", nil)
		if err != nil {
			t.Fatalf("generating Go: %v", err)
		}
		if again, _ := format.Source([]byte(source)); string(again) != source || printable.Text(source) != source {
			t.Fatalf("the Go source is not clean:\n%s", source)
		}
	})
}

func checkRefusal(t *testing.T, err error) {
	t.Helper()
	var invalid *diag.Error
	if !errors.As(err, &invalid) {
		t.Fatalf("the error is a %T: %v", err, err)
	}
	for _, d := range invalid.Diagnostics {
		line, carets := d.Excerpt()
		if shown := d.String() + line + carets; d.Code == "" || d.Message == "" || printable.Line(shown) != shown {
			t.Fatalf("bad diagnostic %+v", d)
		}
	}
}

// contents returns all that a table says, without the order of declaration.
func contents(table *catalogfile.Table) catalogfile.Contents {
	c := table.Contents()
	for i, e := range c.Entries {
		plain := *e
		plain.Home = nil
		plain.Schema = plainSchema(e.Schema)
		c.Entries[i] = &plain
	}
	if len(c.Flags) == 0 {
		c.Flags = nil
	}
	return c
}

// plainSchema returns the fields of s without their functions, which never compare equal.
func plainSchema(s *model.Schema) *model.Schema {
	plain := &model.Schema{}
	for _, f := range s.Fields {
		copied := *f
		copied.Normalize = nil
		if f.Struct != nil {
			copied.Struct = plainSchema(f.Struct)
		}
		plain.Fields = append(plain.Fields, &copied)
	}
	return plain
}

func hasDefaultFile(f *model.Field) bool {
	if f.Struct != nil {
		return slices.ContainsFunc(f.Struct.Fields, func(inner *model.Field) bool { return inner.File || inner.Struct != nil })
	}
	return f.File && (f.ToolDefault.Present || f.Default.Present)
}
