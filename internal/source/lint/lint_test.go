package lint

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/catalog/release"
	"github.com/pipeopt/pipeopt/internal/cli/builtin"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// recorder is a Checker that keeps its findings.
type recorder struct {
	*Checker
	diagnostics []diag.Diagnostic
	sketch      []string // "CODE@the marked text" and "skip REASON"
}

func record(config Config) *recorder {
	r := &recorder{}
	config.Grammar = syntax.GrammarOf(pipeline.Registry{})
	config.Shelf = builtin.Shelf()
	config.Selected = config.Release.Passes != nil
	if !config.Selected {
		config.Release = builtin.Release("mlir-22", mlir.V22())
	}
	config.Silenced = func(diag.Diagnostic) bool { return false }
	config.Skip = func(s Skip) { r.sketch = append(r.sketch, "skip "+string(s.Reason)) }
	config.Report = func(d diag.Diagnostic) {
		marked := []rune(d.Source)
		if d.End.Line == d.Start.Line && d.Source != "" && d.End.Column <= len(marked)+1 {
			marked = marked[d.Start.Column-1 : d.End.Column-1]
		}
		r.diagnostics, r.sketch = append(r.diagnostics, d), append(r.sketch, d.Code+"@"+string(marked))
	}
	r.Checker = New(config)
	return r
}

// expect checks a file, and compares a sketch of the findings with a "pass" for each pipeline that passes.
func expect(t *testing.T, config Config, name, text, want string) *recorder {
	t.Helper()
	r := record(config)
	r.Stream(name, strings.NewReader(text))
	for range r.Summary.Passed {
		r.sketch = append(r.sketch, "pass")
	}
	if got := strings.Join(r.sketch, ", "); got != want {
		t.Errorf("%.300s\ngot  %.300s\nwant %s", text, got, want)
	}
	return r
}

const reproducer = "\n{-# external_resources: { mlir_reproducer: { pipeline: \"builtin.module(%s)\" } } #-}"

var runCases = []struct{ line, want string }{
	// No pipeline.
	{"mlir-opt %s -split-input-file -o - | FileCheck %s --check-prefix=A | mlir-translate -mlir-to-llvmir", ""},
	{"%PYTHON %s -u | opt -S | foo-opt -verify-diagnostics", ""},
	{"lines don't need mlir", ""},

	// The tool's arguments.
	{"mlir-opt %s -cse -o -x -debug-only y --mlir-elide-elementsattrs-if-larger -1 | /bin/mlir-opt-22.exe --sccp", "pass, pass"},
	{"mlir-opt -p 'builtin.module(csx)' %s", "unknown-pass@csx"},
	{"mlir-opt %s --split-input-fil -cse", "unknown-pass@split-input-fil"},
	{"mlir-opt %s -canonicalize=top-down=0 test-convergence", "bad-flag@test-convergence"},
	{"mlir-opt -cse in.mlir", "pass"},
	{"mlir-opt %s -cse -pass-pipeline='builtin.module(cse)'", "bad-flag@pass-pipeline"},
	{"mlir-opt %s -pass-pipeline='any(cse)' -p='any(sccp)'", "dropped-pipeline@pass-pipeline, pass"},
	{"mlir-opt %s -pass-pipeline", "bad-flag@pass-pipeline"},
	{"mlir-opt %s -transform-preload-library=transform-library-paths=%p/a.mlir -o %{out}", "pass"},

	// Only what the tool takes.
	{"mlir-opt %s -p cse", "not-mlir@cse"},
	{"mlir-opt %s -p 'builtin.module(cse,)'", "not-mlir@,"},
	{"mlir-opt %s -p 'builtin.module(tf-jitrt-pipeline)'", "unknown-pass@tf-jitrt-pipeline"},
	{"mlir-opt %s -p 'func.func(cse)'", "outer-anchor@func.func, pass"},
	{"mlir-opt %s -p 'func.func(cse)' -no-implicit-module", "pass"},
	{"mlir-opt %s -p 'func.func(cse)' -verify-diagnostics", "pass"},
	{"mlir-opt %s -affine-loop-unroll", "unschedulable@affine-loop-unroll"},
	{"mlir-opt %s -affine-loop-unroll -no-implicit-module", "pass"},
	{"mlir-opt %s -p 'builtin.module(builtin.module(cse))'\nmodule {}", "repeated-anchor@builtin.module, pass"},
	{"mlir-opt %s -p 'builtin.module(builtin.module(cse))'\nmodule {\n  module {}\n}", "pass"},
	{"mlir-opt %s -p 'a", "bad-run-line@"},
	{"mlir-opt %s \\", "bad-run-line@"},

	// What cannot be judged.
	{"not mlir-opt %s -p 'a(('", "skip expected-failure"},
	{"mlir-opt %s -csx\n// XFAIL: *", "skip expected-failure"},
	{"mlir-opt %s -csx %{more}", "skip substitution"},
	{"mlir-opt %s -csx @more.rsp", "skip substitution"},
	{"mlir-opt %s -p \"$PASSES\"", "skip substitution"},
	{"mlir-opt %s -p 'builtin.module(%{x}%{y},)'", "skip substitution"},
	{"mlir-opt %s -p 'builtin.module(%{x}'", "unclosed-bracket@("},
	{"%{compile} | %mlir_opt -x | %tool -cse", "skip substitution, skip substitution, skip substitution"},
	{"mlir-opt %s --load-pass-plugin=%libs/a.so -mine", "skip plugin"},
	{"foo-opt %s -mine | %build/bar -pass-pipeline='a,b' | mlir-opt-18 -x", "skip other-tool, skip other-tool, skip other-tool"},
	{"mlir-opt-19 -x | mlir-opt-19 -finalizing-bufferize | opt-19 -passes=tlshoist | opt-22 -O1 -O2", "unknown-pass@x, bad-flag@-O2, pass, pass"},
	{"foo-opt %s -pass-pipeline='any()' | opt -passes='a<b;c>'", "skip other-tool, skip other-tool"},
	{"foo-opt %s -pass-pipeline='any(a b)'", "syntax@b"},
	{"opt -passes='function(a'", "unclosed-bracket@("},
	{"mlir-opt %s -test-lower-to-arm-sme", "skip unsupported"},
	{"%if x %{ mlir-opt -csx %}", "unknown-pass@csx"},
	{"foo-opt 'a", "skip unsupported"},

	// Silencing, and one report for one place.
	{"mlir-opt %s -canonicalize='max-iterations=010 top-down='\n// pipeopt:ignore octal", "empty-value@top-down=, pass"},
	{"mlir-opt %s -csx\n// pipeopt:ignore unknown-pass", "unknown-pass@csx"},
	{"true\n// DEFINE: %{a} = mlir-opt -csx\n// RUN: %{a}\n// RUN: %{a}", "unknown-pass@csx"},

	// Reproducers.
	{"true" + fmt.Sprintf(reproducer, `cse,inline{default-pipeline=\22csx\22}`), "pipeline-string@csx, pass"},
	{"mlir-opt %s -run-reproducer" + fmt.Sprintf(reproducer, "csx"), "unknown-pass@csx"},
	{"not mlir-opt %s -run-reproducer" + fmt.Sprintf(reproducer, "csx("), "skip expected-failure"},
	{"foo-opt %s -run-reproducer" + fmt.Sprintf(reproducer, "mine"), "skip other-tool"},
	{"true\n{-# mlir_reproducer: { pipeline: \"a(", "syntax@"},
}

