package paste_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/source/paste"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

var reader = paste.Reader{
	Tool: func(program string) (cmdline.Tool, error) {
		tool := cmdline.Tool{Family: cmdline.FamilyOf(program), IsPass: func(name string) bool { return name == "cse" || name == "tile" }}
		if tool.Family == cmdline.Other {
			tool.Family = cmdline.MLIROpt
		}
		if cmdline.Stem(program) != "mlir-opt" {
			tool.MayHave = cmdline.Any
		}
		return tool, nil
	},
	IsSpec: func(text string) bool {
		_, err := pipeline.FormatOneLine(text)
		return err == nil
	},
}

// outcome is the pipeline, or the code of the error.
func outcome(found paste.Pipeline, err error) string {
	var invalid *diag.Error
	switch {
	case errors.As(err, &invalid):
		return "error " + invalid.Diagnostics[0].Code
	case err != nil:
		return "error " + err.Error()
	case found.Form == paste.Spec:
		return "spec"
	case found.Flags != nil:
		return strings.Join(found.Flags, "|")
	}
	return found.Text
}

const resource = "{-#\n  external_resources: {\n    mlir_reproducer: {\n      pipeline: \"m(a{s=\\22x\\22}, b)\",\n    }\n  }\n#-}\n"

func prefixed(prefix, text string) string {
	return prefix + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+prefix) + "\n"
}

var cases = []struct{ text, want string }{
	{"m(cse)", "spec"},
	{"cse --tile", "spec"},
	{"// mlir-opt a --cse\nm(cse", "spec"},
	{"// Pass Manager with 1 passes:\n// m(a)\nm(b", "spec"},
	{"a{s=\"my-opt --cse x\"}", "spec"},
	{"--cse \\\n  --tile='a=1 b=2'\n-cse", "--cse|--tile=a=1 b=2|-cse"},

	{"mlir-opt a.mlir --cse -o b", "--cse"},
	{"~/x-opt % time ./bin/x-opt --cse <a >b 2>&1 # it's fast", "--cse"},
	{"PS C:\\> C:\\llvm\\mlir-opt.exe a `\n  --cse", "--cse"},
	{"\"/my tools/mlir-opt\" a --tile=\"a=1 b=2\"", "--tile=a=1 b=2"},
	{"I ran `mlir-opt a --cse`, and it didn't work.", "--cse"},
	{"It crashes:\n```console\n$ mlir-opt a \\  \n    --cse \\\n> out.mlir\n```\n", "--cse"},
	{"$ mlir-opt a \\\n> --cse", "--cse"},
	{"$ mlir-opt a --cse \\\n> out.mlir", "--cse"},
	{"> $ mlir-opt a \\\n>   --cse", "--cse"},
	{"\x1b[36;1mmlir-opt a --cse\x1b[0m", "--cse"},
	{"[3/9] cd /a-opt && cat a | mlir-opt --cse |\n mlir-translate --mlir-to-llvmir | llc -O2", "--cse"},
	{"// RUN: mlir-opt %s -p 'm(a,\\\n// RUN:   b)' | FileCheck %s", "m(a,  b)"},
	{"// configuration: -pass-pipeline='m(a)' -verify-each", "m(a)"},
	{"Command 'mlir-opt a --cse' returned 1.", "--cse"},
	{"mlir-opt a --pass-pipeline=m(f(a{x=1 y=2}),b) -o c", "m(f(a{x=1 y=2}),b)"},
	{"mlir-opt a -p m(a{s=\"x\"},\\\nb) -o c", `m(a{s="x"},b)`},
	{"$ $TOOL a.mlir --cse", "--cse"},
	{"compile a.toy \\\n  --pass-pipeline 'm(a)' --target x", "m(a)"},
	{"opt -S -passes='default<O2>' a.ll", "default<O2>"},
	{"Stack dump:\n0.\tProgram arguments: x-opt it's.mlir \"--tile=a=\\\"1 2\\\"\\t\" --cse\n #0 0x1", "--tile=a=\"1 2\"\t|--cse"},
	{"$ mlir-opt a -p 'm(a)'\n0.\tProgram arguments: mlir-opt a -p m(a)\nTry: 'mlir-opt --help'", "m(a)"},
	{"# mlir-opt --tile crashes on loops\n0. Program arguments: ./mlir-opt a -cse", "-cse"},
	{"mlir-opt a --cse\nmlir-opt a --tile", "error ambiguous"},
	{"mlir-opt a --pass-pipeline=\"m($P)\"", "error bad-flag"},
	{"// RUN: mlir-opt %s %{flags} --cse", "error bad-flag"},
	{"mlir-opt a --tile='a", "error syntax"},

	{"$ mlir-opt --cse\nPass Manager with 1 passes:\nm(a{s=)})\n\nmodule {}\nPass Manager with 1 passes:\nm(a{s=)})", "m(a{s=)})"},
	{prefixed("E   ", "Pass Manager with 2 passes:\nm(\n  a,\n  b\n)\nmore"), "m(\n  a,\n  b\n)"},
	{"Pass Manager with 1 passes: m( a ) module {", "m( a )"},
	{"Pass Manager with 1 passes:\nm(a)\nPass Manager with 1 passes:\nm(b)", "error ambiguous"},

	{"Pass Manager with 1 passes:\nm(c)\n\"odd\x00\n" + resource, `m(a{s="x"}, b)`},
	{prefixed("# | ", resource), `m(a{s="x"}, b)`},
	{prefixed("12:00:01 [build] ", resource) + resource, `m(a{s="x"}, b)`},
	{`mlir_reproducer: { pipeline: "m(a)" }`, "m(a)"},
	{"mlir_reproducer: {\n pipeline: \"m(a,\nb)\"", "error unclosed-bracket"},
	{"mlir_reproducer: {\n", "error empty"},
}

