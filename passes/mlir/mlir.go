// Package mlir holds the catalogs of upstream MLIR, so that its pipelines can be
// checked and keyed with no LLVM installed. They have no help sentences; a catalog
// from `pipeopt catalog import` does.
package mlir

import (
	_ "embed"
	"sync"

	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
)

//go:generate go run ../../internal/catalog/probe/builtin mlir-opt-16 mlir-16.json
//go:generate go run ../../internal/catalog/probe/builtin mlir-opt-17 mlir-17.json
//go:generate go run ../../internal/catalog/probe/builtin mlir-opt-19 mlir-19.json
//go:generate go run ../../internal/catalog/probe/builtin mlir-opt-20 mlir-20.json
//go:generate go run ../../internal/catalog/probe/builtin mlir-opt-21 mlir-21.json
//go:generate go run ../../internal/catalog/probe/builtin mlir-opt-22 mlir-22.json

var (
	//go:embed mlir-16.json
	json16 string
	//go:embed mlir-17.json
	json17 string
	//go:embed mlir-19.json
	json19 string
	//go:embed mlir-20.json
	json20 string
	//go:embed mlir-21.json
	json21 string
	//go:embed mlir-22.json
	json22 string

	v16 = lazy(json16)
	v17 = lazy(json17)
	v19 = lazy(json19)
	v20 = lazy(json20)
	v21 = lazy(json21)
	v22 = lazy(json22)
)

func lazy(json string) func() *catalog.Catalog {
	return sync.OnceValue(func() *catalog.Catalog { return (*catalog.Catalog)(catalogfile.Index(json).Handle()) })
}

// V19 returns the catalog "mlir-19", of MLIR 19.
func V19() *catalog.Catalog { return v19() }

// V20 returns the catalog "mlir-20", of MLIR 20.
func V20() *catalog.Catalog { return v20() }

// V21 returns the catalog "mlir-21", of MLIR 21.
func V21() *catalog.Catalog { return v21() }

// V22 returns the catalog "mlir-22", of MLIR 22.
func V22() *catalog.Catalog { return v22() }

// Names returns the names of the catalogs, oldest first.
func Names() []string {
	return []string{"mlir-16", "mlir-17", "mlir-19", "mlir-20", "mlir-21", "mlir-22"}
}

// Lookup returns the catalog with a name from [Names].
func Lookup(name string) (*catalog.Catalog, bool) {
	switch name {
	case "mlir-16":
		return v16(), true
	case "mlir-17":
		return v17(), true
	case "mlir-19":
		return V19(), true
	case "mlir-20":
		return V20(), true
	case "mlir-21":
		return V21(), true
	case "mlir-22":
		return V22(), true
	}
	return nil, false
}
