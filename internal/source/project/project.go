// Package project reads pipeopt.toml, which tells `check` about a project's tools.
// docs/check.md describes the format.
package project

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/base/textfile"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// Name is the name of a project file.
const Name = "pipeopt.toml"

// Format is the version of the format that this package reads.
const Format = 1

const maxSize = 1 << 20

// File is a project file. The zero value stands for having none.
type File struct {
	Path string `toml:"-"` // absolute

	Format        int               `toml:"format"`
	Catalog       string            `toml:"catalog"`
	From          string            `toml:"from"`
	Strings       string            `toml:"strings"` // the tool that judges string literals
	Exclude       []string          `toml:"exclude"`
	NoWarn        []string          `toml:"no-warn"`
	Substitutions map[string]string `toml:"substitutions"`
	Tools         map[string]Tool   `toml:"tools"` // by program
}

// Tool describes one program.
type Tool struct {
	Catalog      string   `toml:"catalog"`
	From         string   `toml:"from"`
	Aliases      []string `toml:"aliases"`
	Flags        []string `toml:"flags"`  // its own; "name=" takes a value, and * matches any text
	Passes       []string `toml:"passes"` // that the catalog lacks, as "name", "name{option option}" or a pattern
	AllowUnknown bool     `toml:"allow-unknown"`

	Import // in place of Catalog
}

// Import names the files that a tool's catalog is made of each time.
type Import struct {
	TableGen []string `toml:"tablegen"`
	Sources  []string `toml:"sources"`
	Include  []string `toml:"include"`
	Base     string   `toml:"base"`
}

// Given reports whether there is anything to import.
func (i Import) Given() bool { return len(i.TableGen) > 0 || len(i.Sources) > 0 }

// SplitPass takes an item of [Tool.Passes] apart.
func SplitPass(item string) (name string, options []string) {
	name, rest, _ := strings.Cut(item, "{")
	return name, strings.Fields(strings.TrimSuffix(rest, "}"))
}

var (
	fileKeys = []string{"format", "catalog", "from", "strings", "exclude", "no-warn", "substitutions", "tools"}
	toolKeys = []string{"catalog", "from", "aliases", "flags", "passes", "allow-unknown", "tablegen", "sources", "include", "base"}
)

