package keytext

import (
	"strings"
	"testing"
)

func TestRestore(t *testing.T) {
	const text = `pipeopt-key 1
anchor builtin.module
  pass inline tool "22"
    default max-iterations = 4
    option op-pipelines
      item
        anchor func.func
          pipeline p version "1"
            option chip = "a b"
            unset sizes
  unknown "u" "{\"\xc3\xa9\" \\}"
part "PIPEOPT_NOT_SET" env unset
part "a b" string "c\x0a"
`
	for _, saved := range []string{text, strings.TrimSpace(text), strings.ReplaceAll(text, "\n", "\r"), "\n    " + strings.ReplaceAll(text, "\n", " \r\n\n    ")} {
		if got, err := Restore(saved, "k"); got != text || err != nil || !IsKeyText(saved) {
			t.Errorf("%q came back as %q, %v", saved, got, err)
		}
	}
	deep := header
	for i := range maxDepth + 2 {
		deep += "\n" + strings.Repeat("  ", i) + "item"
	}
	for saved, want := range map[string]string{
		"pipeopt-key 2\n":                             "k:1:1: error: this pipeopt reads `pipeopt-key 1`, not `pipeopt-key 2`",
		header + "\nanchor a\n\titem":                 "k:3:2: error: a key text is indented",
		header + "\nanchor a\n    item":               "k:3:5: error: a key text is indented",
		header + "\npass a tool \"Debia":              "k:2:1: error: this is no line",
		header + "\n" + header:                        "k:2:1: error: this is no line",
		header + "\nanchor\u00a0a":                    "k:2:7: error: a key text is printable ASCII, but this is U+00A0",
		header + strings.Repeat("\nitem", maxLines+1): "longer than the limit",
		deep: "deeper than the limit",
	} {
		if _, err := Restore(saved, "k"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %s", saved, err, want)
		}
	}
}
