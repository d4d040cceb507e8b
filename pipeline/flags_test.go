package pipeline_test

import (
	"errors"
	"testing"

	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Any of these would otherwise pass for an unknown pass, or be missing from the key.
func TestOnlyPassesAreFlags(t *testing.T) {
	registry, err := pipeline.NewRegistry(mlir.V22())
	if err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{
		{"--split-input-file"}, {"--output-split-marker=// A"}, {"-o", "--cse"}, {"--x86-asm-syntax=intel"},
		{"@flags.rsp"}, {"--mine", "value"}, {"--mine", "-5"}, {"--"},
	} {
		_, err := registry.ParseFlags(append([]string{"--cse"}, args...), pipeline.AllowUnknown())
		var invalid *diag.Error
		if !errors.As(err, &invalid) || len(invalid.Diagnostics) != 1 {
			t.Errorf("%q: the error is %v", args, err)
		}
	}
}
