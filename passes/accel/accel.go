// Package accel describes an accelerator as one value that plugs into a
// compiler's registry. Package nnpa is built on it, and another accelerator can be.
package accel

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/pipeline"
)

// Version is the release of an accelerator's run-time library.
type Version struct{ Major, Minor, Patch uint8 }

// Pass is a *[pipeline.Definition] with options of any type.
type Pass interface {
	pipeline.Source
	Info() pipeline.Info
}

// Info is what an accelerator brings besides its pipeline.
type Info struct {
	Name      string
	Version   Version
	Dialects  []string       // in the order in which they are registered
	Libraries []string       // in the order in which they are linked
	Alignment map[string]int // bytes to align a ranked tensor to, by its encoding; none means no preference
	Passes    []Pass         // the accelerator's own, in the order in which they are registered
}

// ID returns the name and version as onnx-mlir records them, as "NNPA-0x10001".
func (i Info) ID() string {
	return fmt.Sprintf("%s-%#x", i.Name, uint32(i.Version.Major)<<16|uint32(i.Version.Minor)<<8|uint32(i.Version.Patch))
}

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

// New returns the accelerator that has def as its pipeline. The version of def and
// of each pass must end in info.ID(), so that no key outlives the release.
func New[T any](info Info, def *pipeline.Definition[T]) (*Accelerator[T], error) {
	if info.Name == "" || def == nil {
		return nil, errors.New("an accelerator needs a name and a pipeline")
	}
	var sources []pipeline.Source
	for _, pass := range append([]Pass{def}, info.Passes...) {
		if declared := pass.Info(); !strings.HasSuffix(declared.Version, info.ID()) {
			return nil, fmt.Errorf("accelerator %s: the version of %q must end in %q", info.Name, declared.Name, info.ID())
		}
		sources = append(sources, pass)
	}
	registry, err := pipeline.NewRegistry(sources...)
	if err != nil {
		return nil, fmt.Errorf("accelerator %s: %w", info.Name, err)
	}
	return &Accelerator[T]{source: registry, info: info.clone(), pipeline: def}, nil
}

// Info returns a copy of the accelerator's description.
func (a *Accelerator[T]) Info() Info { return a.info.clone() }

// Pipeline returns the definition of the accelerator's pipeline.
func (a *Accelerator[T]) Pipeline() *pipeline.Definition[T] { return a.pipeline }
