package lint

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

// mender returns a function that mends a file, and tells how many errors are left.
func mender() func(name, content string) (string, int) {
	var after string
	r := record(Config{Mend: func(m Mended) (bool, error) {
		after = string(m.After)
		return true, nil
	}})
	return func(name, content string) (string, int) {
		after = content
		r.Summary = Summary{}
		r.Stream(name, strings.NewReader(content))
		return after, r.Summary.Errors
	}
}

// hosts are files with a place for a list of passes, and a way to break its line.
var hosts = []struct{ name, text, lineBreak string }{
	{"a.pipeline", "// é\nbuiltin.module(%s)\n", "\n  "},
	{"a.mlir", "// é 😀\n// RUN: mlir-opt %%s -p 'builtin.module(%s)'\nmodule {}", "\\\n// a remark\n// RUN:"},
	{"a.mlir", "// DEFINE: %%{p} = builtin.module(%s)\n// RUN: mlir-opt -p \"%%{p}\"\n// RUN: mlir-opt -p '%%{p}'\n", ""},
	{"a.mlir", "{-# mlir_reproducer: { pipeline: \"builtin.module(%s)\" } #-}\n", ""},
	{"a.sh", "P=\"builtin.module(%s)\" # é\nmlir-opt -p \"$P\"\n", "\\\n"},
	{"Makefile", "a:\n\t@$(MLIR_OPT) -p \"builtin.module(%s)\"\n", "\\\n\t"},
	{"a.cmake", "add_custom_command(COMMAND mlir-opt -p \"builtin.module(%s)\" VERBATIM)\n", "\\\n"},
	{"BUILD", "genrule(cmd = \"$(location :mlir-opt) -p 'builtin.module(%s)'\")\n", "\"\n  \""},
	{"a.yml", "é: 1\nrun: |\n  mlir-opt -p \"builtin.module(%s)\"\n", "\\\n  "},
	{"a.py", "P = ('builtin.module(%s)')\n", "'  # é\n  '"},
	{"a.cpp", "parsePassPipeline(\"builtin.module(%s)\", pm);\n", "\" /* é */\n  \""},
}

// mistakes are passes, and what they are once the certain mends are made.
var mistakes = [][2]string{
	{"cse", "cse"},
	{"symbol-privatize{exclude=a}", "symbol-privatize{exclude=a}"},
	{"canonicalize{max-iterations = 3}", "canonicalize{max-iterations=3}"},
	{"func.func(affine-loop-tile{tile-sizes=[4,4]})", "func.func(affine-loop-tile{tile-sizes=4,4})"},
	{"canonicalize{max-iterations=3,top-down=false}", "canonicalize{max-iterations=3 top-down=false}"},
}

var encodings = []encoding.Encoding{
	encoding.Nop, unicode.UTF8BOM,
	unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
}

// TestMendGeneratedFiles checks that only the mistakes change, and only once.
func TestMendGeneratedFiles(t *testing.T) {
	mend := mender()
	rapid.Check(t, func(t *rapid.T) {
		host := rapid.SampledFrom(hosts).Draw(t, "host")
		ending := rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "ending")
		codec := encodings[rapid.IntRange(0, len(encodings)-1).Draw(t, "encoding")]
		save := func(passes string) string {
			saved, err := codec.NewEncoder().String(strings.ReplaceAll(fmt.Sprintf(host.text, passes), "\n", ending))
			if err != nil {
				t.Fatal(err)
			}
			return saved
		}
		var wrong, right []string
		for _, pass := range rapid.SliceOfN(rapid.SampledFrom(mistakes), 1, 4).Draw(t, "passes") {
			wrong = append(wrong, pass[0])
			right = append(right, pass[1])
		}
		separator := "," + host.lineBreak
		want := save(strings.Join(right, separator))
		if got, errors := mend(host.name, save(strings.Join(wrong, separator))); got != want || errors > 0 {
			t.Fatalf("got  %q, with %d errors\nwant %q", got, errors, want)
		}

		// A line may also break in the middle of a mistake.
		passes := strings.Join(wrong, ",")
		if at := rapid.IntRange(0, len(passes)).Draw(t, "break"); host.name != "a.pipeline" {
			passes = passes[:at] + host.lineBreak + passes[at:]
		}
		once, errors := mend(host.name, save(passes))
		if twice, _ := mend(host.name, once); twice != once || errors > 0 {
			t.Fatalf("once  %q, with %d errors\ntwice %q", once, errors, twice)
		}
	})
}

func TestMend(t *testing.T) {
	mend := mender()
	for _, c := range []struct{ name, text, want string }{
		{"a.sh", "mlir-opt --canonicalize=max-iterations=3,top-down=false", `mlir-opt --canonicalize=max-iterations=3\ top-down=false`},
		{"a.sh", "mlir-opt --canonicalize='max-iterations=3,top-down=false' # \xff", "mlir-opt --canonicalize='max-iterations=3 top-down=false' # \xff"},
		{"a.py", "P = f'builtin.module(canonicalize{{top-down = 0}})'", "P = f'builtin.module(canonicalize{{top-down=0}})'"},

		{"a.py", "run(['mlir-opt', '--convert-memref-to-llvm'])", "run(['mlir-opt', '--finalize-memref-to-llvm'])"},

		// A guess, a space that would split a word, and text that serves another command too.
		{"a.sh", "mlir-opt --canonicalise", ""},
		{"a.cmake", `add_test(COMMAND mlir-opt --canonicalize="max-iterations=3,top-down=false")`, ""},
		{"a.sh", "P=--canonicalize=max-iterations=3,top-down=false\nmlir-opt $P", ""},
		{"a.mlir", "// DEFINE: %{p} = -p 'any(inline{max-iterations = 3})'\n// RUN: mlir-opt %{p}\n// RUN: not mlir-opt %{p}", ""},
		{"a.mlir", "// RUN: mlir-opt --no-implicit-module -p cse", ""},
	} {
		if c.want == "" {
			c.want = c.text
		}
		if got, _ := mend(c.name, c.text); got != c.want {
			t.Errorf("got  %q\nwant %q", got, c.want)
		}
	}

	broken, err := encodings[2].NewEncoder().String("canonicalize{top-down = 0} // ")
	if err != nil {
		t.Fatal(err)
	}
	broken += "\x00\xd8" // half a surrogate pair
	if got, _ := mend("a.pipeline", broken); got != broken {
		t.Errorf("text that cannot be encoded again became %q", got)
	}
}
