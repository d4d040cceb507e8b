package extract

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/tests/testenv"
)

// read returns the strings of a program, and its commands that name an opt tool.
func read(name, program string) []Item {
	var items []Item
	firstLine, _, _ := strings.Cut(program, "\n")
	LanguageOf(name, firstLine)(Whole(program), func(item Item) {
		if item.Kind != Command || strings.Contains(strings.ToLower(item.Text.String()), "opt") {
			items = append(items, item)
		}
	})
	return items
}

type programCase struct{ file, text, want string }

// runnable programs start only x-opt, with arguments that are all known.
var runnable = []programCase{
	{"a.sh", "x-opt -a\\\n -b=\"c \\\n  d\" 'e\\\"' f\\ g \"\\\\\"\\\nh # i\n", `x-opt|-a|-b=c   d|e\"|f g|\h`},
	{"a.sh", "T=x-opt\nP='-a  -b'\nP+=\" -c\"\nexport Q=\"$P\"\n$T $Q \"${P}\" x${P}y", "x-opt|-a|-b|-c|-a  -b -c|x-a|-b|-cy"},
	{"a.sh", "A=(-a '-b c')\nA+=(-d)\n${T:-x-opt} \"${A[@]}\" ${A[@]}", "x-opt|-a|-b c|-d|-a|-b|c|-d"},
	{"a.sh", "f() { x-opt -a || exit 1; }\nf\nif ! x-opt -b; then exit 1; fi\nR=$(x-opt -c)\nsh -c 'x-opt -d'\ncat >/dev/null <<E\nx-opt -e\nE\n", "x-opt|-a\nx-opt|-b\nx-opt|-c\nx-opt|-d"},
	{"Makefile", "T := x-opt\nP = -a \\\n    $(Q) # why\nQ ?= -b\nQ += -c\nall:\n\t@$(T) ${P} \\\n\t  -p=\"a( \\\n\t\tb)\" '$$x'\n", "x-opt|-a|-b|-c|-p=a( \tb)|$x"},
	{"Makefile", "define run\n@x-opt $(1) \\\n  -z\nendef\nA := -a\nB := $(A)\nA := -b\nall: ; x-opt $(B)\n\t$(call run,-c -d)\n", "x-opt|-a\nx-opt|-c|-d|-z"},
	{"a.cmake", "set(P -a \"-b c\") # why\nlist(APPEND P -d)\n#[[ execute_process(COMMAND x-opt -no) ]]\nexecute_process(COMMAND x-opt ${P} \"e\\\n f\" [=[g)]=] h;i\n  OUTPUT_QUIET)\n", "x-opt|-a|-b c|-d|e f|g)|h|i"},
	{"a.py", "import os, subprocess\nsubprocess.run(['x-opt', \"-a\"  # why\n  '\\x2db', r'-\\c', f'-{{d}}'])\nos.system('x-opt \"-e f\"')\n", "x-opt|-a-b|-\\c|-{d}\nx-opt|-e f"},
}

