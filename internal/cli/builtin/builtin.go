// Package builtin holds the catalogs that the pipeopt command is built with.
package builtin

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/internal/catalog/release"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/passes"
	"github.com/pipeopt/pipeopt/passes/llvm"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
)

// Default names the catalog for text that names no tool, which is the newest of MLIR.
func Default() string { return slices.Max(mlir.Names()) }

// Shelf returns the built-in catalogs. Each is named after its language and release.
func Shelf() *release.Shelf {
	shelf := &release.Shelf{Open: openRelease}
	add := func(program string, names []string) {
		for _, name := range names {
			_, number, _ := strings.Cut(name, "-")
			shelf.Builtin = append(shelf.Builtin, release.Builtin{Name: name, Program: program + "-" + number})
		}
	}
	add("mlir-opt", mlir.Names())
	add("opt", llvm.Names())
	return shelf
}

// Load returns the built-in catalog of that name, or else that file's.
func Load(nameOrPath string) (*catalog.Catalog, error) {
	if c, ok := mlir.Lookup(nameOrPath); ok {
		return c, nil
	}
	if c, ok := llvm.Lookup(nameOrPath); ok {
		return c, nil
	}
	loaded, err := catalog.Load(nameOrPath)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the catalog %s is neither a file nor one of %s",
			printable.Quote(nameOrPath), strings.Join(Shelf().Names(), ", "))
	}
	return loaded, err
}

func openRelease(name string) (release.Release, error) {
	loaded, err := Load(name)
	if err != nil {
		return release.Release{}, err
	}
	return Release(name, loaded), nil
}

// Release returns a catalog as a release, with the built-in systems beside it.
func Release(name string, c *catalog.Catalog) release.Release {
	return release.Release{Name: name, Catalog: catalogfile.Of(c), Passes: sync.OnceValue(func() model.Table {
		registry, _ := passes.NewRegistry(c) // a catalog cannot clash with a system: it wins
		return model.TableOf(registry)
	})}
}
