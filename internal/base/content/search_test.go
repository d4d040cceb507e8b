package content

import (
	"bytes"
	"testing"
	"testing/iotest"
)

func FuzzSearch(f *testing.F) {
	f.Add([]byte("module asm .incbin x"), ".incbin")
	f.Add([]byte(".incbi n"), ".incbin")
	f.Fuzz(func(t *testing.T, text []byte, word string) {
		inPieces := iotest.OneByteReader(bytes.NewReader(text))
		found, err := HoldsAny(inPieces, word)
		if want := word != "" && bytes.Contains(text, []byte(word)); found != want || err != nil {
			t.Errorf("found %v (%v), want %v", found, err, want)
		}
	})
}
