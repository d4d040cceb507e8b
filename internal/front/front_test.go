package front_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/front"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/resolve"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/passes/llvm"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

func TestFlags(t *testing.T) {
	tables := map[string]model.Table{"mlir": model.TableOf(mlir.V22()), "llvm": model.TableOf(llvm.V22())}
	for _, c := range []struct{ table, flags, want string }{
		{"mlir", "--cse -affine-loop-tile=tile-size=4", "builtin.module(cse,func.func(affine-loop-tile{tile-size=4}))"},
		{"mlir", "-p a -p any(cse)", "any(cse) dropped-pipeline@p"},
		{"mlir", "--cse -o out", " unknown-pass@o"},
		{"mlir", "--cse a.mlir", " bad-flag@a.mlir"},
		{"mlir", "--csx 3 a.mlir", " unknown-pass@csx bad-flag@3 bad-flag@a.mlir"},
		{"mlir", "--canonicalise -p any(cse)", " bad-flag@--canonicalise"},
		{"llvm", "-O2 -O2", "default<O2>"},
		{"llvm", "-O1 -O2", " bad-flag@-O2"},
		{"llvm", "-passes sroa -S", " bad-flag@-S"},
		{"llvm", "-sroa -passes=dce", " bad-flag@passes"},
		{"llvm", "-passes", " bad-flag@passes"},
	} {
		var found []diag.Diagnostic
		config := resolve.Config{Warn: func(d diag.Diagnostic) { found = append(found, d) }}
		nodes, err := front.Reader{Grammar: syntax.GrammarOf(pipeline.Registry{}), Table: tables[c.table], Config: config}.Flags(strings.Fields(c.flags))
		var invalid *diag.Error
		if errors.As(err, &invalid) {
			found = invalid.Diagnostics
		}
		got, _ := resolve.Text(nodes)
		for _, d := range found {
			got += " " + d.Code + "@" + c.flags[d.Start.Offset:d.End.Offset]
		}
		if got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.flags, got, c.want)
		}
	}
}
