package probe_test

import (
	"context"
	"testing"

	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/internal/catalog/probe"
	"github.com/pipeopt/pipeopt/internal/tests/testenv"
	"github.com/pipeopt/pipeopt/passes/mlir"
)

func TestOutlineMatchesOnlyTheToolsOwnCatalog(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts mlir-opt")
	}
	outline, err := probe.ReadOutline(context.Background(), testenv.Tool(t, "mlir-opt-22"))
	if err != nil {
		t.Fatal(err)
	}
	own := catalogfile.Of(mlir.V22())
	if outline.Version() != own.Tool() {
		t.Errorf("the version is %q, want %q", outline.Version(), own.Tool())
	}
	for _, name := range own.Names() {
		if !outline.Has(own.Lookup(name)) {
			t.Errorf("the tool seems to lack %s", name)
		}
	}
	old := catalogfile.Of(mlir.V19())
	for _, name := range []string{"func-bufferize", "affine-loop-unroll"} {
		if outline.Has(old.Lookup(name)) {
			t.Errorf("the tool seems to have release 19's %s", name)
		}
	}
}
