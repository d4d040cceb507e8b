package console_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/cli/console"
)

func TestATableAlignsItsCellsAndEscapesThem(t *testing.T) {
	var out strings.Builder
	console.NewStream(&out).Table("> ", []console.Row{
		{Style: console.Red, Cells: []string{"é", "1"}},
		{Cells: []string{"long", "\x1b[2J"}},
	})
	if want := "> é     1\n> long  \\x1b[2J\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestAStreamKeepsItsError(t *testing.T) {
	reader, writer := io.Pipe()
	if err := reader.Close(); err != nil {
		t.Fatal(err)
	}
	s := console.NewStream(writer)
	s.Printf("lost")
	if !errors.Is(s.Err(), io.ErrClosedPipe) {
		t.Errorf("got %v", s.Err())
	}
}
