// Package accel describes an accelerator as one value that plugs into a
// compiler's registry. Package nnpa is built on it, and another accelerator can be.
package accel

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/pipeopt/pipeopt/pipeline"
)

// Version is the release of an accelerator's run-time library.
type Version struct{ Major, Minor, Patch uint8 }

// Number packs the version into three bytes: 1.0.1 is 0x010001.
func (v Version) Number() uint32 {
	return uint32(v.Major)<<16 | uint32(v.Minor)<<8 | uint32(v.Patch)
}

// Info is what an accelerator brings besides its pipeline.
type Info struct {
	Name      string
	Version   Version
	Dialects  []string          // in the order in which they are registered
	Libraries []string          // in the order in which they are linked
	Alignment map[string]int    // bytes to align a ranked tensor to, by its encoding; none means no preference
	Passes    []pipeline.Source // the accelerator's own passes
}

// ID returns the name and version as onnx-mlir records them, as "NNPA-0x10001".
func (i Info) ID() string { return fmt.Sprintf("%s-%#x", i.Name, i.Version.Number()) }

func (i Info) clone() Info {
	i.Dialects, i.Libraries, i.Passes = slices.Clone(i.Dialects), slices.Clone(i.Libraries), slices.Clone(i.Passes)
	i.Alignment = maps.Clone(i.Alignment)
	return i
}

type source = pipeline.Source

// Accelerator is a plug-in whose pipeline has the options T. It is a
// [pipeline.Source] of that pipeline and of its passes.
type Accelerator[T any] struct {
	source
	info     Info
	pipeline *pipeline.Definition[T]
}

// Define returns an accelerator with the pipeline that entry names and build
// builds. The accelerator's ID is added to the pipeline's version, and so enters its key.
func Define[T any](info Info, entry pipeline.Info, build func(*pipeline.Builder, *T)) (*Accelerator[T], error) {
	if info.Name == "" || build == nil {
		return nil, errors.New("an accelerator needs a name and a function that builds its pipeline")
	}
	entry.Version += "+" + info.ID()
	def, err := pipeline.Define(entry, build)
	if err != nil {
		return nil, fmt.Errorf("accelerator %s: %w", info.Name, err)
	}
	registry, err := pipeline.NewRegistry(append([]pipeline.Source{def}, info.Passes...)...)
	if err != nil {
		return nil, fmt.Errorf("accelerator %s: %w", info.Name, err)
	}
	return &Accelerator[T]{source: registry, info: info.clone(), pipeline: def}, nil
}

// Info returns a copy of the accelerator's description.
func (a *Accelerator[T]) Info() Info { return a.info.clone() }

// Pipeline returns the definition of the accelerator's pipeline.
func (a *Accelerator[T]) Pipeline() *pipeline.Definition[T] { return a.pipeline }
