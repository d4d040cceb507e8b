package printable_test

import (
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/base/printable"
)

func TestTextStaysText(t *testing.T) {
	const hostile = "é\x1b[2J\n\xff"
	for got, want := range map[string]string{
		printable.Line(hostile):                        `é\x1b[2J\n\xff`,
		printable.Text(hostile):                        "é\\x1b[2J\n\\xff",
		printable.Quote("a" + strings.Repeat("é", 50)): "`a" + strings.Repeat("é", 39) + "...`",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
