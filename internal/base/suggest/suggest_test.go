package suggest_test

import (
	"testing"

	"github.com/pipeopt/pipeopt/internal/base/suggest"
)

func TestNearestIsMoreGenerousThanSlip(t *testing.T) {
	names := []string{"canonicalize", "cse", "demote-f64", "loop-unroll"}
	for word, want := range map[string][2]string{
		"canonicalise": {"canonicalize", "canonicalize"},
		"Loop_Unroll":  {"loop-unroll", "loop-unroll"},
		"sce":          {"cse", "cse"},
		"canonical":    {"canonicalize", ""},
		"demote-f32":   {"demote-f64", ""},
		"inline":       {"", ""},
	} {
		if got := [2]string{suggest.Nearest(word, names), suggest.Slip(word, names)}; got != want {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
}
