package probe

import (
	"slices"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/internal/model"
)

// upstreamMarks returns what no probe can see of an option of upstream MLIR or LLVM. It
// covers every string option of releases 19 and 22.
func upstreamMarks(pass, option string) *model.Field {
	switch pass + " " + option {
	case "gpu-module-to-binary l", "gpu-module-to-binary toolkit", "gpu-to-hsaco rocm-path",
		"nvvm-attach-target l", "rocdl-attach-target l", "xevm-attach-target l",
		"transform-preload-library transform-library-paths",
		"memprof-use profile-filename":
		return &model.Field{File: true}

	case "composite-fixed-point-pass pipeline", "inline default-pipeline", "test-dynamic-pipeline dynamic-pipeline":
		return &model.Field{HoldsPipeline: true}

	// These reach a vendor's assembler or compiler, which may take "native" for
	// the device at hand.
	case "nvvm-attach-target chip", "rocdl-attach-target chip", "xevm-attach-target chip",
		"gpu-lower-to-nvvm-pipeline cubin-chip", "gpu-lower-to-xevm-pipeline zebin-chip", "sparsifier gpu-chip",
		"gpu-to-hsaco chip", "sparse-compiler gpu-chip":
		return &model.Field{Host: []string{"native"}}
	case "gpu-module-to-binary opts", "nvvm-attach-target ptxas-cmd-options", "xevm-attach-target cmd-options",
		"gpu-lower-to-nvvm-pipeline ptxas-cmd-options", "gpu-lower-to-xevm-pipeline igc-cmd-options":
		return &model.Field{Host: []string{"*native*"}}
	}
	return nil
}

// mark gives the options of e the marks of other catalogs, and the upstream ones.
func (im *importer) mark(e *entry, others []model.Table) {
	for _, f := range e.options {
		for _, other := range others {
			if known := other.Lookup(e.Name); known != nil {
				im.inherit(e, f, known.Lookup(f.Name))
			}
		}
		im.inherit(e, f, upstreamMarks(e.Name, f.Name))
	}
}

func (im *importer) inherit(e *entry, f, from *model.Field) {
	if from == nil {
		return
	}
	drop := func(mark string) {
		im.warn(e.Name, f.Name, "its mark %s is dropped, because its type is %s", mark, f.Type())
	}
	switch {
	case !from.File && !from.HoldsPipeline, f.File, f.HoldsPipeline:
	case catalogfile.Markable(f):
		f.File, f.HoldsPipeline = from.File, from.HoldsPipeline
	case from.File:
		drop("`file`")
	case f.Kind != model.Pipeline:
		drop("`holds_pipeline`")
	}
	for _, pattern := range from.Host {
		canonical, problem := catalogfile.HostPattern(f, pattern)
		if problem != nil || f.Kind == model.Pipeline {
			drop("`host` for " + printable.Quote(pattern))
		} else if !slices.Contains(f.Host, canonical) {
			f.Host = append(f.Host, canonical)
		}
	}
}

// reportLostMarks warns of each marked option of the others that the tool lacks.
// If it was only renamed, keys would silently stop covering its input.
func (im *importer) reportLostMarks(entries []*model.Entry, others []model.Table) {
	found := model.Declared{}
	for _, e := range entries {
		found[e.Name] = e
	}
	for _, other := range others {
		for _, name := range other.Names() {
			for _, f := range other.Lookup(name).Fields {
				if marked := f.File || f.HoldsPipeline || f.Host != nil; marked && (found[name] == nil || found[name].Lookup(f.Name) == nil) {
					im.warn(name, f.Name, "it was marked, but this tool lacks it; if it was renamed, mark it again")
				}
			}
		}
	}
}
