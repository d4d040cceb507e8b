package passes_test

import (
	"slices"
	"testing"

	"github.com/pipeopt/pipeopt/passes"
	"github.com/pipeopt/pipeopt/passes/mlir"
)

func TestEveryEntryParses(t *testing.T) {
	registry, err := passes.NewRegistry(mlir.V22())
	if err != nil {
		t.Fatal(err)
	}
	for spec, want := range map[string]int{
		"pipeline": 54, "pipeline{vectorize}": 60, "tf-jitrt-specialization-pipeline": 3, "nnpa": 36,
		"glow": 1, "glow-ir": 1, "nuphar": 1,
	} {
		p, err := registry.Parse(spec)
		if err != nil {
			t.Fatal(err)
		}
		if got := len(slices.Collect(p.Passes())); got != want {
			t.Errorf("%s has %d passes, want %d", spec, got, want)
		}
	}
}
