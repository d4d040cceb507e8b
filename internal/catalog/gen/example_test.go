package gen_test

import (
	"fmt"
	"log"
	"os"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/internal/catalog/gen"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
)

//go:generate go run ../../../cmd/pipeopt catalog gen --catalog mlir-22 -o generated_test.go canonicalize cse

func Example() {
	options := Canonicalize.New()
	options.MaxIterations.Set(3)
	options.RegionSimplify.Set(CanonicalizeRegionSimplifyAggressive)

	p, err := pipeline.Build(func(b *pipeline.Builder) {
		b.Nest("builtin.module").Add(Cse, Canonicalize.With(&options))
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Text())
	// Output: builtin.module(cse,canonicalize{max-iterations=3 region-simplify=aggressive}) <nil>
}

func TestExampleUsesCurrentOutput(t *testing.T) {
	want, err := gen.Source(catalogfile.Of(mlir.V22()), "mlir-22", "gen_test", []string{"canonicalize", "cse"})
	if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile("generated_test.go"); err != nil || strings.ReplaceAll(string(got), "\r\n", "\n") != want {
		t.Errorf("run go generate ./internal/catalog/gen (%v)", err)
	}
}