var programCases = slices.Concat(runnable, []programCase{
	{"a.sh", "if a; then P=-a; else P=-b; fi\nx-opt $P \"$@\" $1\nfor Q in a; do x-opt $Q; done", "x-opt|$P?|$ARGS?|$1?\nx-opt|$Q?"},
	{"a.sh", "x-opt -a || true\nif x-opt -b; then :; fi\nT=$(which x-opt)\nsudo $T -c\nM_OPT=$(find)\n$M_OPT -d", "!x-opt|-a\n!x-opt|-b\nx-opt|-c\n$M_OPT?|-d"},
	{"a.sh", "x-opt 'a", "unreadable: it is not a valid shell command"},
	{"run", "#!/usr/bin/env bash\necho x-opt -a\n$D/x-opt -b", "$D/x-opt?|-b"},
	{"a.mk", "ifdef X\nP = -a\nelse\nP = -b\nendif\nR = $(R)\nQ = -q\nb: Q = -r\n%.ll: %.mlir\n\t-x-opt $(P) '$(Q)' $< $(R) $(if a,b)\n", "!x-opt|$P?|$Q?|$?|$R?|$if?"},
	{"CMakeLists.txt", "find_program(T NAMES x-opt)\nadd_custom_command(OUTPUT a COMMAND ${T} ${D}/a -p=\"a b\" | $<TARGET_FILE:y-opt> -c > b DEPENDS z-opt -d)", "x-opt|$D/a?|-p=a\\ b\ny-opt|-c"},
	{"a.cmake", "set(P -a)\nstring(APPEND P b)\nadd_custom_target(t COMMAND x-opt ${P} -p='a')\nexecute_process(COMMAND x-opt -b RESULT_VARIABLE r)", "x-opt|$P?|$ARGS?\n!x-opt|-b"},
	{"a.cmake", "add_custom_target(t ALL x-opt -a DEPENDS b)", "x-opt|-a"},
	{"a.mk", "a:\n\t$(Q)x-opt -a | xargs -n 1 x-opt -b\n", "x-opt|-a\nx-opt|-b"},
	{"BUILD", "genrule(cmd = \"$(location //t:x-opt) $< \" \"-a > $@\", tools = [\"x-opt\", \"b\"])", "x-opt|$?|-a"},
	{"ci.yml", "env:\n  P: -a\njobs:\n  j:\n    steps:\n    - name: x-opt -no\n      run: |\n        x-opt $P \\\n          ${{ env.P }} '${{ matrix.p }}'\n    - run: >\n        x-opt -b\n        -c\n    - {run: x-opt -d, shell: pwsh}\n", "x-opt|-a|-a|$p?\nx-opt|-b|-c"},
	{"a.yaml", "t:\n  script:\n  - P=-a\n  - \"x-opt $P \\\"b\\x41\\\"\"\n  - &s 'x-opt ''c'''\n---\n- exec: x-opt\n  args: -d\n- command: [x-opt, -e f]\n", "x-opt|-a|bA\nx-opt|c\nx-opt|-d\nx-opt|-e f"},
	{"a.yaml", "p: builtin.module(cse,\n  sccp)\nq: see builtin.module(cse)\n", "string builtin.module(cse, sccp)"},
	{"a.yaml", "a: [", "unreadable: the file is not valid YAML"},
	{"a.py", "\"\"\"builtin.module(doc)\"\"\"\n# 'builtin.module(no)'\nP = ('builtin.module('\n  \"cse)\")\npm = PassManager('builtin.module')\npm.add('sccp')\nseen.add('x')", "string builtin.module(cse)\nstring sccp"},
	{"a.py", "a = f'builtin.module({p})'\nb = 'builtin.module(' + p + ')'\nc = 'builtin.module(%s)'\nd = 'builtin.module(...)'\ne = 'func.func(x) is wrong'\nf = 'any(x)'", "string builtin.module($p)?\nstring builtin.module(?\nstring builtin.module(%s)?"},
	{"a.py", "with pytest.raises(E):\n  PassManager.parse('a')\nPassManager.parse('b')\nP = ','.join(['func.func(c)', 'd'])", "!string a\nstring b\nstring func.func(c)\nstring d"},
	{"a.py", "run([mlir_opt, path, '-a', f'-b={n}'] + more)\nrun([tool, '--pass-pipeline=builtin.module(c)'])", "$mlir_opt?|$path?|-a|-b=$n?|$ARGS?\nstring builtin.module(c)"},
	{"a.cpp", "// \"builtin.module(no)\"\nchar q = '\"'; int n = 1'000;\nparsePassPipeline(\"a,\" /* why */\n \"b\", pm);\nauto p = R\"x(builtin.module(c{d=\"e\"}))x\";\npb.parsePassPipeline(m, \"default<O2>\");", "string a,b\nstring builtin.module(c{d=\"e\"})"},
	{"a.h", "#define A \"builtin.module(a)\"\nint b;\n#define C \"builtin.module(c)\" A\n", "string builtin.module(a)\nstring builtin.module(c)?"},
	{"a.cc", "os << \"builtin.module(a)\";\nf(\"builtin.module(\" P \")\");\nEXPECT_TRUE(failed(parsePassPipeline(\"b\", pm)));", "string builtin.module(a)?\nstring builtin.module(?\n!string b"},
})

