package tablegen_test

import (
	"context"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/internal/catalog/tablegen"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/tests/testenv"
	"github.com/pipeopt/pipeopt/passes/mlir"
)

const debianFiles = "/usr/lib/llvm-22/include/mlir"

// imported runs an import and reads its result back, as a user's next command would.
func imported(t *testing.T, config tablegen.Config) (*catalogfile.Table, []string) {
	t.Helper()
	if testing.Short() {
		t.Skip("it starts llvm-tblgen")
	}
	config.Tblgen = testenv.Tool(t, "llvm-tblgen-22")
	if _, err := os.Stat(debianFiles); err != nil {
		testenv.Missing(t, "libmlir-22-dev is not installed")
	}
	result, err := tablegen.Import(context.Background(), config)
	if err != nil {
		t.Fatal(err)
	}
	table, err := catalogfile.Decode(result.Encode(true), "imported.json")
	if err != nil {
		t.Fatal(err)
	}
	var problems []string
	for _, problem := range result.Problems {
		problems = append(problems, problem.Message)
	}
	return table, problems
}

// The built-in mlir-22 stands for the built tool; another test holds it to a fresh import.
func TestDebiansFilesAgreeWithTheBuiltTool(t *testing.T) {
	table, problems := imported(t, tablegen.Config{Paths: []string{debianFiles}, Program: "mlir-opt"})
	built := catalogfile.Of(mlir.V22())
	var passes, types, defaults int
	for _, name := range table.Names() {
		got, want := table.Lookup(name), built.Lookup(name)
		if want == nil {
			t.Logf("the tool does not register %s", name)
			continue
		}
		passes++
		if !got.NoFlagForm && !want.NoFlagForm && (got.Anchor != want.Anchor || !slices.Equal(got.Unschedulable, want.Unschedulable)) {
			t.Errorf("%s runs on %q and not on %q; the tool says %q and %q", name, got.Anchor, got.Unschedulable, want.Anchor, want.Unschedulable)
		}
		for _, f := range got.Fields {
			g := want.Lookup(f.Name)
			switch {
			case g == nil:
				t.Errorf("the tool has no %s{%s}", name, f.Name)
			case f.Kind == model.Unknown || g.Kind == model.Unknown:
			case f.Type() != g.Type() || !sameWords(f.Enum, g.Enum) || f.File != g.File || f.HoldsPipeline != g.HoldsPipeline || !sameWords(f.Host, g.Host):
				t.Errorf("%s{%s} is %+v; the tool says %+v", name, f.Name, f, g)
			case !f.ToolDefault.Present || !g.ToolDefault.Present:
				types++
			case printed(f) != printed(g):
				t.Errorf("%s{%s} has the default %q; the tool says %q", name, f.Name, printed(f), printed(g))
			default:
				types++
				defaults++
			}
		}
	}
	t.Logf("%d passes, %d types and %d defaults agree; the import warned %q", passes, types, defaults, problems)
	if passes < 250 || types < 300 || defaults < 180 {
		t.Error("too few facts were compared")
	}
}

func sameWords(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// printed returns a default with no more digits than the tool prints.
func printed(f *model.Field) string {
	value, err := strconv.ParseFloat(f.ToolDefault.Text, 64)
	if f.Kind != model.Float || err != nil {
		return f.ToolDefault.Text
	}
	return strconv.FormatFloat(value, 'e', 6, 64)
}
