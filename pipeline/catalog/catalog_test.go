package catalog_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

func keyOf(c *catalog.Catalog, spec string, parts ...pipeline.KeyPart) (pipeline.Key, error) {
	registry, err := pipeline.NewRegistry(c)
	if err != nil {
		return pipeline.Key{}, err
	}
	p, err := registry.Parse(spec)
	if err != nil {
		return pipeline.Key{}, err
	}
	return p.Key(parts...)
}

func withPass(pass string) string {
	return `{"format": 2, "tool": "t", "rules": "mlir-20", "passes": [` + pass + `]}`
}

func withOption(option string) string { return withPass(`{"name": "p", "options": [` + option + `]}`) }

func withGoOption(option string) string {
	return withPass(`{"name": "p", "from_go": true, "options": [` + option + `]}`)
}

// damaged holds texts with one error each. The error points at the last `at`.
var damaged = []struct{ text, at, want string }{
	{" \n", "", "the catalog is empty"},
	{`{"format": 1, "tool": "t"`, `"`, "not valid JSON: unexpected end"},
	{`{"format": 1, "tool": "t",}`, "}", "not valid JSON"},
	{`{"format": 1, "tool": "t"} x`, "x", "not valid JSON"},
	{"<<<<<<< HEAD", "<<<<<<<", "not valid JSON"},
	{"{\"format\": 1, \"tool\": \"caf\xe9\"}", "\xe9", "not UTF-8"},
	{"{\x00}\x00", "", "NUL bytes"},
	{`[]`, "[", "this is not a catalog"},
	{`{"name": "left-pad"}`, "{", "this is not a catalog"},
	{`{"tool": 7, "future": [], "format": 4}`, "4", "format 4, which is newer than this pipeopt's format 3"},
	{`{"format": "1", "tool": "t"}`, `"1"`, "must be a whole number"},
	{`{"format": 0, "tool": "t"}`, "0", "must be a whole number"},
	{`{"format": 1}`, "{", "lacks the field `tool`"},
	{`{"format": 1, "tool": ""}`, `""`, "`tool` is empty"},
	{`{"format": 1, "tool": "t", "tool": "u"}`, `"tool"`, "given twice"},
	{`{"format": 1, "tool": "t", "passes": null}`, "null", "must be an array, not null"},
	{`{"format": 1, "tool": "t", "dialects": ["a b"]}`, `"a b"`, "cannot be the name of a dialect"},
	{`{"format": 1, "tool": "t", "passes": [{"name": "p"}], "pipelines": [{"name": "p"}]}`, "{", "two entries named `p`"},
	{strings.Repeat("[", 17) + strings.Repeat("]", 17), strings.Repeat("[", 17), "not a catalog"},
	{withPass(`"cse"`), `"cse"`, "a pass must be an object"},
	{withPass(`{}`), "{", "lacks the field `name`"},
	{withPass(`{"name": "a\u001b[2J"}`), `"a`, "`a\\x1b[2J` cannot be the name of a pass"},
	{withPass(`{"name": "p", "anchor": "f(x)"}`), `"f(x)"`, "cannot be the name of an operation"},
	{withOption(`{"name": "o"}`), "{", "lacks the field `type`"},
	{withOption(`{"name": "o", "type": "strnig"}`), `"strnig"`, "did you mean `string`"},
	{withOption(`{"name": "o", "type": "int"}`), `"int"`, "the types are bool, int8"},
	{withOption(`{"name": "o", "type": "bool"}, {"name": "o", "type": "bool"}`), "{", "two options named `o`"},
	{withOption(`{"name": "o", "type": "enum"}`), "{", "has no values"},
	{withOption(`{"name": "o", "type": "enum", "values": ["a", "a"]}`), `"a"`, "stands twice"},
	{withOption(`{"name": "o", "type": "string", "values": ["a"]}`), "[", "`values` does not go with the type string"},
	{withOption(`{"name": "o", "type": "unknown", "list": true}`), "true", "`list` does not go with"},
	{withOption(`{"name": "o", "type": "unknown", "default": "x"}`), `"x"`, "`default` does not go with"},
	{withOption(`{"name": "o", "type": "uint8", "default": 256}`), "256", "out of range"},
	{withOption(`{"name": "o", "type": "bool", "default": null}`), "null", "cannot be null"},
	{withOption(`{"name": "o", "type": "int8", "list": true, "default": 1}`), "1", "must be an array"},
	{`{"format": 2, "tool": "t", "rules": "mlir-22"}`, `"mlir-22"`, "the rules are mlir-20, mlir-19"},
	{`{"format": 2, "tool": "t", "flags": {"o": true}}`, "true", "no kind of flag"},
	{`{"format": 2, "tool": "t", "flags": {"o": "value", "o": "value"}}`, `"o"`, "stands twice"},
	{withOption(`{"name": "o", "type": "bool", "nokey": true}`), `"nokey"`, "has no field `nokey`"},
	{withOption(`{"name": "o", "type": "map"}`), `"map"`, "there is no type `map`"},
	{withPass(`{"name": "p"}, {"name": "q", "from_go": true, "aliases": ["p"]}`), "{", "two entries named `p`"},
	{withGoOption(`{"name": "o", "type": "string", "min": "a"}`), `"a"`, "`min` does not go with"},
	{withGoOption(`{"name": "o", "type": "int8", "min": 3, "max": 2}`), "2", "bad max"},
	{withGoOption(`{"name": "o", "type": "int8", "allowed": [4], "default": 5}`), "5", "bad default"},
	{withGoOption(`{"name": "o", "type": "string", "file": true, "nokey": true}`), "true", "cannot go with `nokey`"},
	{withGoOption(`{"name": "o", "type": "map", "default": {"a": 7}}`), "7", "must be a string"},
	{withGoOption(`{"name": "o", "type": "struct", "default": {"a": 7}}`), `"a"`, "has no field `a`"},
	{withGoOption(`{"name": "o", "type": "pipeline", "default": "p"}`), `"p"`, "can only be empty"},

	// A mark that did nothing would leave keys unsound.
	{withOption(`{"name": "o", "type": "string", "File": true}`), `"File"`, "did you mean `file`"},
	{withOption(`{"name": "o", "type": "string", "holds-pipeline": true}`), `"holds-`, "did you mean `holds_pipeline`"},
	{withOption(`{"name": "o", "type": "string", "file": "true"}`), `"true"`, "must be true or false"},
	{withOption(`{"name": "o", "type": "string", "file": true, "file": false}`), `"file"`, "given twice"},
	{withPass(`{"name": "p", "file": true}`), `"file"`, "a pass has no field `file`"},
	{withOption(`{"name": "o", "type": "bool", "file": true}`), "true", "`file` does not go with the type bool"},
	{withOption(`{"name": "o", "type": "pipeline", "holds_pipeline": true}`), "true", "does not go with the type pipeline"},
	{withOption(`{"name": "o", "type": "string", "file": true, "holds_pipeline": true}`), "true", "cannot both"},
	{withOption(`{"name": "o", "type": "string", "host": "native"}`), `"native"`, "must be an array"},
	{withOption(`{"name": "o", "type": "string", "host": ["native*"]}`), "[", "at one end only"},
	{withOption(`{"name": "o", "type": "enum", "values": ["auto"], "host": ["Auto"]}`), "[", "bad `host`"},
	{withOption(`{"name": "o", "type": "pipeline", "host": ["x"]}`), "[", "`host` does not go with"},
}

