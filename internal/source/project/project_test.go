package project

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// TestStoredFile reads a file as users have stored it. The file must never change.
func TestStoredFile(t *testing.T) {
	path := filepath.Join("testdata", "format-1.toml")
	got, err := Load(path)
	want := &File{
		Path: path, Format: 1, Catalog: "mlir-22", From: "mlir-19", Strings: "my-opt",
		Exclude: []string{"third_party", "test/old/*.mlir"}, NoWarn: []string{"octal"},
		Substitutions: map[string]string{"%lower": "my-opt --lower"},
		Tools: map[string]Tool{"my-opt": {
			Catalog: "catalogs/my-opt.json", From: "catalogs/old.json",
			Aliases: []string{"my-opt-wrapper"}, Flags: []string{"target=", "my-debug-*"}, AllowUnknown: true,
		}},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, %v", got, err)
	}
	for name, excluded := range map[string]bool{
		"third_party": true, "a/third_party/b.sh": true, "test/old/a.mlir": true, "a/test/old/a.mlir": false, "test/old": false,
	} {
		if got.Excludes(got.Resolve(name)) != excluded {
			t.Errorf("%s: excluded is not %v", name, excluded)
		}
	}
}

// TestStoredFileWithSources does the same for a tool whose catalog is imported.
func TestStoredFileWithSources(t *testing.T) {
	got, err := Load(filepath.Join("testdata", "format-1-sources.toml"))
	want := Tool{Passes: []string{"my-fuse{depth}", "vendor-*"}, Import: Import{
		TableGen: []string{"include"}, Sources: []string{"include", "lib"}, Include: []string{"third_party/include"}, Base: "mlir-21",
	}}
	if err != nil || !reflect.DeepEqual(got.Tools["my-opt"], want) {
		t.Fatalf("got %+v, %v", got, err)
	}
}

var mistakes = map[string]string{
	"format = 2\nnew = 1":                   "format 2",
	"\nexcludes = []":                       "f:2:1: unknown key `excludes`; did you mean `exclude`?",
	"[tools.a]\nstrings = []":               "the keys here are catalog, from",
	"catalog = 1":                           "f:1:11:",
	"catalog = ":                            "f:1:",
	"strings = 'a'":                         "not among the tools",
	"exclude = ['[']":                       "malformed",
	"no-warn = ['octl']":                    "did you mean `octal`?",
	"[substitutions]\nopt = 'a'":            "does not start with `%`",
	"[tools.a]\n[tools.b]\naliases = ['a']": "named twice",
	"[tools.a]\nflags = ['[']":              "malformed",
}

func TestMistakes(t *testing.T) {
	for text, want := range mistakes {
		if _, err := parse("f", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range mistakes {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := parse("f", text)
		if err != nil && !strings.HasPrefix(err.Error(), "f:") || err == nil && file.Format != Format {
			t.Errorf("got %+v, %v", file, err)
		}
	})
}
