package catalog_test

import (
	_ "embed"
	"os"
	"testing"

	"github.com/pipeopt/pipeopt/pipeline/catalog"
)

// stored uses every field and type of format 1.
//
//go:embed testdata/format-1.json
var stored string

// Users keep catalogs and caches across releases. If this test fails, mend the
// code: the files testdata/format-1.* never change.
func TestFormat1KeepsItsKeys(t *testing.T) {
	const spec = `builtin.module(
		func.func(toy-fold, toy-tile, toy-tile{label="a b" order=columns peel=0 sizes=4,0x10 sizes=2}),
		toy-link, toy-link{cpu=m1 threads=4 libs=testdata/format-1.lib extra=testdata/format-1.lib},
		toy-repeat, toy-repeat{body=toy-link{libs=testdata/format-1.lib} each=func.func(toy-fold),any(toy-fold) last=any(toy-fold)},
		toy-widths, toy-widths{f32=0.1 f64=0.1 i8=-1 i16=-2 i32=-3 u8=1 u16=2 u64=3},
		any(toy-lower, toy-lower{odd=1 odd odd=a,b})
	)`
	loaded, err := catalog.Load("testdata/format-1.json")
	if err != nil {
		t.Fatal(err)
	}
	key, err := keyOf(loaded, spec)
	if err != nil {
		t.Fatal(err)
	}
	want, err := os.ReadFile("testdata/format-1.key")
	if err != nil {
		t.Fatal(err)
	}
	if key.Text() != string(want) || key.String() != "3ea88ff6086157c3" {
		t.Errorf("the key is %s, of the text\n%s", key, key.Text())
	}
}
