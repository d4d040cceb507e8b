package lint

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/cli/builtin"
	"github.com/pipeopt/pipeopt/internal/tests/testenv"
	"github.com/pipeopt/pipeopt/passes/mlir"
)

// litCases are tests, with what a check finds and what lit makes of them.
var litCases = []struct{ test, want, lit string }{
	{"RUN: mlir-opt %s | mlir-opt --affine-loop-tile=tile-size=4 separate=true", "bad-flag@separate=true", "FAIL"},
	{"RUN: mlir-opt --split-input-file %s --affine-loop-tile=tile-size=4 separate=true", "bad-flag@separate=true", "FAIL"},
	{"RUN: mlir-opt %s | mlir-opt --affine-loop-tile=tile-size=4 separate", "bad-flag@separate", "FAIL"},
	{"RUN: mlir-opt %s -- --cse", "bad-flag@--cse", "FAIL"},
	{"RUN: mlir-opt --cse -- %s", "pass", "PASS"},
	{`RUN: mlir-opt %s --cse --output-split-marker "--- next ---"`, "pass", "PASS"},
	{"XFAIL: windows, *\nRUN: mlir-opt %s --csx", "skip expected-failure", "XFAIL"},
	{"XFAIL: true\nRUN: mlir-opt %s --csx", "skip expected-failure", "XFAIL"},
	{"XFAIL: windows || \\\nXFAIL: !(false && a)\nRUN: mlir-opt %s --csx", "skip expected-failure", "XFAIL"},
	{"XFAIL: true && windows\nRUN: mlir-opt %s --csx", "unknown-pass@csx", "FAIL"},
	{"UNSUPPORTED: true\nRUN: mlir-opt %s --csx", "skip expected-failure", "UNSUPPORTED"},
	{"RUN: mlir-opt %s --csx\nREQUIRES: false", "skip expected-failure", "UNSUPPORTED"},
	{"RUN: mlir-opt %s --csx\nEND.\nXFAIL: *", "unknown-pass@csx", "FAIL"},
	{"DEFINE: %{a} = 1\nDEFINE: %{a} = 2\nRUN: mlir-opt %s", "bad-run-line@", "UNRESOLVED"},
	{"DEFINE: %{a}\nRUN: mlir-opt %s", "bad-run-line@", "UNRESOLVED"},
	{"RUN: mlir-opt %s\nDEFINE: %{1a} = 1", "bad-run-line@", "UNRESOLVED"},
	{"DEFINE: %{a} = 1 \\\nRUN: mlir-opt %s", "bad-run-line@", "UNRESOLVED"},
	{"RUN: mlir-opt %s -o %T/a", "bad-run-line@", "UNRESOLVED"},
	{"RUN: mlir-opt %s --print-ir=\"label=%%T\"", "pass", "PASS"},
	{"RUN: mlir-opt %s --print-ir=\"label=`a\"", "pass", "PASS"},
	{"RUN: mlir-opt %s | grep -v #x | mlir-opt --csx", "unknown-pass@csx", "FAIL"},
}

func litTest(directives string) string {
	return "// " + strings.ReplaceAll(directives, "\n", "\n// ") + "\nfunc.func @f() { return }\n"
}

func TestLitDirectives(t *testing.T) {
	for _, c := range litCases {
		expect(t, Config{}, "a.mlir", litTest(c.test), c.want)
	}
	expect(t, Config{}, "a.mlir", litTest("RUN: opt -p instcombine | xdsl-opt -p 'a,mlir-opt[b,c]'"), "skip other-tool, skip other-tool")
	expect(t, Config{Release: builtin.Release("mlir-19", mlir.V19())}, "a.mlir", litTest("RUN: mlir-opt -cse -o %T/a"), "pass")
	expect(t, Config{}, "a.c", "// RUN: cc %s\n// DEFINE: anything", "")

	prefixed := catalogOf("a", `"flags": ["I", "O"],`, `{"name": "cse"}`)
	expect(t, Config{Release: prefixed}, "a.mlir", litTest("RUN: a-opt -Iinclude -O3 -cse"), "pass")
}

func TestLitAgrees(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts real tools")
	}
	lit := testenv.Tool(t, "lit-22")
	dir := t.TempDir()
	if err := os.Symlink(testenv.Tool(t, "mlir-opt-22"), filepath.Join(dir, "mlir-opt")); err != nil {
		t.Fatal(err)
	}
	files := map[string]string{
		"lit.cfg": "import lit.formats\nconfig.name = 'a'\nconfig.suffixes = ['.mlir']\nconfig.test_format = lit.formats.ShTest(False)\n",
	}
	for i, c := range litCases {
		files[fmt.Sprintf("%d.mlir", i)] = litTest(c.test)
	}
	writeFiles(t, dir, files)
	out, _ := exec.Command(lit, "-j1", "--path", dir, dir).CombinedOutput() // some are meant to fail
	for i, c := range litCases {
		if !regexp.MustCompile(fmt.Sprintf(`(?m)^%s: a :: %d\.mlir`, c.lit, i)).Match(out) {
			t.Errorf("lit does not say %s of\n%s\n%s", c.lit, c.test, regexp.MustCompile(fmt.Sprintf(`.* :: %d\.mlir`, i)).Find(out))
		}
	}
}