func TestForms(t *testing.T) {
	for _, c := range cases {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			in := iotest.OneByteReader(strings.NewReader(strings.ReplaceAll(c.text, "\n", lineEnd)))
			if got := outcome(reader.Read(in, "text", 1<<20)); got != c.want {
				t.Errorf("%q\n got %q\nwant %q", c.text, got, c.want)
			}
		}
	}
}

func TestLargeInput(t *testing.T) {
	constant := "  %0 = dense<\"" + strings.Repeat("ab", 3<<20) + "\">\r\n"
	read := func(text string, limit int64) (paste.Pipeline, error) {
		return reader.Read(io.Reader(strings.NewReader(text)), "text", limit)
	}
	found, err := read(constant+resource, 8<<20)
	at := found.Place(diag.Diagnostic{File: "text", Start: diag.Position{Line: 1}}).Start
	if got := outcome(found, err); got != `m(a{s="x"}, b)` || at.Line != 5 || at.Column != 18 {
		t.Errorf("got %q at %+v", got, at)
	}
	for _, text := range []string{constant, resource + constant + constant, "mlir-opt --cse " + constant, strings.Repeat("opt -S\n", 5001)} {
		if got := outcome(read(text, 8<<20)); got != "error limit" {
			t.Errorf("%.20q: got %q", text, got)
		}
	}
}

// Whatever is found can be parsed, and each diagnostic then lies in the text.
func FuzzRead(f *testing.F) {
	for _, c := range cases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "@") {
			t.Skip("it could name any file")
		}
		found, err := reader.Text(text, "text")
		if err == nil && found.Flags != nil {
			_, err = new(pipeline.Registry).ParseFlags(found.Flags, pipeline.Filename(found.Name))
			err = found.PlaceError(err)
		} else if err == nil {
			_, err = new(pipeline.Registry).Parse(found.Text, pipeline.Filename(found.Name))
			err = found.PlaceError(err)
		}
		var invalid *diag.Error
		if !errors.As(err, &invalid) {
			return
		}
		for _, d := range invalid.Diagnostics {
			if d.File == "text" && d.Start.Offset > len(text) {
				t.Errorf("%v lies outside the text", d)
			}
		}
	})
}
