package extract

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

func scan(t testing.TB, file string) []Item {
	t.Helper()
	var items []Item
	if err := Scan(strings.NewReader(file), nil, func(item Item) { items = append(items, item) }); err != nil {
		t.Fatal(err)
	}
	return items
}

// sketch shows a command as its words between bars, with ? after a vague one
// and ! before one that may fail.
func sketch(items []Item) string {
	var lines []string
	for _, item := range items {
		var words []string
		for _, word := range append([]Word{item.Text}, item.Args...) {
			if words = append(words, word.String()); word.Vague {
				words[len(words)-1] += "?"
			}
		}
		text := map[Kind]string{
			Command: strings.Join(words, "|"), Reproducer: "pipeline " + item.Text.String(),
			Unreadable: "unreadable: " + item.Reason, Broken: "broken: " + item.Reason, Unclosed: "unclosed",
			Literal: "string " + words[0], BadDefinition: "bad definition", Retired: "retired", TooLarge: "too large",
		}[item.Kind]
		if item.MayFail {
			text = "!" + text
		}
		lines = append(lines, text)
	}
	return strings.Join(lines, "\n")
}

var scanCases = []struct{ name, file, want string }{
	{"pipe", "// RUN: a %s -x 2>&1 | b -y > %t && c", "a|%s|-x\nb|-y\nc"},
	{"any comment", "# RUN: a\n; RUN: b\nRUN: c", "a\nb\nc"},
	{"quotes", `// RUN: a -p='x{"y"}' "-q=\"\z\\" \ b '' ""`, `a|-p=x{"y"}|-q="\z\| b||`},
	{"continuation", "// RUN: a '-p=x,\\  \n// a remark\n// RUN:  y' \\\n// RUN: -z", "a|-p=x,  y|-z"},
	{"continuation inside a word", "// RUN: a -b\\\n// RUN:c", "a|-bc"},
	{"no continuation", "// RUN: a \\\n", "broken: no RUN: line follows this backslash"},
	{"bare parentheses", "// RUN: a -p=x(y(z)) | b", "a|-p=x(y(z))\nb"},
	{"subshell", "// RUN: (a; { b; }) | c", "a\nb\nc"},
	{"loop", "// RUN: for i in 1; do a; done", "unreadable: it is inside a compound shell command"},
	{"open quote", "// RUN: a 'b", "broken: this quote is never closed"},
	{"no shell", "// RUN: a | | b", "unreadable: it is not a valid shell command"},
	{"not", "// RUN: not a | b\n// RUN: not --crash env X=1 c -d\n// RUN: ! e\n// RUN: f || true", "!a\nb\n!c|-d\n!e\n!f\ntrue"},
	{"wrappers", "// RUN: X=1 env -u Y Z=2 timeout 5 a b", "a|b"},
	{"paths", "// RUN: a %s %S/b %/t %t2.c %{s:real} %lib_dir/d %%e 5%", "a|%s|%S/b|%/t|%t2.c|%{s:real}|%lib_dir/d|%e|5%"},
	{"vague", `// RUN: a %{x} -b=%flags "c$D" $(e) %shared`, "a|%{x}?|-b=%flags?|c$D?|$?|%shared?"},
	{"if", "// RUN: %if x %{ a", "unreadable: its `%if` is malformed, or has too many conditions"},
	{"define", "// DEFINE: %{o} = x=1\n// DEFINE: %{c} = a \\\n// DEFINE:   -p='%{o}'\n// RUN: %{c} %%{c}\n// REDEFINE: %{o} =\n// RUN: %{c}", "a|-p=x=1|%{c}\na|-p="},
	{"defined too late", "// DEFINE: %{a} = %{b} %{a}\n// DEFINE: %{b} = 1\n// RUN: x %{a}", "x|%{b}?|%{a}?"},
	{"end", "// RUN: a\n// END. not yet\n// RUN: b\n// END.\n// RUN: c", "a\nb"},
	{"reproducer", "{-#\n external_resources: {\n  mlir_reproducer: {\n   verify_each: true,\n   pipeline: \"a{b=\\22c\\\\\\\"}\"\n  }\n }\n#-}", `pipeline a{b="c\"}`},
	{"reproducer on one line", `{-# external_resources: { other: { pipeline: "x" }, mlir_reproducer: { "pipeline": "" } } #-}`, "pipeline "},
	{"reproducer in a comment", "// CHECK: {-#\n// CHECK: mlir_reproducer: {\n// CHECK: pipeline: \"a\"", ""},
	{"reproducer outside a section", `a {mlir_reproducer = { pipeline = "a" }} "{-#"`, ""},
	{"reproducer cut short", `{-# mlir_reproducer: { pipeline: "a(`, "unclosed"},
}

