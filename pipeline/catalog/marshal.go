package catalog

import (
	"errors"

	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline"
)

// Marshal writes the passes and pipelines of source, usually a registry, as a catalog
// of a program. Version names its release.
//
// A Go definition keeps all that its tags say. What is code stays behind: Validate,
// the steps of a builder, the reading of a text type, and the nesting of package run.
// So a pass has the same key under the catalog, but a pipeline with a builder has another.
func Marshal(source pipeline.Source, program, version string) ([]byte, error) {
	if version == "" {
		return nil, errors.New("a catalog needs the version of its program")
	}
	text, err := catalogfile.Export(model.TableOf(source), version, program)
	if err != nil {
		return nil, err
	}
	return []byte(text), nil
}
