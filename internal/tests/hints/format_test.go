package hints

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/pipeopt/pipeopt/internal/tests/testenv"
	"github.com/pipeopt/pipeopt/internal/tools/process"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// TestFormatKeepsWhatTheToolAccepts puts a newline where the tool reads on through it.
func TestFormatKeepsWhatTheToolAccepts(t *testing.T) {
	tool := testenv.Tool(t, "mlir-opt-22")
	meaning := func(spec string) (string, bool) {
		result, err := process.Run(context.Background(), process.Command{
			Path: tool, Dir: t.TempDir(), Stdin: strings.NewReader(""), Timeout: time.Minute,
			Args: []string{"--dump-pass-pipeline", "--pass-pipeline=" + spec},
		})
		if err != nil {
			t.Fatal(err)
		}
		return string(result.Stderr) + string(result.Stdout), result.OK()
	}
	registry, err := pipeline.NewRegistry(mlir.V22())
	if err != nil {
		t.Fatal(err)
	}
	long := strings.Repeat("x", 100)
	for element, needsCatalog := range map[string]bool{
		"nvvm-attach-target{features=+ptx70\nfast}":               false,
		"func.func(affine-loop-tile{tile-sizes=4,\n4})":           false,
		"func.func(affine-loop-tile{tile-sizes=4\n,4\t,\n4})":     false,
		"func.func(affine-loop-tile{tile-size=\n4})":              false,
		"inline{op-pipelines=func.func(cse,\nsccp)}":              false,
		"inline{op-pipelines=func.func(\ncse,\nsccp\n)}":          false,
		"nvvm-attach-target{chip=" + long + " l=a,\nb fast=true}": false,
		"nvvm-attach-target{chip=sm_80\nword}":                    true,
		"nvvm-attach-target{chip=sm_80\nO=x}":                     true,
	} {
		spec := "builtin.module(" + element + ")"
		before, accepted := meaning(spec)
		if !accepted {
			t.Fatalf("the tool refuses %q: %s", spec, before)
		}
		tables := []pipeline.ParseOption{pipeline.Using(registry), nil}
		if needsCatalog {
			tables = tables[:1]
		}
		for _, table := range tables {
			for _, format := range []func(string, ...pipeline.ParseOption) (string, error){pipeline.Format, pipeline.FormatOneLine} {
				warned := false
				formatted, err := format(spec, table, pipeline.OnWarning(func(diag.Diagnostic) { warned = true }))
				if err != nil {
					t.Fatal(err)
				}
				if after, ok := meaning(formatted); !ok || after != before && !warned {
					t.Errorf("%q becomes %q, of which the tool says\n%s", spec, formatted, after)
				}
			}
		}
	}
}

func TestFormatDoesNotSplitSquareBrackets(t *testing.T) {
	const spec = "mine,mlir-opt[canonicalize,cse]"
	if _, err := pipeline.Format(spec); err == nil || !strings.Contains(err.Error(), "square brackets") {
		t.Errorf("the error is %v", err)
	}
	if line, err := pipeline.FormatOneLine(spec); line != spec {
		t.Errorf("on one line it is %q, %v", line, err)
	}
}
