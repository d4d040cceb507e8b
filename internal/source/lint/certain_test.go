package lint

import (
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/cli/builtin"
	"github.com/pipeopt/pipeopt/passes/llvm"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// withheld stands for a file that keeps its finding, with no edit.
const withheld = ""

type mendCase struct{ name, text, want string }

func optConfig() Config {
	return Config{Release: builtin.Release("llvm-22", llvm.V22()), Chosen: true}
}

// expectMends checks what files become, and that reports offer an edit only for those that change.
func expectMends(t *testing.T, config Config, cases []mendCase) {
	t.Helper()
	var after string
	config.Mend = func(m Mended) (bool, error) {
		after = string(m.After)
		return false, nil
	}
	r := record(config)
	for _, c := range cases {
		for _, ending := range []string{"\n", "\r\n"} {
			after = withheld
			r.diagnostics = nil
			r.Stream(c.name, strings.NewReader(strings.ReplaceAll(c.text, "\n", ending)))
			if want := strings.ReplaceAll(c.want, "\n", ending); after != want {
				t.Errorf("%q\ngot  %q\nwant %q", c.text, after, want)
			}
			offered := slices.ContainsFunc(r.diagnostics, func(d diag.Diagnostic) bool { return !d.Edit.IsZero() })
			if r.diagnostics == nil || offered != (c.want != withheld) {
				t.Errorf("%q: %d findings, with an edit: %v", c.text, len(r.diagnostics), offered)
			}
		}
	}
}

func TestMendsKeepLinesJoined(t *testing.T) {
	expectMends(t, optConfig(), []mendCase{
		{"a.yml", "- run: >\n    opt -S -mem2reg\n    -dce\n    a.ll\n", "- run: >\n    opt -S -passes=mem2reg,dce\n    a.ll\n"},
		{"a.yml", "- run: >\n    opt -mem2reg\n    -dce  -adce \n    -dce\n    a.ll\n", "- run: >\n    opt -passes=mem2reg,dce,adce,dce\n    a.ll\n"},
		{"a.yml", "- run: >\n    opt -mem2reg\n    -dce   a.ll\n", "- run: >\n    opt -passes=mem2reg,dce\n    a.ll\n"},
		{"a.yml", "- run: \"opt -mem2reg\n    -dce\n    a.ll\"\n", "- run: \"opt -passes=mem2reg,dce\n    a.ll\"\n"},
		{"a.yml", "- run: |\n    opt -mem2reg \\\n    -dce|cat\n", "- run: |\n    opt -passes=mem2reg,dce \\\n    |cat\n"},
		{"a.yml", "- run: |-\n    opt a.ll -mem2reg \\\n    -dce\n", "- run: |-\n    opt a.ll -passes=mem2reg,dce\n"},
		{"a.sh", "opt a.ll -mem2reg \\\n  -dce \\\n  -adce\nls\n", "opt a.ll -passes=mem2reg,dce,adce\nls\n"},
		{"Makefile", "a:\n\topt a.ll -mem2reg \\\n\t  -dce\n\tls\n", "a:\n\topt a.ll -passes=mem2reg,dce\n\tls\n"},
		{"a.py", "os.system(\"\"\"opt a.ll -mem2reg \\\\\n  -dce\nls\"\"\")\n", withheld},
	})
}

func TestMendsOfVariables(t *testing.T) {
	const old, renamed = "convert-memref-to-llvm", "finalize-memref-to-llvm"
	var cases []mendCase
	for _, c := range []struct{ name, text, otherUse string }{
		{"a.sh", "P=@\nmlir-opt a.mlir --$P", " -o $P.mlir"},
		{"a.sh", "P=@\nmlir-opt a.mlir --$P", " >${P}.mlir"},
		{"a.sh", "# P is a pass\nP=@\nmlir-opt a.mlir --$P\nmlir-opt b.mlir \"--$P\"\n", "cat <<E\n${P%x}\nE\n"},
		{"a.sh", "P=@\nQ=--$P\nQ+=' --cse'\nmlir-opt a.mlir $Q\n", "echo $Q\n"},
		{"a.sh", "mlir-opt a.mlir --${P:=@}\n", "echo $P\n"},
		{"Makefile", "P = @\nQ = --$(P)\na:\n\tmlir-opt a.mlir $(Q)\n", "$(Q).mlir: a\n"},
		{"Makefile", "P = @\na:\n\tmlir-opt a.mlir --$P", " >$P_out"},
		{"a.yml", "env:\n  P: @\nrun: mlir-opt a.mlir --$P\n", "if: env.P != 'x'\n"},
		{"Makefile", "P_a := @\na:\n\tmlir-opt a.mlir --$(P_a)\n", "\techo $(P_$(X))\n"},
		{"Makefile", "a:\n\t$(call run,@)\nrun = mlir-opt a.mlir --$(1)", " -o $(1).mlir"},
		{"a.cmake", "set(P @)\nadd_test(COMMAND mlir-opt a.mlir --${P})\n", "if(P STREQUAL x)\nendif()\n"},
		{"a.mlir", "// DEFINE: %{p} = @\n// RUN: mlir-opt %s --%{p}", " | FileCheck --check-prefix=%{p} %s"},
		{"a.mlir", "// DEFINE: %{p} = @\n// DEFINE: %{q} = --%{p}\n// RUN: mlir-opt %s %{q}\n", "// RUN: echo %{q}\n"},
		{"a.yml", "env:\n  P: @\nrun: mlir-opt a.mlir --$P --${{ env.P }}\n", "name: ${{ env.P }}\n"},
		{"a.yml", "env:\n  P: &pass @\nrun: mlir-opt a.mlir --$P\n", "name: *pass\n"},
	} {
		text := strings.Replace(c.text, "@", old, 1)
		cases = append(cases, mendCase{c.name, text, strings.Replace(c.text, "@", renamed, 1)}, mendCase{c.name, text + c.otherUse, withheld})
	}
	cases = append(cases, mendCase{"a.sh", "P=cse\nmlir-opt-22 a.mlir --pass-pipeline=$P -o $P.mlir\n", withheld})
	expectMends(t, Config{}, cases)
}

// The reading that reports goes on where it was after the one that looks for other uses.
func TestFindingsAfterAVariable(t *testing.T) {
	text := "// DEFINE: %{p} = --convert-memref-to-llvm\n// RUN: mlir-opt %{p}\n" + strings.Repeat("// filler\n", 5000) + "// RUN: mlir-opt --cse\n"
	expect(t, Config{}, "a.mlir", text, "unknown-pass@convert-memref-to-llvm, pass")
}

func TestStringsThatNoShellReads(t *testing.T) {
	const flags, plain, escaped = "opt -O2 -mem2reg a.ll", "opt -passes=default<O2>,function(mem2reg) a.ll", `opt -passes=default\\<O2\\>,function\\(mem2reg\\) a.ll`
	expectMends(t, optConfig(), []mendCase{
		{"a.py", `subprocess.run("` + flags + `".split())`, `subprocess.run("` + plain + `".split())`},
		{"a.py", `subprocess.run("` + flags + `", shell=True)`, `subprocess.run("` + escaped + `", shell=True)`},
		{"a.py", `subprocess.run("` + flags + `", **how)`, withheld},
		{"a.py", `subprocess.run("opt -O2 -mem2reg {}".format("a.ll").split(), env=f(shell=True))`, withheld},
		{"a.py", `shlex.split("` + flags + `")`, withheld},
		{"a.py", `shlex.split("opt -mem2reg -dce a.ll")`, `shlex.split("opt -passes=mem2reg,dce a.ll")`},
		{"a.yml", "command: '" + flags + "'\n", withheld},
		{"a.yml", "runs-on: windows-latest\nsteps:\n- run: '" + flags + "'\n", withheld},
	})
	expect(t, Config{}, "a.py", `subprocess.run("mlir-opt -p builtin.module(cse) a.mlir".split())`, "pass")
	expect(t, Config{}, "a.py", `subprocess.run("mlir-opt '--cse' --nope a.mlir", **how)`, "skip unsupported")
	expect(t, Config{}, "a.py", `shlex.split("mlir-opt -p 'builtin.module(cse)' a.mlir")`, "pass")
}

func TestFlagThatAwaitsItsValue(t *testing.T) {
	for _, c := range [][2]string{
		{"a.py", `cmd = ["mlir-opt-22", "a.mlir", "--pass-pipeline"]`},
		{"a.py", `cmd = ["mlir-opt-22", "a.mlir", "--pass-pipeline="]`},
		{"a.py", `cmd = shlex.split("mlir-opt a.mlir -p")`},
		{"a.yml", "entrypoint: [mlir-opt]\nargs: [--pass-pipeline]\n"},
		{"a.sh", "cat pipelines | xargs -n 1 mlir-opt a.mlir --pass-pipeline"},
	} {
		expect(t, Config{}, c[0], c[1], "skip substitution")
	}
	expect(t, Config{}, "a.py", `cmd = ["my-opt", "a.mlir", "--pass-pipeline"]`, "skip other-tool")
	expect(t, optConfig(), "a.py", `cmd = ["opt", "a.ll", "-passes"]`, "skip substitution")

	r := record(Config{})
	r.Stream("a.sh", strings.NewReader("mlir-opt a.mlir --pass-pipeline"))
	if r.Summary.Failed != 1 {
		t.Errorf("a script's command is complete, but got %v", r.sketch)
	}
}

func TestTwoLevels(t *testing.T) {
	expectMends(t, optConfig(), []mendCase{{"a.sh", "opt -S -O1 -O2 a.ll", withheld}})
	expect(t, optConfig(), "a.sh", "opt -S -O1 -O2 a.ll", "bad-flag@-O2")
	expect(t, optConfig(), "a.sh", "opt -S -O2 -O2 a.ll", "pass")
}
