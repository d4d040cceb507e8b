package pipeline_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/pipeopt/pipeopt/passes"
	"github.com/pipeopt/pipeopt/passes/llvm"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
)

// TestGoldenKeys holds every release and platform to the keys that users have
// stored. There is no switch to rewrite them: a failure prints what to add for a
// new spec, and for an old one it is a break.
func TestGoldenKeys(t *testing.T) {
	r := mustRegistry(must(passes.NewRegistry(mlir.V22()))(t), all, innerDef, link, lower)
	archive := must(txtar.ParseFile("../testdata/keys.txtar"))(t)
	if len(archive.Files) == 0 {
		t.Fatal("there are no golden keys")
	}
	t.Setenv("PIPEOPT_SET", "a\nb")
	for _, golden := range archive.Files {
		from := r
		spec, withParts := strings.CutSuffix(golden.Name, " +parts")
		spec, old := strings.CutSuffix(spec, " +mlir-19")
		if old {
			from = mustRegistry(mlir.V19())
		}
		spec, isLLVM := strings.CutSuffix(spec, " +llvm-22")
		if isLLVM {
			from = mustRegistry(llvm.V22())
		}
		var parts []pipeline.KeyPart
		if withParts {
			parts = []pipeline.KeyPart{
				pipeline.Part("host", "é"), pipeline.EnvPart("PIPEOPT_SET"), pipeline.EnvPart("PIPEOPT_UNSET"),
				pipeline.FilePart("folder", "../testdata/inputs"), pipeline.ReaderPart("input", strings.NewReader("abc")),
			}
		}
		key := must(must(from.Parse(spec, pipeline.AllowUnknown()))(t).Key(parts...))(t)
		if got := fmt.Sprintf("%s %x\n%s", key, key.Digest(), key.Text()); got != string(golden.Data) {
			t.Errorf("got\n-- %s --\n%swant\n%s", golden.Name, got, golden.Data)
		}
	}
}