func TestLanguages(t *testing.T) {
	for _, c := range programCases {
		for _, ending := range []string{"\n", "\r\n", "\r"} {
			if c.file == "run" && ending == "\r" {
				continue // the survey finds the first line
			}
			if got := sketch(read(c.file, strings.ReplaceAll(c.text, "\n", ending))); got != c.want {
				t.Errorf("%s with %q:\n%s\ngot  %q\nwant %q", c.file, ending, c.text, got, c.want)
			}
		}
	}
}

// TestLanguagesAgreeWithTheirTools has the real interpreters run a tool that prints its arguments.
func TestLanguagesAgreeWithTheirTools(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts real tools")
	}
	interpreters := map[string][]string{
		"a.sh": {"bash"}, "Makefile": {"make", "-s", "-f"}, "a.cmake": {"cmake", "-P"}, "a.py": {"python3"},
	}
	for _, c := range runnable {
		dir := t.TempDir()
		write := func(name, text string) {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		write("x-opt", "#!/bin/sh\nIFS='|'\nprintf '%s\\n' \"x-opt|$*\" >>shown\n")
		write(c.file, c.text)
		command := append(slices.Clone(interpreters[c.file]), c.file)
		cmd := exec.Command(testenv.Tool(t, command[0]), command[1:]...)
		cmd.Dir = dir
		cmd.Env = append(os.Environ(), "PATH="+dir+string(os.PathListSeparator)+os.Getenv("PATH"))
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v: %s", c.text, err, out)
		}
		if shown, err := os.ReadFile(filepath.Join(dir, "shown")); string(shown) != c.want+"\n" {
			t.Errorf("%s\nran %q, %v\nnot %q", c.text, shown, err, c.want)
		}
	}
}

func TestVariablesAreBounded(t *testing.T) {
	for name, program := range map[string]string{
		"a.sh":     "A=-a\n" + strings.Repeat("A=\"$A$A\"\n", 100) + "x-opt $A",
		"a.cmake":  "set(A -a)\n" + strings.Repeat("set(A ${A} ${A})\n", 100) + "add_test(COMMAND x-opt ${A})",
		"Makefile": "A := -a\n" + strings.Repeat("A := $(A)$(A)\n", 100) + "a:\n\tx-opt $(A)",
	} {
		if got := sketch(read(name, program)); got != "x-opt|$A?" {
			t.Errorf("%s: got %.100q", name, got)
		}
	}
}

func FuzzLanguages(f *testing.F) {
	names := []string{"a.sh", "Makefile", "a.cmake", "a.py", "BUILD", "a.cpp", "a.yaml"}
	for _, c := range programCases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, program string) {
		for _, name := range names {
			checkPlaces(t, name, program)
		}
	})
}

// checkPlaces checks that every byte found has a place in the file, and that a
// byte which is there as it stands is traced to itself.
func checkPlaces(t *testing.T, name, program string) {
	LanguageOf(name, "")(Whole(program), func(item Item) {
		for _, word := range append(item.Args, item.Text) {
			for i := range min(word.Len(), 200) {
				d := placed(word.Text, i, i+1)
				if d.Start.Line == 0 || d.Start.Offset > d.End.Offset || d.End.Offset > len(program) {
					t.Fatalf("%s: byte %d of %q lies at %v to %v", name, i, word, d.Start, d.End)
				}
			}
			for _, span := range word.Spans() {
				spelt := span.In(program)
				if !strings.ContainsAny(spelt, "\\${}'\r") && !strings.Contains(word.String(), spelt) {
					t.Fatalf("%s: %q is traced to %q", name, word, spelt)
				}
			}
		}
	})
}

// TestDamagedPrograms cuts each program short, and drops each of its bytes.
func TestDamagedPrograms(t *testing.T) {
	for _, c := range programCases {
		for at := range len(c.text) {
			if c.file != "run" {
				checkPlaces(t, c.file, c.text[:at])
				checkPlaces(t, c.file, c.text[:at]+c.text[at+1:])
			}
		}
	}
}
