package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/source/lint"
	"github.com/pipeopt/pipeopt/passes"
	"github.com/pipeopt/pipeopt/passes/llvm"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
)

const defaultCatalog = "mlir-22"

// catalogFor returns the built-in catalog that suits a program such as mlir-opt-19 or
// opt. It returns "" where the default one does, or the environment selects one.
func catalogFor(program string) string {
	if os.Getenv("PIPEOPT_CATALOG") != "" {
		return ""
	}
	stem := cmdline.Stem(program)
	release := strings.TrimPrefix(cmdline.BaseName(program), stem) // as "-19"
	switch isLLVM := cmdline.FamilyOf(program).TakesPassesText(); {
	case isLLVM && slices.Contains(llvm.Names(), "llvm"+release):
		return "llvm" + release
	case isLLVM:
		return slices.Max(llvm.Names())
	case stem == "mlir-opt" && slices.Contains(mlir.Names(), "mlir"+release):
		return "mlir" + release
	}
	return ""
}

// catalogNames returns the names of the built-in catalogs, those of each language oldest first.
func catalogNames() []string { return append(mlir.Names(), llvm.Names()...) }

// loadCatalog returns the built-in catalog of that name, or else that file's.
func loadCatalog(nameOrPath string) (*catalog.Catalog, error) {
	if builtin, ok := mlir.Lookup(nameOrPath); ok {
		return builtin, nil
	}
	if builtin, ok := llvm.Lookup(nameOrPath); ok {
		return builtin, nil
	}
	loaded, err := catalog.Load(nameOrPath)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the catalog %s is neither a file nor one of %s",
			printable.Quote(nameOrPath), strings.Join(catalogNames(), ", "))
	}
	return loaded, err
}

// loadRelease joins a catalog, or the default one for "", with the built-in systems.
func loadRelease(name string) (lint.Release, error) {
	name = cmp.Or(name, os.Getenv("PIPEOPT_CATALOG"), defaultCatalog)
	loaded, err := loadCatalog(name)
	if err != nil {
		return lint.Release{}, err
	}
	registry, err := passes.NewRegistry(loaded)
	return lint.Release{Name: name, Catalog: loaded, Registry: registry}, err
}
