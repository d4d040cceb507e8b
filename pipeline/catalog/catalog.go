// Package catalog loads the passes and pipelines of a tool built on mlir-opt, as
// `pipeopt catalog import` writes them. The package passes/mlir holds those of
// upstream MLIR.
package catalog

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/textfile"
	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
)

// Catalog describes one release of a tool. It is a source for
// pipeline.NewRegistry and pipeline.Bind, immutable and safe for concurrent use.
// The zero value has no passes.
type Catalog catalogfile.Handle

// Load reads a catalog file and checks all of it. If the file can be read but is
// no valid catalog, the error is a *diag.Error.
func Load(path string) (*Catalog, error) {
	text, err := textfile.ReadFile(path, catalogfile.MaxSize)
	if err != nil {
		return nil, err
	}
	return decode(text, path)
}

// Parse is [Load] for the contents of a file, such as an embedded one.
func Parse(text string) (*Catalog, error) {
	text, err := textfile.Read(strings.NewReader(text), "", catalogfile.MaxSize)
	if err != nil {
		return nil, err
	}
	return decode(text, "")
}

// MustParse is like [Parse] but panics on an error, for package-level variables.
func MustParse(text string) *Catalog {
	c, err := Parse(text)
	if err != nil {
		panic(err)
	}
	return c
}

func decode(text, file string) (*Catalog, error) {
	table, err := catalogfile.Decode(text, file)
	if err != nil {
		return nil, err
	}
	return (*Catalog)(table.Handle()), nil
}

// ToolVersion returns the version of the tool, as it enters the key of each of its passes.
func (c *Catalog) ToolVersion() string {
	table := catalogfile.Of(c)
	if table == nil {
		return ""
	}
	return table.Tool()
}