func TestRunLines(t *testing.T) {
	for _, c := range runCases {
		expect(t, Config{}, "a.mlir", "// RUN: "+c.line, c.want)
	}
}

func TestPipelineFiles(t *testing.T) {
	expect(t, Config{}, "a.pipeline", "// why\r\npipeline<vectorize>,\r\ncse,\r\n", "pass")
	expect(t, Config{}, "a.pipeline", "", "empty@")
	expect(t, Config{}, "a.pipeline", strings.Repeat("\r\n", 1<<20+2)+"cse", "limit@")
	r := expect(t, Config{}, "a.pipeline", "\ufeffcse,\r\n\tcsx", "unknown-pass@csx")
	if got := r.diagnostics[0].Start; got != (diag.Position{Offset: 7, Line: 2, Column: 2}) {
		t.Errorf("the error is at %+v", got)
	}
	expect(t, Config{AllowUnknown: true}, "a.pipeline", "cse,mine", "skip unknown-pass")
	expect(t, Config{AllowUnknown: true}, "a.pipeline", "cse{x},mine", "unknown-option@x")
}

func catalogOf(name, program, entries string) release.Release {
	return builtin.Release(name, catalog.MustParse(`{"format": 1, "tool": "`+name+`", `+program+` "passes": [`+entries+`]}`))
}

func TestPrograms(t *testing.T) {
	const line = "// RUN: foo-opt-3 -mine -split-input-file | bar-opt -mine | %wrapper -mine"
	foo := catalogOf("foo", `"program": "foo-opt",`, `{"name": "mine"}`)
	expect(t, Config{Release: foo}, "a", line, "skip other-tool, skip substitution, pass")
	expect(t, Config{Release: foo, Programs: []string{"bin/bar-opt", "%wrapper"}}, "a", line, "pass, pass, pass")
	expect(t, Config{Release: catalogOf("any", "", `{"name": "mine"}`)}, "a", line, "skip substitution, pass, pass")
}

