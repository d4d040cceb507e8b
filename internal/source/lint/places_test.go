package lint_test

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/cli"
	"github.com/pipeopt/pipeopt/internal/source/lint"
	"github.com/pipeopt/pipeopt/internal/tests/testenv"
)

// Each row is a file as a project has it, and what a check makes of it.
func TestWhatRealProjectsHold(t *testing.T) {
	const passed, failed, skipped, nothing = "1 0 0", "0 1 0", "0 0 1", "0 0 0"
	for _, c := range []struct{ name, text, want string }{
		{"a.mlir", "// RUN: mlir-opt %s --affine-loop-unroll", failed},
		{"a.mlir", "// RUN: mlir-opt %s --affine-loop-unroll --no-implicit-module", passed},
		{"a.mlir", "// RUN: mlir-opt %s %if x %{ --cse %} %else %{ --csee %}", "1 1 0"},
		{"a.mlir", "// RUN: mlir-opt %s %if x %{ --cse %} %if !x %{ -p 'builtin.module(cse)' %}", "2 0 0"},
		{"a.mlir", "// RUN: mlir-opt %s --cse | FileCheck %s %if x %{ -a %if y %{ -b %} %}", passed},
		{"a.mlir", "// RUN: mlir-opt %s %if x %{ --cse", skipped},
		{"a.mlir", "// RUN: %wrap mlir-opt %s --csee", skipped},
		{"a.mlir", `%1 = transform.apply_registered_pass "canonicalise" to %0`, failed},
		{"a.mlir", `%1 = transform.apply_registered_pass "affine-loop-tile" to %0`, passed},
		{"a.mlir", `%1 = transform.apply_registered_pass "my-own-pass" to %0`, skipped},
		{"a.mlir", "// expected-error @below {{unknown}}\n%1 = transform.apply_registered_pass \"csee\" to %0", skipped},

		{"a.cpp", `puts("// RUN: mlir-opt %s --cse");`, nothing},
		{"a.cpp", "// RUN: mlir-opt %s --csee\nputs(\"a\");", failed},
		{"a.cpp", `snprintf(b, n, "builtin.module(canonicalize{max-iterations=%u})", 4);`, skipped},
		{"a.cpp", "#if 0\n#if X\n#endif\nf(\"builtin.module(canonicalize{old=3})\");\n#else\nf(\"builtin.module(cse)\");\n#endif\n", passed},
		{"a.py", `print("// RUN: mlir-opt %s --cse")`, nothing},
		{"a.py", `os.system("mlir-opt --affine-loop-tile=tile-size={:d}".format(4))`, skipped},
		{"a.py", `p = "builtin.module(canonicalize{max-iterations=%i})"`, skipped},
		{"BUILD", `run_binary(tool="@llvm-project//mlir:mlir-opt", args=["$(location a.mlir)", "--csee"])`, failed},
		{"a.yml", ".d: &d {P: --cse}\nvariables: {P: --old}\njob: {variables: {<<: *d}, script: [mlir-opt $P]}", passed},
		{"a.yml", ".d: &d {variables: {P: --cse}}\nvariables: {P: --old}\njob: {<<: *d, script: [mlir-opt $P]}", passed},
		{"a.yml", "variables: {P: --old}\njob: {extends: .d, script: [mlir-opt a.mlir $P]}", skipped},
		{"Makefile", "P = --old\ninclude config.mk\na:\n\tmlir-opt $(P)", skipped},
		{"Makefile", "include config.mk\nP = --old\na:\n\tmlir-opt a.mlir $(P)", failed},

		{"a.c", `LLVMRunPasses(m, "instcombin", tm, o);`, failed},
		{"a.go", "mod.RunPasses(`instcombin`, tm, o)", failed},
		{"a.rs", `module.run_passes("instcombine,gvn", &tm, o)`, passed},
		{"a.rs", `module.run_passes("instcombin", &tm, o)`, failed},
	} {
		catalog := "mlir-22"
		if regexp.MustCompile(`RunPasses|run_passes`).MatchString(c.text) {
			catalog = "llvm-22"
		}
		if got := countsOf(t, catalog, writeFile(t, c.name, c.text)); got != c.want {
			t.Errorf("%s: %q has %s passed, failed and skipped, want %s", c.name, c.text, got, c.want)
		}
	}
}

func writeFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func countsOf(t *testing.T, catalog, path string) string {
	t.Helper()
	var out strings.Builder
	cli.Run([]string{"check", "--json", "--catalog", catalog, path}, nil, &out, io.Discard)
	var result struct{ Summary lint.Summary }
	if err := json.Unmarshal([]byte(out.String()), &result); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(result.Summary.Passed, result.Summary.Failed, result.Summary.Skipped)
}

func TestVerdictsAreThoseOfTheBuildTools(t *testing.T) {
	tool := testenv.MLIROpt(t, 22)
	custom := func(rest string) string {
		return "cmake_minimum_required(VERSION 3.20)\nproject(p NONE)\nadd_custom_target(a ALL COMMAND mlir-opt-22 /dev/null " + rest + ")\n"
	}
	for i, c := range []struct{ name, text string }{
		{"CMakeLists.txt", custom(`--affine-loop-tile="tile-size=4 separate" VERBATIM`)},
		{"CMakeLists.txt", custom(`--affine-loop-tile="tile-size=4 separate"`)},
		{"CMakeLists.txt", custom(`"--affine-loop-tile=tile-size=4 separate" VERBATIM`)},
		{"CMakeLists.txt", custom(`"--pass-pipeline=builtin.module(cse)"`)},
		{"CMakeLists.txt", custom(`"--pass-pipeline=builtin.module(cse)" VERBATIM`)},
		{"CMakeLists.txt", custom(`--pass-pipeline="builtin.module(cse)"`)},
		{"CMakeLists.txt", custom(`--pass-pipeline="builtin.module(cse)" VERBATIM`)},
		{"CMakeLists.txt", custom(`"--cse;--canonicalize" VERBATIM COMMAND_EXPAND_LISTS`)},
		{"CMakeLists.txt", custom(`"--cse;--canonicalize" VERBATIM`)},
		{"Makefile", "override P = --cse\nP = --old\na:\n\tmlir-opt-22 /dev/null $(P)\n"},
		{"Makefile", "override P = --cse\noverride P += --old\na:\n\tmlir-opt-22 /dev/null $(P)\n"},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			path := writeFile(t, c.name, c.text)
			build := t.TempDir()
			script := `"$1" -C "$3"`
			if c.name == "CMakeLists.txt" {
				script = `"$2" -S "$3" -B "$4" && "$1" -C "$4"`
			}
			cmd := exec.Command("sh", "-c", script, "sh", testenv.Tool(t, "make"), testenv.Tool(t, "cmake"), filepath.Dir(path), build)
			cmd.Env = append(os.Environ(), "PATH="+filepath.Dir(tool)+":"+os.Getenv("PATH"))
			output, err := cmd.CombinedOutput()
			if got, want := countsOf(t, "mlir-22", path), map[bool]string{true: "1 0 0", false: "0 1 0"}[err == nil]; got != want {
				t.Errorf("it has %s passed, failed and skipped, and the build says:\n%s", got, output)
			}
		})
	}
}

func TestMendThatWouldBreakTheCommandIsWithheld(t *testing.T) {
	for name, text := range map[string]string{
		"a.py":  `os.system("mlir-opt {} -p 'builtin.module(rocdl-attach-target)'".format("a.mlir"))`,
		"a.sh":  `mlir-opt-19 a.mlir --rocdl-attach-target`,
		"BUILD": `genrule(cmd = "mlir-opt {}.mlir -p 'builtin.module(rocdl-attach-target)'".format(name))`,
	} {
		path := writeFile(t, name, text)
		var said strings.Builder
		cli.Run([]string{"check", "--from", "mlir-19", "--fix", path}, nil, io.Discard, &said)
		if after, _ := os.ReadFile(path); string(after) != text || !strings.Contains(said.String(), "abi=500") {
			t.Errorf("it becomes %s, with\n%s", after, &said)
		}
	}
}