// Find returns the path of the project file in an absolute folder or the nearest
// one above it, or "".
func Find(dir string) string {
	for {
		candidate := filepath.Join(dir, Name)
		if _, err := os.Lstat(candidate); err == nil {
			return candidate
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

// Load reads the project file at an absolute path. Errors start with that path.
func Load(file string) (*File, error) {
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: it is not a regular file", file)
	}
	text, err := textfile.ReadFile(file, maxSize)
	var failure *fs.PathError
	if errors.As(err, &failure) {
		return nil, fmt.Errorf("%s: %w", file, failure.Err)
	}
	if err != nil {
		return nil, errors.New(err.Error()) // trouble with the setup, not a finding in the input
	}
	return parse(file, text)
}

func parse(file, text string) (*File, error) {
	// A later format may have other keys, so its number is looked at first.
	header := struct{ Format int }{Format}
	if err := toml.Unmarshal([]byte(text), &header); err != nil {
		return nil, explain(file, err)
	}
	if header.Format != Format {
		return nil, fmt.Errorf("%s: it has format %d, and this version of the program reads format %d", file, header.Format, Format)
	}
	f := &File{Path: file, Format: Format}
	if err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(f); err != nil {
		return nil, explain(file, err)
	}
	if err := f.validate(); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return f, nil
}

// wrongType matches what the TOML library says of a value of another type than its field's.
var wrongType = lazy.Regexp(`struct field .*\.(\w+) of type (\S+)`)

var typeNames = map[string]string{
	"[]string": `a list, as in ["x"]`, "string": "a string in quotes", "bool": "true or false", "int": "a number",
}

// keyOf returns the key of a field.
func keyOf(field string) string {
	for _, key := range slices.Concat(fileKeys, toolKeys) {
		if strings.EqualFold(strings.ReplaceAll(key, "-", ""), field) {
			return key
		}
	}
	return field
}

// explain gives an error of the TOML library a place, and an unknown key a hint.
func explain(file string, err error) error {
	var unknown *toml.StrictMissingError
	var invalid *toml.DecodeError
	switch {
	case errors.As(err, &unknown):
		first := unknown.Errors[0]
		line, column := first.Position()
		key := first.Key()
		known := fileKeys
		if len(key) > 1 && key[0] == "tools" {
			known = toolKeys
		}
		name := key[len(key)-1]
		hint := suggest.Hint(name, slices.DeleteFunc(slices.Clone(known), func(k string) bool { return k == name }), "the keys here are "+strings.Join(known, ", "))
		return fmt.Errorf("%s:%d:%d: unknown key %s; %s", file, line, column, printable.Quote(strings.Join(key, ".")), hint)
	case errors.As(err, &invalid):
		line, column := invalid.Position()
		if wanted := wrongType().FindStringSubmatch(invalid.Error()); wanted != nil {
			return fmt.Errorf("%s:%d:%d: `%s` takes %s", file, line, column, keyOf(wanted[1]), cmp.Or(typeNames[wanted[2]], "a table"))
		}
		return fmt.Errorf("%s:%d:%d: %s", file, line, column, strings.TrimPrefix(invalid.Error(), "toml: "))
	}
	return fmt.Errorf("%s: %s", file, strings.TrimPrefix(err.Error(), "toml: "))
}

func (f *File) validate() error {
	if _, declared := f.Tools[f.Strings]; f.Strings != "" && !declared {
		return fmt.Errorf("`strings` names %s, which is not among the tools", printable.Quote(f.Strings))
	}
	for _, pattern := range f.Exclude {
		if !doublestar.ValidatePattern(pattern) {
			return fmt.Errorf("the pattern %s of `exclude` is malformed", printable.Quote(pattern))
		}
	}
	for _, code := range f.NoWarn {
		if code != "all" && !slices.Contains(report.Codes(), code) {
			return fmt.Errorf("`no-warn` names the unknown code %s; %s", printable.Quote(code), suggest.Hint(code, report.Codes(), "a code stands in brackets after each warning"))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.Substitutions)) {
		if len(name) < 2 || name[0] != '%' {
			return fmt.Errorf("the substitution %s does not start with `%%`; give another name of a program in its tool's `aliases`", printable.Quote(name))
		}
	}
	named := map[string]bool{}
	for _, program := range f.Programs() {
		tool := f.Tools[program]
		for _, name := range append([]string{program}, tool.Aliases...) {
			if named[name] {
				return fmt.Errorf("the program %s is named twice", printable.Quote(name))
			}
			named[name] = true
		}
		if err := tool.validate(); err != nil {
			return err
		}
	}
	return nil
}

func (t Tool) validate() error {
	for _, flag := range t.Flags {
		if _, err := path.Match(flag, ""); err != nil {
			return fmt.Errorf("the pattern %s of `flags` is malformed", printable.Quote(flag))
		}
	}
	for _, item := range t.Passes {
		name, options := SplitPass(item)
		if len(options) == 0 {
			name = strings.ReplaceAll(name, "*", "x")
		}
		if slices.ContainsFunc(append(options, name), func(word string) bool { return !syntax.IsName(word) }) {
			return fmt.Errorf("%s in `passes` is not like \"my-tile\", \"my-tile{size depth}\" or \"my-*\"", printable.Quote(item))
		}
	}
	switch {
	case t.Given() && t.Catalog != "":
		return errors.New("a tool has either a `catalog`, or `tablegen` and `sources`; the catalog to add those to is `base`")
	case !t.Given() && (t.Base != "" || t.Include != nil):
		return errors.New("`base` and `include` go with `tablegen` or `sources`")
	}
	return nil
}

// Programs returns the names of the tools, sorted.
func (f *File) Programs() []string { return slices.Sorted(maps.Keys(f.Tools)) }

// Resolve returns a path that the file gives, as seen from anywhere.
func (f *File) Resolve(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(f.Path), filepath.FromSlash(name))
}

// Excludes reports whether a file or folder, given by its absolute path, is left
// out. As in .gitignore, a pattern without a slash matches a name at any depth.
func (f *File) Excludes(absolute string) bool {
	if len(f.Exclude) == 0 {
		return false
	}
	relative, err := filepath.Rel(filepath.Dir(f.Path), absolute)
	if err != nil {
		return false
	}
	return slices.ContainsFunc(f.Exclude, func(pattern string) bool {
		pattern = strings.TrimSuffix(pattern, "/")
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
		name := filepath.ToSlash(relative)
		return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
	})
}

// Silences reports whether the file hides the warnings with a code.
func (f *File) Silences(code report.Code) bool {
	return slices.Contains(f.NoWarn, code) || slices.Contains(f.NoWarn, "all")
}