func TestUpgrade(t *testing.T) {
	old := catalogOf("old", "", `
		{"name": "unused", "options": [{"name": "n", "type": "int32", "default": "1"}]},
		{"name": "default", "options": [{"name": "n", "type": "int32", "default": "1"}]},
		{"name": "typed", "options": [{"name": "n", "type": "int32"}]},
		{"name": "words", "options": [{"name": "w", "type": "enum", "values": ["a", "b"]}]},
		{"name": "holder", "options": [{"name": "p", "type": "string", "holds_pipeline": true}]},
		{"name": "anchored"}, {"name": "lower-to-loops"}`)
	config := Config{From: &old, Release: catalogOf("new", "", `
		{"name": "unused", "options": [{"name": "n", "type": "int32", "default": "2"}]},
		{"name": "default", "options": [{"name": "n", "type": "int32", "default": "2"}]},
		{"name": "typed", "options": [{"name": "n", "type": "uint32", "list": true}]},
		{"name": "words", "options": [{"name": "w", "type": "enum", "values": ["a"]}]},
		{"name": "holder", "options": [{"name": "p", "type": "string", "holds_pipeline": true}]},
		{"name": "anchored", "anchor": "func.func"}, {"name": "lower-to-loop"}, {"name": "fresh", "options": []}`)}
	for _, c := range []struct{ flags, want, says string }{
		{"-default", "changed-default@default, pass", "is `1` in old but `2` in new; to keep the behaviour, write `n=1`"},
		{"-default=n=1 -typed=n=1 -words=w=a", "pass", ""},
		{"-fresh -default", "changed-default@default, pass", ""},
		{"-holder=p=default", "changed-default@default, pass", ""},
		{"-default\n// pipeopt:ignore changed-default", "pass", ""},
		{"-lower-to-loops -default", "unknown-pass@lower-to-loops, changed-default@default", "exists in old but not in new; its new name is likely `lower-to-loop`"},
		{"-typed='n=1 n=2'", "changed-meaning@typed, pass", "means `2` in old but `1,2` in new"},
		{"-typed=n=-1", "out-of-range@-1", "its type in old was int32"},
		{"-words=w=b", "bad-value@b", "old also took b"},
		{"-anchored", "changed-nesting@anchored, pass", "runs on `builtin.module` in old but on `func.func` in new"},
		{"-p 'builtin.module(func.func(anchored))'", "pass", ""},
		{"-p 'builtin.module(anchored)'", "wrong-anchor@anchored", "in old it ran on any operation"},
	} {
		r := expect(t, config, "a.mlir", "// RUN: a-opt "+c.flags, c.want)
		if said := (&diag.Error{Diagnostics: r.diagnostics}).Error(); !strings.Contains(strings.ReplaceAll(said, " [changed-default]", ""), c.says) {
			t.Errorf("%s: %s", c.flags, said)
		}
	}
}

// TestMemory checks that what a file has passed through is let go.
func TestMemory(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.mlir")
	chunk := "// RUN: mlir-opt -csx " + strings.Repeat(" ", 100_000) + "| foo-opt -x\n"
	if err := os.WriteFile(path, []byte(strings.Repeat(chunk, 100)), 0o600); err != nil {
		t.Fatal(err)
	}
	var live []uint64
	c := record(Config{}).Checker
	c.config.Report = func(d diag.Diagnostic) {
		if d.Start.Line == 1 || d.Start.Line == 100 {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			live = append(live, stats.HeapAlloc)
		}
	}
	c.Path(path)
	if len(live) != 2 || live[1] > live[0]+1<<20 {
		t.Errorf("bytes in use at the first and the last line of 10 MB: %v", live)
	}
}

// FuzzCheck checks that the counts add up, and that each finding points into the file.
func FuzzCheck(f *testing.F) {
	for _, c := range runCases {
		f.Add("// RUN: "+c.line, false)
	}
	f.Add("builtin.module(\n  affine-data-copy-generate, // a\n  inline{op-pipelines=a.b(cse)})", true)
	old := builtin.Release("mlir-19", mlir.V19())
	shared := record(Config{From: &old})
	f.Fuzz(func(t *testing.T, text string, isSpec bool) {
		text = " " + strings.NewReplacer("\r", "", "\x00", "").Replace(text) // no byte-order mark
		r := shared
		r.Summary, r.diagnostics, r.sketch = Summary{}, nil, nil
		r.Stream(map[bool]string{true: "a.pipeline", false: "a.mlir"}[isSpec], strings.NewReader(text))
		sum := r.Summary
		if sum.Pipelines != sum.Passed+sum.Failed+sum.Skipped || (sum.Failed > 0) != (sum.Errors > 0) || sum.Errors+sum.Warnings != len(r.diagnostics) {
			t.Errorf("%+v with %d diagnostics", sum, len(r.diagnostics))
		}
		for _, d := range r.diagnostics {
			if d.Start.Offset > d.End.Offset || d.End.Offset > len(text) || d.Start.Line != 1+strings.Count(text[:d.Start.Offset], "\n") {
				t.Errorf("%v lies at %+v to %+v", d, d.Start, d.End)
			}
			d.Excerpt()
		}
	})
}
