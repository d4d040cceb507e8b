package chain_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/tools/chain"
)

func TestInShell(t *testing.T) {
	for text, want := range map[string]string{
		"a-opt x --cse | b-opt -o y":       "[[a-opt x --cse] [b-opt]] ",
		"a-opt < x | cat":                  "[[a-opt] [cat]] x",
		"a-opt x -o t && b-opt t --cse":    "[[a-opt x] [b-opt --cse]] ",
		"a-opt x > t; b-opt --cse < t":     "[[a-opt x] [b-opt --cse]] ",
		"a-opt x | b-opt $UNKNOWN | c-opt": "[[a-opt x]] ",
		"a-opt x 2>&1 | b-opt":             "[[a-opt x]] ",
	} {
		pipes := chain.InShell(text)
		last := pipes[len(pipes)-1]
		if got := fmt.Sprint(last.Commands, " ", last.Input); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

// Each pipe has commands with programs, or says why it has none.
func FuzzInShell(f *testing.F) {
	f.Add("a-opt x -o t && not b-opt --input-file=t 2>&1 | opt -O2 > u; cat < u | $X")
	f.Fuzz(func(t *testing.T, text string) {
		for _, pipe := range chain.InShell(text) {
			if len(pipe.Commands) == 0 && pipe.Cut == "" || slices.ContainsFunc(pipe.Commands, func(words []string) bool { return len(words) == 0 }) {
				t.Errorf("%+v", pipe)
			}
		}
	})
}

func TestALongPipeIsCut(t *testing.T) {
	pipes := chain.InShell(strings.Repeat("a-opt t -o t; ", 100))
	if last := pipes[len(pipes)-1]; len(last.Commands) != 64 || last.Cut == "" {
		t.Errorf("%d commands, %q", len(last.Commands), last.Cut)
	}
}