func TestDamagedCatalogGetsOneErrorAtItsCause(t *testing.T) {
	for _, c := range damaged {
		_, err := catalog.Parse(c.text)
		var invalid *diag.Error
		if !errors.As(err, &invalid) || len(invalid.Diagnostics) != 1 || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q gives %v, want one error with %q", c.text, err, c.want)
			continue
		}
		if start := invalid.Diagnostics[0].Start; c.at != "" && (start.Line != 1 || start.Offset != strings.LastIndex(c.text, c.at)) {
			t.Errorf("%q: the error is at %+v, want it at %q", c.text, start, c.at)
		}
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	for end := range len(strings.TrimSpace(stored)) {
		_, err := catalog.Parse(stored[:end])
		checkRefusal(t, err)
	}
}

func TestSizeLimit(t *testing.T) {
	fits := stored + strings.Repeat(" ", catalogfile.MaxSize-len(stored))
	if _, err := catalog.Parse(fits); err != nil {
		t.Error(err)
	}
	if _, err := catalog.Parse(fits + " "); err == nil || !strings.Contains(err.Error(), "limit of 8 MiB") {
		t.Errorf("one byte more gives %v", err)
	}
}

func TestLoadTakesFilesAsEditorsSaveThem(t *testing.T) {
	want := catalogfile.Of(catalog.MustParse(stored)).Contents().Encode(true)
	crlf := strings.ReplaceAll(stored, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"crlf": crlf, "bom": "\uFEFF" + stored, "utf-16": utf16, "tabs": strings.ReplaceAll(stored, "  ", "\t"),
		"one line": strings.ReplaceAll(stored, "\n", ""), "unescaped": strings.ReplaceAll(stored, `\u00e9`, "é"),
		"bare values": strings.NewReplacer(`"true"`, "true", `"8"`, "8", `"18446744073709551615"`, "18446744073709551615").Replace(stored),
	} {
		path := filepath.Join(t.TempDir(), "toy.json")
		write(t, path, text)
		if c, err := catalog.Load(path); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := catalogfile.Of(c).Contents().Encode(true); got != want {
			t.Errorf("%s reads as\n%s", name, got)
		}
	}
}

func TestLoadNamesTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "toy.json")
	if _, err := catalog.Load(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
	write(t, path, "{\n  \"format\": 4\n}")
	if _, err := catalog.Load(path); err == nil || !strings.HasPrefix(err.Error(), path+":2:13: error: ") {
		t.Errorf("a newer file gives %v", err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}