func TestScan(t *testing.T) {
	for _, c := range scanCases {
		t.Run(c.name, func(t *testing.T) {
			utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(c.file)
			if err != nil {
				t.Fatal(err)
			}
			crlf, cr := strings.ReplaceAll(c.file, "\n", "\r\n"), strings.ReplaceAll(c.file, "\n", "\r")
			for _, file := range []string{c.file, "\ufeff" + crlf, cr, utf16} {
				if got := sketch(scan(t, file)); got != c.want {
					t.Errorf("%q:\ngot  %s\nwant %s", file, got, c.want)
				}
			}
		})
	}
}

func TestPlace(t *testing.T) {
	for _, c := range []struct{ file, find, want string }{
		{"x\r\n// é RUN: a '-p=b,\\\r\n// RUN:   cse'", "cse", "3:11-3:14 cse"},
		{`// RUN: a "-p=\"b\" c"`, `"b"`, `1:15-1:20 \"b\"`},
		{"// DEFINE: %{p} = cse\n// RUN: a -p=b(%{p})", "cse", "1:19-1:22 cse"},
		{"// DEFINE: %{p} = cse\n// RUN: a -p=b(%{p})", "(cse", "2:15-2:16 ("},
		{`{-# mlir_reproducer: { pipeline: "\22a\22,cse"`, `",cse`, `1:39-1:46 \22,cse`},
	} {
		item := scan(t, c.file)[0]
		text := item.Text.Text
		if item.Kind == Command {
			text = origin.Join([]origin.Text{text, item.Args[0].Text})
		}
		at := strings.Index(text.String(), c.find)
		d := placed(text, at, at+len(c.find))
		got := fmt.Sprintf("%d:%d-%d:%d %s", d.Start.Line, d.Start.Column, d.End.Line, d.End.Column, c.file[d.Start.Offset:d.End.Offset])
		if got != c.want {
			t.Errorf("%q in %q: got %s, want %s", c.find, c.file, got, c.want)
		}
	}
}

func TestSurvey(t *testing.T) {
	facts, err := Survey(strings.NewReader("// RUN: a\n// XFAIL: *\n// pipeopt:ignore octal, deprecated"))
	if err != nil || !facts.Promising || !facts.Fails || !facts.Silenced["deprecated"] {
		t.Errorf("got %+v, %v", facts, err)
	}
	if facts, err = Survey(strings.NewReader("// XFAIL: windows\n")); err != nil || facts.Promising || facts.Fails {
		t.Errorf("got %+v, %v", facts, err)
	}
	if _, err = Survey(strings.NewReader("ML\x00")); !errors.Is(err, ErrBinary) {
		t.Errorf("binary: got %v", err)
	}
	if _, err = Survey(strings.NewReader("ML\xefR")); !errors.Is(err, ErrBytecode) {
		t.Errorf("bytecode: got %v", err)
	}
	if facts, err = Survey(strings.NewReader("// RUN: a\n\x00")); err != nil || !facts.Promising {
		t.Errorf("a test with a NUL byte: got %+v, %v", facts, err)
	}
	broken := io.MultiReader(strings.NewReader("// RUN: a"), iotest.ErrReader(io.ErrClosedPipe))
	if _, err = Survey(broken); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("failing reader: got %v", err)
	}
}

