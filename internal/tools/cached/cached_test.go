package cached

import (
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/source/cmdline"
)

// The tests of whole runs are in internal/tests/run.

func read(words ...string) *cmdline.Invocation {
	return cmdline.Tool{Family: cmdline.MLIROpt}.Read("my-opt", words)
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
		for _, path := range inv.PossiblePaths() {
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
