package tablegen_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/internal/catalog/tablegen"
	"github.com/pipeopt/pipeopt/passes/mlir"
)

const passBase = "include \"mlir/Pass/PassBase.td\"\n"

func project(t *testing.T, files map[string]string) tablegen.Config {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return tablegen.Config{Paths: []string{dir}, Program: "toy-opt"}
}

func TestOptions(t *testing.T) {
	const words = `[{::llvm::cl::values( // one, two
		clEnumValN(toy::Mode::Fast, "fast", "a, " "b)"), clEnumVal(Slow, "c"))}]`
	cases := []struct{ cppType, cppDefault, flags, want string }{
		{"bool", ``, `""`, "bool [] false"},
		{"::std::int64_t", `-0x10`, `""`, "int64 [] -16"},
		{"unsigned", `-1`, `""`, "uint32 [] 4294967295"},
		{"uint64_t", `-1u`, `""`, "uint64 [] 4294967295"},
		{"size_t", `010ul`, `"llvm::cl::Hidden"`, "uint64 [] 8"},
		{"int", `1 << 4`, `""`, "int32 [] ?"},
		{"int", `1`, `"llvm::cl::init(2)"`, "int32 [] ?"},
		{"double", `0.1f`, `""`, "float64 [] 0.10000000149011612"},
		{"std::string", `\"a\\\"b\"`, `""`, `string [] a"b`},
		{"std::string", `kName.str()`, `""`, "string [] ?"},
		{"toy::Mode", `Mode::Fast`, words, "enum [fast Slow] fast"},
		{"toy::Mode", `x ? Slow : Mode::Fast`, words, "enum [fast Slow] ?"},
		{"toy::Mode", ``, `"modeValues()"`, "unknown [] ?"},
		{"toy::Size", `4`, `""`, "unknown [] ?"},
		{"int", `4`, `"llvm::cl::callback(f)"`, "unknown [] ?"},
	}
	text := passBase + `def A : Pass<"a"> { let options = [ListOption<"l", "list", "int", "">,`
	for i, c := range cases {
		text += fmt.Sprintf(`Option<"o", "o%d", "%s", "%s", "", %s>,`, i, c.cppType, c.cppDefault, c.flags)
	}
	table, problems := imported(t, project(t, map[string]string{"Passes.td": text + "]; }"}))
	for i, c := range cases {
		f := table.Lookup("a").Lookup(fmt.Sprint("o", i))
		value := "?"
		if f.ToolDefault.Present {
			value = f.ToolDefault.Text
		}
		if got := fmt.Sprint(f.Type(), " ", f.Enum, " ", value); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
	if got := table.Lookup("a").Lookup("list").Type(); got != "list<int32>" || len(problems) != 3 || !table.Incomplete() {
		t.Errorf("the list is %s, and the warnings are %q", got, problems)
	}
}

func TestAnchorsAndDoubts(t *testing.T) {
	table, problems := imported(t, project(t, map[string]string{
		"include/toy/IR/Base.td": `include "mlir/IR/OpBase.td"
			def Toy_Dialect : Dialect { let name = "toy"; let cppNamespace = "::mlir::toy"; }`,
		"include/toy/IR/Ops.td": `include "toy/IR/Base.td"
			def Toy_KernelOp : Op<Toy_Dialect, "gpu.kernel">;
			def Toy_ModuleOp : Op<Toy_Dialect, "module">;`,
		"include/toy/Transforms/Passes.td": passBase + `
			def A : Pass<"own", "toy::KernelOp">;
			def B : Pass<"namesake", "ModuleOp">;
			def C : Pass<"qualified", "::mlir::ModuleOp">;
			def D : Pass<"lost", "other::Op">;
			def E : Pass<"twice">;`,
		"lib/Lower.td":     passBase + `def A : Pass<"plain", "ModuleOp">; def E : Pass<"twice", "func::FuncOp">;`,
		"lib/BadPasses.td": `include "absent.td"`,
	}))
	for name, want := range map[string]string{"own": "toy.gpu.kernel", "namesake": "", "qualified": "builtin.module", "lost": "", "plain": "builtin.module"} {
		if e := table.Lookup(name); e.Anchor != want || e.NoFlagForm != (want == "") {
			t.Errorf("%s runs on %q, and NoFlagForm is %v", name, e.Anchor, e.NoFlagForm)
		}
	}
	all := strings.Join(problems, "\n")
	if table.Lookup("twice") != nil || len(problems) != 4 || !strings.Contains(all, "absent.td") || !strings.Contains(all, "in two ways") {
		t.Errorf("the warnings are:\n%s", all)
	}
}

func TestPassesOfOptionalBuilds(t *testing.T) {
	table, _ := imported(t, project(t, map[string]string{"Passes.td": `#ifndef GUARD
#define GUARD
` + passBase + `
def A : Pass<"always">;
#ifdef WITH_GPU
def B : Pass<"gpu">;
def C : Pass<"either", "func::FuncOp">;
#else
def B : Pass<"cpu">;
def C : Pass<"either">;
#endif
#endif
`}))
	if got := strings.Join(table.Names(), " "); got != "always cpu gpu" {
		t.Errorf("the passes are %s", got)
	}
}

// A default that the catalog cannot hold must still reach the keys.
func TestVersionCoversWhatCannotBeRead(t *testing.T) {
	version := func(cppDefault, help string) string {
		text := fmt.Sprintf(`def A : Pass<"a"> { let options = [Option<"o", "o", "int", %q, %q>]; }`, cppDefault, help)
		table, _ := imported(t, project(t, map[string]string{"Passes.td": passBase + text}))
		return table.Tool()
	}
	if first := version("1 << 4", "a"); first == version("1 << 5", "a") || first != version("1 << 4", "b") {
		t.Errorf("the version %q does not follow the default alone", first)
	}
}

func TestMarksOfTheBaseSurvive(t *testing.T) {
	config := project(t, map[string]string{"Passes.td": passBase + `
		def A : Pass<"nvvm-attach-target"> { let options = [Option<"c", "chip", "std::string", "", "">]; }`})
	config.Base = catalogfile.Of(mlir.V22())
	table, problems := imported(t, config)
	e := table.Lookup("nvvm-attach-target")
	if e.Lookup("chip").Host == nil || !e.Lookup("l").File || e.Lookup("fast") != nil || table.Lookup("cse") == nil || problems != nil {
		t.Errorf("the options are %q, and the warnings %q", e.Names(), problems)
	}
}
