package keydiff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/keytext"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/passes"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
)

func keyText(t *testing.T, spec string) string {
	t.Helper()
	registry, err := passes.NewRegistry(mlir.V22())
	if err != nil {
		t.Fatal(err)
	}
	p, err := registry.Parse(spec, pipeline.AllowUnknown())
	if err != nil {
		t.Fatal(err)
	}
	key, err := p.Key()
	if err != nil {
		t.Fatal(err)
	}
	return key.Text()
}

func show(changes []Change) string {
	var lines []string
	for _, c := range changes {
		lines = append(lines, strings.TrimPrefix(c.Place+" | "+c.Text, " | "))
	}
	return strings.Join(lines, "\n")
}

func TestSpecs(t *testing.T) {
	for _, c := range []struct{ a, b, want string }{
		{"cse", " cse{}, // same", ""},
		{"cse", "cse,canonicalize{top-down=0}", "added canonicalize{top-down=false} at position 2, after cse"},
		{"cse,sccp", "sccp", "removed cse at position 1"},
		{"a,b,c", "a,x,c", "removed b at position 2, after a\nadded x at position 2, after a"},
		{"a,b,c", "b,c,a", "moved a from position 1 to 3, after c"},
		{"a{1},b{1},c", "c,a{2},b{1}", "moved c from position 3 to 1\na | 1 → 2"},
		{"x,a,b,c", "b,c,y,a", "removed x at position 1\nadded y at position 3, after c\nmoved a from position 2 to 4, after y"},
		{"x,y,a,b,c", "b,c,a", "removed x at position 1\nremoved y at position 2, after x\nmoved a, which is still at position 3, after c"},
		{"u<a>,u<a>,u<a>", "x,u<b>,u<a>,u<c>", "added x at position 1\nu #1 | a → b\nu #3 | a → c"},
		{"f.f(a),f.f(b),f.f(c)", "f.f(c),f.f(a),f.f(b)", "moved f.f #1 from position 3 to 1"},
		{"a.a(x,b.b(y))", "a.a(b.b(y,x))", "a.a > b.b | moved x here from a.a, to position 2"},
		{"x,a.a(y)", "a.a(y,x)", "a.a | moved x here from the top, to position 2"},
		{"f.f(a,b),f.f(c,d)", "f.f(c,d,e)", "removed f.f(a,b) at position 1\nf.f | added e at position 3, after d"},
		{"canonicalize,canonicalize", "canonicalize,canonicalize{max-iterations=10}", "canonicalize #2 | max-iterations: (not given, default 10) → 10"},
		{"affine-loop-tile{tile-sizes=1,2}", "affine-loop-tile{tile-sizes=2,1}", "affine-loop-tile | tile-sizes: [1,2] → [2,1]"},
		{"inline", "inline{op-pipelines=func.func(cse)}", "inline | op-pipelines: (not given) → {func.func(cse)}"},
		{"inline{op-pipelines=func.func(cse)}", "inline{op-pipelines=func.func(cse,sccp)}", "inline > op-pipelines > item > func.func | added sccp at position 2, after cse"},
		{"u<a=1;no-b;c>", "u<a=2;b;d;e>", "u | a: 1 → 2\nu | no-b → b\nu | c → d e"},
		{"u<a;b>", "u<b;a>", "u | spelling: <a;b> → <b;a>"},
		{"u<>", "u", "u | spelling: <> → (no brackets)"},
		{"function<x>(u)", "function(u)", "function | removed x"},
		{"sroa", "sroa<modify-cfg>", "removed sroa at position 1\nadded sroa<modify-cfg> at position 1"},
	} {
		if got := show(Compare(grammar, keyText(t, c.a), keyText(t, c.b))); got != c.want {
			t.Errorf("%s against %s:\n%s\nwant\n%s", c.a, c.b, got, c.want)
		}
	}
}

func TestFacts(t *testing.T) {
	one, two := strings.Repeat("1", 64), strings.Repeat("2", 64)
	for _, c := range []struct{ a, b, want string }{
		{`pass a version "1"`, `pass a version "2"`, `a | version: "1" → "2"`},
		{`pass a version "1"`, `pass a tool "1"`, `a | version "1" → tool "1"`},
		{"pass a tool \"19\"\npass b tool \"19\"", "pass a tool \"22\"\npass b tool \"22\"", `the catalog's tool: "19" → "22"`},
		{"pass a tool \"1\"\n  unset x", "pass a tool \"1\"\n  default y = 1", "a | removed x: (not given)\na | added y: (not given, default 1)"},
		{`part "a b" string "x"`, `part "a b" env unset`, `part "a b": string "x" → env unset`},
		{`file "f" ` + one, `file "f" ` + two, `file "f": 111111111111… → 222222222222…`},
		{`file "f" ` + one, `file "f" ` + one[1:] + "2", `file "f": ` + one + " → " + one[1:] + "2"},
		{"unset a\nunset b", "unset b\nunset a", "moved a"},
	} {
		if got := show(Compare(grammar, header+"\n"+c.a+"\n", header+"\n"+c.b+"\n")); got != c.want {
			t.Errorf("%s against %s:\n%s\nwant\n%s", c.a, c.b, got, c.want)
		}
	}
}

// The library gives up after 100 edits, which must not turn the rest into moves.
func TestManyEdits(t *testing.T) {
	var a, b []string
	for i := range 3000 {
		name := fmt.Sprint("p", i%500)
		if a = append(a, name); i%7 != 0 {
			b = append(b, name)
		}
	}
	changes := Compare(grammar, keyText(t, strings.Join(a, ",")), keyText(t, strings.Join(b, ",")))
	if len(changes) != len(a)-len(b) || slices.ContainsFunc(changes, func(c Change) bool { return c.Kind != Removed }) {
		t.Errorf("%d changes for %d removed passes", len(changes), len(a)-len(b))
	}
}

const header = "pipeopt-key 1"

// FuzzCompare checks that there is a change exactly when two texts differ. Each
// byte of an input picks a line and its depth, so that every input is a key text.
func FuzzCompare(f *testing.F) {
	lines := []string{
		"anchor a", `anchor a "<x>"`, `anchor a ""`, `pass a tool "1"`, `pass a tool "2"`, `pipeline a version "1"`, `unknown "a" ""`,
		`unknown "a" "<x;y>"`, `unknown "\x61" "<x y>"`, `unknown "a" "<"`, "option a = 1", "default a = 1", "option a", "unset a", "item", `part "a" env unset`,
	}
	text := func(t *testing.T, picks []byte) string {
		saved, depth := header, -1
		for _, pick := range picks[:min(len(picks), syntax.MaxDepth)] {
			depth = max(0, depth+1-int(pick>>4)%4)
			saved += "\n" + strings.Repeat("  ", depth) + lines[pick%16]
		}
		restored, err := keytext.Restore(saved, "")
		if err != nil {
			t.Fatal(err)
		}
		return restored
	}
	for i := range byte(16) {
		for j := range i {
			f.Add([]byte{0, i, 14}, []byte{0, j, 14})
		}
		f.Add([]byte{i, 3, 26}, []byte{i, 10, 19})
	}
	f.Fuzz(func(t *testing.T, x, y []byte) {
		a, b := text(t, x), text(t, y)
		if changes := Compare(grammar, a, b); (len(changes) == 0) != (a == b) {
			t.Errorf("%s\nagainst\n%s\ngives %q", a, b, show(changes))
		}
	})
}

var grammar = syntax.GrammarOf(pipeline.Registry{})
