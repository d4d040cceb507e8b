package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/passes"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

const defaultCatalog = "mlir-22"

// loadCatalog returns the built-in catalog of that name, or else that file's.
func loadCatalog(nameOrPath string) (*catalog.Catalog, error) {
	if builtin, ok := mlir.Lookup(nameOrPath); ok {
		return builtin, nil
	}
	loaded, err := catalog.Load(nameOrPath)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the catalog %s is neither a file nor one of %s",
			printable.Quote(nameOrPath), strings.Join(mlir.Names(), ", "))
	}
	return loaded, err
}

// registry returns the selected catalog joined with the built-in systems. It also
// sets a.catalog, and a.catalogName to the name in force.
func (a *app) registry() (*pipeline.Registry, error) {
	if a.passes != nil {
		return a.passes, nil
	}
	a.catalogName = cmp.Or(a.catalogName, os.Getenv("PIPEOPT_CATALOG"), defaultCatalog)
	var err error
	if a.catalog, err = loadCatalog(a.catalogName); err != nil {
		return nil, err
	}
	a.passes, err = passes.NewRegistry(a.catalog)
	return a.passes, err
}

// entry returns the pass or pipeline with that name or alias.
func (a *app) entry(name string) (*model.Entry, error) {
	registry, err := a.registry()
	if err != nil {
		return nil, err
	}
	table := model.TableOf(registry)
	if entry := table.Lookup(name); entry != nil {
		return entry, nil
	}
	return nil, &diag.Error{Diagnostics: []diag.Diagnostic{{
		Severity: diag.SeverityError, Code: report.UnknownPass, Pass: name, Message: "unknown pass " + printable.Quote(name),
		Hint: suggest.Hint(name, table.Names(), "`pipeopt list` shows the known ones"),
	}}}
}

// parseOptions returns the options that the global flags call for.
func (a *app) parseOptions() []pipeline.ParseOption {
	with := []pipeline.ParseOption{pipeline.OnWarning(a.show)}
	if a.allowUnknown {
		with = append(with, pipeline.AllowUnknown())
	}
	return with
}
