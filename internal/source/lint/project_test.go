package lint

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/catalog/release"
	"github.com/pipeopt/pipeopt/internal/cli/builtin"
	"github.com/pipeopt/pipeopt/passes/mlir"
)

func writeFiles(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestScripts(t *testing.T) {
	const bindings = "from mlir.passmanager import PassManager\n"
	for _, c := range []struct{ file, text, want string }{
		{"a.sh", `mlir-opt "$1" --cse`, "pass"},
		{"a.sh", `$MLIR_OPT $dir/a --csx -o "$out"`, "unknown-pass@csx"},
		{"a.sh", `mlir-opt $FLAGS --mine`, "skip substitution"},
		{"a.sh", `mlir-opt $x --mine < a.mlir`, "skip substitution"},
		{"a.sh", `mlir-opt a.mlir $FLAGS --canonicalize=top=1`, "unknown-option@top"},
		{"a.sh", `mlir-opt a.mlir --affine-loop-tile=tile-size=$N`, "skip substitution"},
		{"a.sh", `mlir-opt a.mlir -p "builtin.module(cse$REST"`, "skip substitution"},
		{"a.sh", "echo mlir-opt --csx\nmlir-opt --version", ""},
		{"Makefile", "P = --cse --csx\n%.ll: %.mlir\n\tmlir-opt $< $(P) -o $@\nb:\n\tmlir-opt $(P)", "unknown-pass@csx"},
		{"a.py", bindings + `PassManager.parse("builtin.module(mine)")`, "unknown-pass@mine"},
		{"a.py", bindings + `PassManager.parse("cse")`, "not-mlir@cse"},
		{"a.py", bindings + `pm.add("func.func(cse),canonicalize")`, "pass"},
		{"a.py", bindings + `pm.add("affine-loop-fusion")`, "pass"},
		{"a.py", `P = "builtin.module(mine)"`, "skip unknown-pass"},
		{"a.py", `P = "builtin.module(canonicalise)"`, "near-miss@canonicalise, skip unknown-pass"},
		{"a.py", `P = "builtin.module(mine,canonicalize{top=1})"`, "unknown-option@top"},
		{"a.py", `P = "builtin.module(first second)"`, "skip unsupported"},
		{"a.cpp", `parsePassPipeline("builtin.module(cse,)", pm);`, "not-mlir@,"},
	} {
		expect(t, Config{}, c.file, c.text, c.want)
	}
	expect(t, Config{Chosen: true}, "a.cpp", `auto p = "builtin.module(mine)";`, "unknown-pass@mine")
}

func TestRemovedPasses(t *testing.T) {
	old := builtin.Release("mlir-19", mlir.V19())
	upgrade := Config{From: &old}
	expect(t, upgrade, "a.pipeline", "func.func(buffer-deallocation)", "unknown-pass@buffer-deallocation")
	expect(t, upgrade, "a.pipeline", "buffer-deallocation,csx", "unknown-pass@buffer-deallocation, unknown-pass@csx")
	expect(t, upgrade, "a.py", `P = "builtin.module(mine,func-bufferize)"`, "unknown-pass@func-bufferize")
	expect(t, upgrade, "a.sh", "mlir-opt a.mlir $MORE --func-bufferize", "unknown-pass@func-bufferize")
	expect(t, upgrade, "a.sh", "my-opt --my-pass --func-bufferize", "removed-pass@func-bufferize, skip other-tool")
	expect(t, upgrade, "a.sh", "mlir-opt-18 --func-bufferize", "skip other-tool")

	expect(t, upgrade, "a.sh", "my-opt --arith-bufferize", "removed-pass@arith-bufferize, skip other-tool")
	expect(t, Config{}, "a.py", `P = "builtin.module(func-bufferize)"`, "removed-pass@func-bufferize, skip unknown-pass")

	// What follows a pass may be out of sight.
	expect(t, upgrade, "a.py", "pm = PassManager()\npm.add('convert-func-to-llvm')", "pass")
	expect(t, upgrade, "a.sh", "mlir-opt a.mlir --convert-func-to-llvm $MORE", "changed-job@convert-func-to-llvm, skip substitution")

	upgrade.AllowUnknown = true
	upgrade.Programs = []string{"my-opt"}
	expect(t, upgrade, "a.mlir", "// RUN: my-opt %s --my-pass --func-bufferize", "unknown-pass@func-bufferize")
}

func TestUnknownFlags(t *testing.T) {
	lenient := Config{AllowUnknown: true, Programs: []string{"my-opt"}}
	expect(t, lenient, "a.mlir", "// RUN: my-opt --pass-pipeline='builtin.module(cse)' --my-target=cuda %s", "pass")
	expect(t, lenient, "a.mlir", "// RUN: my-opt --cse --my-bits=32 --my-fast=false --my-file=a/b %s", "pass")
	expect(t, lenient, "a.mlir", "// RUN: my-opt --cse --my-target=cuda %s", "skip unknown-pass")
}

func TestOnlyCommentsSilence(t *testing.T) {
	const octal = "// RUN: mlir-opt --canonicalize=max-iterations=010\n"
	for text, want := range map[string]string{
		"// RUN: mlir-opt --print-ir='label={pipeopt:ignore octal x}'": "octal@010, pass, pass",
		`%0 = "a.b"() {c = "// pipeopt:ignore octal x"}`:               "octal@010, pass",
		`#a = #b<pipeopt:ignore octal x>`:                              "octal@010, pass",
		`%0 = "a.b"() // pipeopt:ignore octal`:                         "pass",
		`# pipeopt:ignore deprecated, octal`:                           "pass",
	} {
		expect(t, Config{}, "a.mlir", octal+text, want)
	}
}

func TestStreams(t *testing.T) {
	expect(t, Config{}, "<stdin>", "builtin.module(csx)\n", "unknown-pass@csx")
	expect(t, Config{}, "<stdin>", "// why\ncse", "pass")
	expect(t, Config{}, "<stdin>", "module {\n}\n", "")
	expect(t, Config{}, "<stdin>", "func.func @f()\n", "")

	for want, pattern := range map[string]string{"encoding@": "\x00", "unreadable@": "y"} {
		r := record(Config{})
		r.Stream("<stdin>", endless(strings.Repeat(pattern, 4096)))
		if got := strings.Join(r.sketch, ", "); got != want {
			t.Errorf("an endless %q gives %s", pattern, got)
		}
	}
}

type endless string

func (e endless) Read(p []byte) (int, error) { return copy(p, e), nil }

func TestSuggestionsAreCapped(t *testing.T) {
	var test strings.Builder
	for i := range mostSuggestions + 50 {
		fmt.Fprintf(&test, "// RUN: a-opt --canonicalize%d\n", i)
	}
	r := record(Config{Release: catalogOf("a", "", `{"name": "canonicalize"}`)})
	r.Stream("a.mlir", strings.NewReader(test.String()))
	last := r.diagnostics[len(r.diagnostics)-1]
	if r.Summary.Failed != mostSuggestions+50 || r.diagnostics[0].Guess.IsZero() || !last.Guess.IsZero() || last.Code != "unknown-pass" {
		t.Errorf("%+v, ending in %+v", r.Summary, last)
	}
}

func TestProject(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{
		"pipeopt.toml": `exclude = ["vendor", "test/old*"]
no-warn = ["octal"]
[substitutions]
"%lower" = "%my-opt --mine"
"%my-opt" = "my-opt"
[tools.my-opt]
catalog = "catalogs/my.json"
aliases = ["wrapper"]
flags = ["target=", "my-debug-*"]
[tools.old-opt]
catalog = "mlir-19"
allow-unknown = true
`,
		"catalogs/my.json":         `{"format": 1, "tool": "my", "passes": [{"name": "mine"}]}`,
		".github/workflows/ci.yml": "run: my-opt --in-ci",
		".other/a.sh":              "my-opt --hidden",
		"build/CMakeCache.txt":     "",
		"build/a.sh":               "my-opt --built",
		"lib/a.cpp":                `auto a = "builtin.module(mine)", b = "builtin.module(cse)";`,
		"lib/vendor/a.sh":          "my-opt --vendored",
		"sub/pipeopt.toml":         `catalog = "mlir-19"`,
		"sub/a.sh":                 "mlir-opt --func-bufferize",
		"test/old.sh":              "my-opt --old",
		"test/a.mlir": `// RUN: %lower --target -x --my-debug-all %s | wrapper --cse
// RUN: old-opt --func-bufferize | old-opt --other | mlir-opt --canonicalize=max-iterations=010`,
	})
	for path, want := range map[string]string{
		".":           "unknown-pass@in-ci, unknown-pass@cse, skip unknown-pass; 6 passed",
		"test":        "unknown-pass@cse, skip unknown-pass; 3 passed",
		"test/old.sh": "unknown-pass@old; 0 passed",
	} {
		r := record(Config{})
		r.Path(filepath.Join(dir, path))
		if got := fmt.Sprintf("%s; %d passed", strings.Join(r.sketch, ", "), r.Summary.Passed); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestRegistryAlone(t *testing.T) {
	own := release.Release{Name: "cc", Passes: catalogOf("a", "", `{"name": "fold"}`).Passes}
	r := record(Config{})
	config := r.config
	config.Release = own
	config.Programs = []string{"cc"}
	config.Shelf = &release.Shelf{}
	r.Checker = New(config)
	r.Stream("a.sh", strings.NewReader("cc a b -O2 -p x\ncc a b -g --pass-pipeline=fold\ncc --pass-pipeline=fodl"))
	if got := strings.Join(r.sketch, ", "); got != "unknown-pass@fodl" || r.Summary.Passed != 1 {
		t.Errorf("got %s, %+v", got, r.Summary)
	}
}
