package mlir_test

import (
	"context"
	"strconv"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/base/patch"
	"github.com/pipeopt/pipeopt/internal/catalog/probe"
	"github.com/pipeopt/pipeopt/internal/tests/testenv"
	"github.com/pipeopt/pipeopt/passes/mlir"
)

func fresh(tb testing.TB, name string) *probe.Result {
	tb.Helper()
	release, err := strconv.Atoi(strings.TrimPrefix(name, "mlir-"))
	if err != nil {
		tb.Fatal(err)
	}
	result, err := probe.Import(context.Background(), testenv.MLIROpt(tb, release), probe.Config{})
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

func TestBuiltInEqualsAFreshImport(t *testing.T) {
	for _, name := range mlir.Names() {
		t.Run(name, func(t *testing.T) {
			if name != "mlir-22" {
				testenv.Lengthy(t)
			}
			t.Parallel()
			if diff := patch.Unified(name, source(t, name), fresh(t, name).Encode(false)); diff != "" {
				t.Errorf("run go generate ./passes/mlir:\n%s", diff)
			}
		})
	}
}

func BenchmarkImport(b *testing.B) {
	for range b.N {
		fresh(b, "mlir-22")
	}
}