func TestLimits(t *testing.T) {
	doubling := "// DEFINE: %{a0} =\n"
	for i := range 50 {
		doubling += fmt.Sprintf("// DEFINE: %%{a%d} = %%{a%d}%%{a%d}\n", i+1, i, i)
	}
	long := strings.Repeat("x", maxLine+1)
	invalid := "unreadable: it is not a valid shell command"
	for name, c := range map[string]struct{ file, want string }{
		"long IR line":    {long + "\n", ""},
		"long RUN line":   {"// RUN: " + long + "\n", "too large\n"},
		"continuations":   {strings.Repeat("// RUN: "+long[:1000]+"\\\n", 3000) + "// RUN: x\n", "too large\n"},
		"long prefixes":   {strings.Repeat(long[:1<<20]+"RUN:\\\n", 3) + "// RUN: x\n", "too large\n"},
		"many commands":   {"// RUN: a" + strings.Repeat(";a", maxSeparators+1) + "\n", "too large\n"},
		"long reproducer": {`{-# mlir_reproducer: { pipeline: "` + long + "\"\n", "too large\n"},
		"doubling":        {doubling + "// RUN: %{a50}\n", "too large\n"},
		"nested blocks":   {"// RUN: " + strings.Repeat("{ ", 80_000) + "a" + strings.Repeat("; }", 80_000) + "\n", invalid + "\n"},
	} {
		if got := sketch(scan(t, c.file+"// RUN: next")); got != c.want+"next" {
			t.Errorf("%s: got %.200s", name, got)
		}
	}
}

func TestDefinitionsAreBounded(t *testing.T) {
	var fresh, same strings.Builder
	for i := range 50 {
		fmt.Fprintf(&fresh, "// DEFINE: %%{a%d} = %0100000d\n", i, 0)
		fmt.Fprintf(&same, "// REDEFINE: %%{a} = %0100000d\n", 0)
	}
	if got := sketch(scan(t, fresh.String()+"// RUN: a")); got != "too large" {
		t.Errorf("new names: got %.200s", got)
	}
	if got := sketch(scan(t, same.String()+"// RUN: a")); got != "a" {
		t.Errorf("one name: got %.200s", got)
	}
}

func TestNests(t *testing.T) {
	for file, want := range map[string]bool{
		"module {\n  func.func @f()\n}":              false,
		"#m = 1\nmodule @a {\n}\n// -----\nmodule{}": false,
		"func.func @f()\ngpu.module @g {}\nmodules":  false,
		"module {\n\tbuiltin.module {}\n}":           true,
		"func.func @f()\n\"builtin.module\"() ({})":  true,
	} {
		if facts, err := Survey(strings.NewReader(file)); err != nil || facts.Nests != want {
			t.Errorf("%q: got %v, %v", file, facts.Nests, err)
		}
	}
}

func placed(t origin.Text, start, end int) diag.Diagnostic {
	d := diag.Diagnostic{Start: diag.Position{Offset: start}, End: diag.Position{Offset: end}}
	t.Place(&d)
	return d
}

func TestReproducerInALogAsPeopleSaveIt(t *testing.T) {
	const want = "module {\n}\n{-#\n  a\n#-}\n"
	log := "1:00 building\n1:01 " + strings.ReplaceAll(want, "\n", "\n1:02 ") + "done\n"
	for _, saved := range []string{log, strings.ReplaceAll(log, "\n", "\r"), strings.ReplaceAll(log, "\n", "\r\n"), strings.Replace(log, "{-#", "\x1b[0m{-#", 1)} {
		if got := ReproducerIn(saved); got != want {
			t.Errorf("%q gives %q", saved, got)
		}
	}
}
