// Package llvm holds the catalogs of LLVM's opt. A registry that has one reads the
// text of opt's -passes flag, which is also what LLVMRunPasses takes, so that it
// can be checked, edited and keyed with no LLVM installed.
package llvm

import (
	_ "embed"
	"sync"

	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
)

//go:generate go run ../../internal/catalog/probe/builtin opt-19 llvm-19.json
//go:generate go run ../../internal/catalog/probe/builtin opt-22 llvm-22.json

var (
	//go:embed llvm-19.json
	json19 string
	//go:embed llvm-22.json
	json22 string

	v19 = lazy(json19)
	v22 = lazy(json22)
)

func lazy(json string) func() *catalog.Catalog {
	return sync.OnceValue(func() *catalog.Catalog { return (*catalog.Catalog)(catalogfile.Index(json).Handle()) })
}

// V19 returns the catalog "llvm-19", of LLVM 19.
func V19() *catalog.Catalog { return v19() }

// V22 returns the catalog "llvm-22", of LLVM 22.
func V22() *catalog.Catalog { return v22() }

// Names returns the names of the catalogs, oldest first.
func Names() []string { return []string{"llvm-19", "llvm-22"} }

// Lookup returns the catalog with a name from [Names].
func Lookup(name string) (*catalog.Catalog, bool) {
	switch name {
	case "llvm-19":
		return V19(), true
	case "llvm-22":
		return V22(), true
	}
	return nil, false
}
