package textfile_test

import (
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/base/textfile"
)

func TestEveryWayOfSavingReadsAndComesBack(t *testing.T) {
	for saved, changed := range map[string]string{
		"a\n":                       "b\n",
		"\xef\xbb\xbfa\r\n":         "\xef\xbb\xbfb\r\n",
		"\xff\xfea\x00\r\x00\n\x00": "\xff\xfeb\x00\r\x00\n\x00",
	} {
		if got, err := textfile.Read(strings.NewReader(saved), "f", 100); got != "a\n" || err != nil {
			t.Errorf("%q reads as %q, %v", saved, got, err)
		}
		got, err := textfile.Rewrite([]byte(saved), func(text string) (string, error) { return strings.ReplaceAll(text, "a", "b"), nil })
		if string(got) != changed || err != nil {
			t.Errorf("%q is rewritten as %q, %v", saved, got, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, text := range []string{"a\x00b\x00", strings.Repeat("a", 101)} {
		if _, err := textfile.Read(strings.NewReader(text), "f", 100); err == nil {
			t.Errorf("%q is read", text)
		}
	}
}
