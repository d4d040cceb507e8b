package passes_test

import (
	"go/build"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/passes"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

var builtin = must(passes.NewRegistry(mlir.V22()))

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// choices returns every spec that takes one word from each of the sets.
func choices(name string, sets ...string) []string {
	specs := []string{""}
	for _, set := range sets {
		var longer []string
		for _, word := range strings.Split(set, "|") {
			for _, spec := range specs {
				longer = append(longer, spec+" "+word)
			}
		}
		specs = longer
	}
	for i, options := range specs {
		specs[i] = name + "{" + options + "}"
	}
	return specs
}

func jitrtSpecs() []string {
	return choices("tf-jitrt-pipeline", "|one-shot-bufferize", "|vectorize", "|peel=false", "|fuse-fill=false",
		"|legalize-i1-tensors", "|codegen-transpose", "|vector-size=16 reduction-1d-tile-size=64 reduction-2d-tile-sizes=2,3")
}

func nnpaSpecs() []string {
	const (
		emit = "emission-target=EmitONNXBasic|emission-target=EmitONNXIR|emission-target=EmitMLIR|" +
			"emission-target=EmitLLVMIR|emission-target=EmitObj||emission-target=EmitJNI"
		stop  = "|nnpa-emission-target=EmitZLowIR|nnpa-emission-target=EmitZHighIR"
		stage = "|instrument-stage=ZHigh|instrument-stage=ZLow"
	)
	return slices.Concat(
		choices("nnpa", "mcpu=z16", emit, stop, stage),
		choices("nnpa", "mcpu=z16", stage, "|profile-ir=Onnx|profile-ir=ZHigh", "|instrument-ops=a.*,b InstrumentReportMemory"),
		choices("nnpa", "mcpu=z16", "|nnpa-clip-to-dlfloat-range=0", "|enable-zhigh-to-onnx=0", "|onnx-hybrid-pass=0",
			"|host-byte-order=big", "|disable-recompose opt-level=O3 nnpa-placement-heuristic=FasterOps"))
}

func TestEveryExpansionParsesAgain(t *testing.T) {
	for _, spec := range slices.Concat(jitrtSpecs(), nnpaSpecs(), []string{"tf-jitrt-specialization-pipeline", "glow", "glow-ir", "nuphar"}) {
		for _, anchored := range []string{spec, "builtin.module(" + spec + ")"} {
			expanded := must(builtin.Parse(anchored)).Expand()
			text := must(expanded.Text())
			again, err := builtin.Parse(text, pipeline.OnWarning(func(d diag.Diagnostic) {
				if d.Code != "not-in-tool" { // written out, a system's passes are text for its own compiler
					t.Errorf("%s: %s", anchored, d)
				}
			}))
			if err != nil {
				t.Fatalf("%s: %v", anchored, err)
			}
			host := pipeline.Part("host", "any")
			if must(again.Text()) != text || must(again.Key(host)) != must(expanded.Key(host)) {
				t.Errorf("the expansion of %s changes when it is parsed again: %s", anchored, text)
			}
		}
	}
}

func TestSystemsDeclareNoPassThatMLIRHas(t *testing.T) {
	for info := range must(passes.NewRegistry(nil)).All() {
		if model.TableOf(mlir.V22()).Lookup(info.Name) != nil {
			t.Errorf("%s should come from the catalog", info.Name)
		}
		if info.Help == "" || info.Version == "" {
			t.Errorf("%s lacks help or a version", info.Name)
		}
	}
}

func TestCatalogWinsASharedName(t *testing.T) {
	const name = "buffer-deallocation" // MLIR 19 has it, and JitRt brings its own for 22
	for tool, registry := range map[string]*pipeline.Registry{` tool `: must(passes.NewRegistry(mlir.V19())), ` version "1"`: builtin} {
		if text := must(must(registry.Parse(name)).Key()).Text(); !strings.Contains(text, name+tool) {
			t.Errorf("want%s in\n%s", tool, text)
		}
	}
}

func TestSystemsUseOnlyThePublicAPI(t *testing.T) {
	for _, dir := range []string{"accel", "glow", "jitrt", "nnpa", "nuphar", filepath.Join("internal", "declare")} {
		for _, path := range must(build.ImportDir(dir, 0)).Imports {
			if strings.Contains(path, "pipeopt/internal/") {
				t.Errorf("%s imports %s", dir, path)
			}
		}
	}
}
