package cached

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/pipeopt/pipeopt/internal/source/cmdline"
)

// The tests of whole runs are in internal/tests/run.

func read(words ...string) *cmdline.Invocation {
	return cmdline.Tool{Family: cmdline.MLIROpt}.Read("my-opt", words)
}

func TestPathsAreFoundInEverySyntax(t *testing.T) {
	for word, want := range map[string][]string{
		"--table=a b/c,d=e:f (1).json":                   {"a b/c,d=e:f (1).json"},
		"--tables=a.json,b.json":                         {"a.json", "b.json"},
		"--mine=level=2 table=a.json":                    {"a.json"},
		`-p=m(mine{l={"a b.bc",'c,d.bc'} x=1},cse)`:      {"a b.bc", "c,d.bc"},
		"-p=m(inline{pipeline=mine{table=a.json}})":      {"a.json"},
		"-p=f(memprof-use<profile-filename=a.prof;x>)":   {"a.prof"},
		"-p=m(mine{paths=/usr/a.bc:/usr/b.bc\ttable=é})": {"/usr/a.bc", "/usr/b.bc", "é"},
	} {
		got := possiblePaths(read(word))
		for _, path := range want {
			if !slices.Contains(got, path) {
				t.Errorf("%s: %q is not among %q", word, path, got)
			}
		}
	}
	if got := possiblePaths(read("-p=module(inline)", "-o", "out", "--marker=//")); len(got) > 0 {
		t.Errorf("%q are taken for paths", got)
	}
}

func TestRules(t *testing.T) {
	for _, word := range []string{"--view-op-graph", "--my-dot-general-to-dot", "--fold-view-ops", "--lowering=dot-product"} {
		if refusal := checkRules(read(word)); refusal != nil {
			t.Errorf("%s: %v", word, refusal)
		}
	}
}

func FuzzWords(f *testing.F) {
	f.Add("-p=m(a{b={c}<d", `" "`, "<output>")
	f.Add("a b", "", `\"`)
	f.Fuzz(func(t *testing.T, a, b, c string) {
		inv := read(a, b, c)
		_ = checkRules(inv)
		for _, path := range possiblePaths(inv) {
			if !strings.Contains(a+"\x00"+b+"\x00"+c, path) {
				t.Errorf("%q is in no word", path)
			}
		}
		text := func(words ...string) string { return strings.Join(quoteWords(words), " ") }
		if text(a, b) == text(c) || a != b && text(a) == text(b) || text(a) == anyOutput {
			t.Errorf("different words of %q share a text", inv.Words)
		}
	})
}

func FuzzSearch(f *testing.F) {
	f.Add([]byte("module asm .incbin x"), ".incbin")
	f.Add([]byte(".incbi n"), ".incbin")
	f.Fuzz(func(t *testing.T, text []byte, word string) {
		inPieces := iotest.OneByteReader(bytes.NewReader(text))
		found, err := holdsAny(inPieces, word)
		if want := word != "" && bytes.Contains(text, []byte(word)); found != want || err != nil {
			t.Errorf("found %v (%v), want %v", found, err, want)
		}
	})
}
