package catalog_test

import (
	_ "embed"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
)

// stored uses every field and type of format 1.
//
//go:embed testdata/format-1.json
var stored string

// stored2 uses every field and type that format 2 adds for MLIR and for Go.
//
//go:embed testdata/format-2.json
var stored2 string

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

// The files testdata/format-2.* never change either.
func TestFormat2KeepsItsKeys(t *testing.T) {
	const spec = `builtin.module(
		toy-keep{label="" names="a, b"}, go-lower,
		func.func(
			go-tile{lanes=4},
			tile{lanes=0x8 width=2 cpu=M1 budget=1500ms verbose address=::1 table=testdata/format-1.lib
				defines=b=2,a=3 after={toy-keep} levels={depth=3 order=1,0},{}}
		)
	)`
	loaded := catalog.MustParse(stored2)
	key, err := keyOf(loaded, spec)
	if err != nil {
		t.Fatal(err)
	}
	want, err := os.ReadFile("testdata/format-2.key")
	if err != nil {
		t.Fatal(err)
	}
	if key.Text() != string(want) {
		t.Errorf("the key text is\n%s", key.Text())
	}
	if written := catalogfile.Of(loaded).Contents().Encode(true); written != stored2 {
		t.Errorf("it is written as\n%s", written)
	}
	for _, options := range []string{"", "lanes=5", "lanes=4 size=65", "lanes=4 budget=2m", "lanes=4 cpu=NATIVE", "lanes=4 levels={depth=x}"} {
		if _, err := keyOf(loaded, "go-tile{"+options+"}"); err == nil {
			t.Errorf("go-tile{%s} has a key", options)
		}
	}
}

// Format 1 does not state its rules, so they follow from the version where that is a release's.
func TestRulesOfFormat1(t *testing.T) {
	const refused = "[value-rules]"
	for version, want := range map[string]string{
		"Debian LLVM version 22.1.8":         `["g","f"]`,
		"my-opt 1.2; LLVM version 21.0.0git": `["g","f"]`,
		"Debian LLVM version 19.1.7":         `["g"," f"]`,
		"LLVM version 17.0.6":                `["\"g, f\""]`,
		"LLVM version 20.0.0git":             refused,
		"LLVM version 19.0.0":                refused,
		"toy 1.0":                            refused,
	} {
		c := catalog.MustParse(fmt.Sprintf(`{"format": 1, "tool": %q, "passes": [
			{"name": "p", "options": [{"name": "l", "type": "string", "list": true}]}]}`, version))
		key, err := keyOf(c, `p{l="g, f"}`)
		if got := fmt.Sprint(key.Text(), err); !strings.Contains(got, want) {
			t.Errorf("%s gives %s, want %s", version, got, want)
		}
		key, err = keyOf(c, "p{l=g,f}")
		if want := fmt.Sprintf("pipeopt-key 1\npass p tool %q\n  option l = [\"g\",\"f\"]\n", version); key.Text() != want {
			t.Errorf("%s gives %s%v, want the key that it always had", version, key.Text(), err)
		}
	}
}

// An option of unknown type is keyed as text, which the tool takes apart by its rules.
func TestRulesThatTheVersionDoesNotImplyEnterTheKey(t *testing.T) {
	for _, version := range []string{"LLVM version 20.0.0git", "LLVM version 19.1.7"} {
		keys := map[string]bool{}
		for _, rules := range []string{"mlir-16", "mlir-19", "mlir-20"} {
			key, err := keyOf(catalog.MustParse(fmt.Sprintf(`{"format": 2, "tool": %q, "rules": %q, "passes": [
				{"name": "p", "options": [{"name": "l", "type": "unknown"}]}]}`, version, rules)), `p{l=a,"b"}`)
			if err != nil {
				t.Fatal(err)
			}
			keys[key.Text()] = true
		}
		if len(keys) != 3 {
			t.Errorf("%s has the keys %v", version, keys)
		}
	}
}

func TestFormat3StaysClosed(t *testing.T) {
	loaded, err := catalog.Load("testdata/format-3.json")
	if err != nil {
		t.Fatal(err)
	}
	for spec, valid := range map[string]bool{
		"toy.kernel(toy-fuse{depth=2})": true, "toy-by-macro": true, "my-vendor-pass": true, "toy-fuse{deph=2}": false, "toy-other": false,
	} {
		if _, err := keyOf(loaded, spec); (err == nil) != valid {
			t.Errorf("%s gives %v", spec, err)
		}
	}
}
