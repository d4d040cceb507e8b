package probe

import (
	"slices"

	"github.com/pipeopt/pipeopt/internal/catalogfile"
	"github.com/pipeopt/pipeopt/internal/model"
)

// upstreamMarks returns what no probe can see of an option of upstream MLIR. It
// covers every string option of releases 19 and 22.
func upstreamMarks(pass, option string) *model.Field {
	switch pass + " " + option {
	case "gpu-module-to-binary l", "gpu-module-to-binary toolkit",
		"nvvm-attach-target l", "rocdl-attach-target l", "xevm-attach-target l",
		"transform-preload-library transform-library-paths":
		return &model.Field{File: true}

	case "composite-fixed-point-pass pipeline", "inline default-pipeline", "test-dynamic-pipeline dynamic-pipeline":
		return &model.Field{HoldsPipeline: true}

	// These reach a vendor's assembler or compiler, which may take "native" for
	// the device at hand.
	case "nvvm-attach-target chip", "rocdl-attach-target chip", "xevm-attach-target chip",
		"gpu-lower-to-nvvm-pipeline cubin-chip", "gpu-lower-to-xevm-pipeline zebin-chip", "sparsifier gpu-chip":
		return &model.Field{Host: []string{"native"}}
	case "gpu-module-to-binary opts", "nvvm-attach-target ptxas-cmd-options", "xevm-attach-target cmd-options",
		"gpu-lower-to-nvvm-pipeline ptxas-cmd-options", "gpu-lower-to-xevm-pipeline igc-cmd-options":
		return &model.Field{Host: []string{"*native*"}}
	}
	return nil
}

// mark gives the options of e the upstream marks, and those of another catalog.
func (im *importer) mark(e *entry, other model.Table) {
	var known *model.Entry
	if other != nil {
		known = other.Lookup(e.Name)
	}
	for _, f := range e.options {
		if known != nil {
			im.inherit(e, f, known.Lookup(f.Name))
		}
		im.inherit(e, f, upstreamMarks(e.Name, f.Name))
	}
}

func (im *importer) inherit(e *entry, f, from *model.Field) {
	if from == nil {
		return
	}
	if (from.File || from.HoldsPipeline) && !f.File && !f.HoldsPipeline {
		if catalogfile.Markable(f) {
			f.File, f.HoldsPipeline = from.File, from.HoldsPipeline
		} else if from.File || f.Kind != model.Pipeline {
			im.warn(e.Name, f.Name, "its mark is dropped, because its type is %s", f.Type())
		}
	}
	for _, pattern := range from.Host {
		if f.Kind != model.Pipeline && !slices.Contains(f.Host, pattern) {
			f.Host = append(f.Host, pattern)
		}
	}
}
