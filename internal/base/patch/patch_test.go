package patch

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestUnified(t *testing.T) {
	const gap = "-\n-\n-\n-\n-\n-\n-\n-\n"
	before := "a\n-\nb\n" + gap + "c"
	for after, want := range map[string][]string{
		"A\n-\nB\n" + gap + "C":    {"@@ -1,6 +1,6 @@", "@@ -9,4 +9,4 @@"},
		"A\n-\nB\nB\n" + gap + "C": {"@@ -1,6 +1,7 @@", "@@ -9,4 +10,4 @@"},
	} {
		got := Unified("f", before, after)
		headers := regexp.MustCompile(`@@.*@@`).FindAllString(got, -1)
		if !slices.Equal(headers, want) || !strings.HasSuffix(got, "+C\n\\ No newline at end of file\n") {
			t.Errorf("got\n%s", got)
		}
	}
}
