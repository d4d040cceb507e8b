package origin

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// literals joins what stands in double quotes, in which a backslash escapes the
// next byte and a dollar stands for "outside".
func literals(file string) Text {
	t := Of(file).Inside(Escaping(`"\$`, "\r\n"))
	var b Builder
	quoted := false
	for at := 0; at < len(file); at++ {
		switch c := file[at]; {
		case c == '"':
			quoted = !quoted
		case !quoted:
		case c == '\\':
			b.Decode(file[at+1:at+2], t.Slice(at, at+2))
			at++
		case c == '$':
			b.Supply("outside", t.Slice(at, at+1))
		default:
			b.AddRange(t, at, at+1)
		}
	}
	return b.Text()
}

func spanOf(t Text, part string) report.Span {
	at := strings.Index(t.String(), part)
	return report.Span{Start: at, End: at + len(part)}
}

func apply(s string, e diag.Edit) string { return s[:e.Start.Offset] + e.Text + s[e.End.Offset:] }

func TestPlace(t *testing.T) {
	for _, c := range []struct{ file, part, want string }{
		{"x\r\né \"a\\\"b\"", `"b`, `2:5-2:8 é "a\"b"`},
		{"\"a\"\r\"b\"\n", "ab", `1:2-2:3 "a"`},
		{`"a$b"`, "side", `1:3-1:4 "a$b"`},
	} {
		text := literals(c.file)
		e := report.Replace(spanOf(text, c.part), "")
		d := diag.Diagnostic{Start: e.Start, End: e.End}
		text.Place(&d)
		got := fmt.Sprintf("%d:%d-%d:%d %s", d.Start.Line, d.Start.Column, d.End.Line, d.End.Column, d.Source)
		if got != c.want {
			t.Errorf("%q in %q: got %s, want %s", c.part, c.file, got, c.want)
		}
	}
}

func TestParts(t *testing.T) {
	var spans []report.Span
	for part := range Excerpt("a, b ,", 3, 100).Split(",") {
		spans = append(spans, part.Trim(Blanks).Span())
	}
	want := []report.Span{{Start: 100, End: 101}, {Start: 103, End: 104}, {Start: 106, End: 106}}
	if !slices.Equal(spans, want) {
		t.Errorf("got %v, want %v", spans, want)
	}
	if got := Join([]Text{{}, {}}).Position(1); got != (diag.Position{}) {
		t.Errorf("text with no file stands at %v", got)
	}
}

func TestEdit(t *testing.T) {
	for _, c := range []struct{ file, old, new, want string }{
		{`"a,csx"`, "csx", "cse", `"a,cse"`},
		{`"a=b"`, "b", `"b c"`, `"a=\"b c\""`},
		{"\"cs\" // why\r\n\"x,a\"", "csx", "cse", "\"cs\" // why\r\n\"e,a\""},
		{"\"p{a \"\n\"b}\"", "p{a b}", "f(p{a b})", "\"f(p{a \"\n\"b})\""},
		{"\"old-\"\n\"name\"", "old-name", "x", "\"x\"\n\"\""},
		{`"a$"`, "side", "x", ""},
		{`"a"`, "a", "b\n", ""},
	} {
		text := literals(c.file)
		got := ""
		if e := text.Edit(report.Replace(spanOf(text, c.old), c.new)); !e.IsZero() {
			got = apply(c.file, e)
		}
		if got != c.want {
			t.Errorf("%q to %q in %q: got %q, want %q", c.old, c.new, c.file, got, c.want)
		}
	}
}

func TestEditHasItsEffect(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		file := rapid.StringMatching(`("([ab(]|\\["\\])+"[ \n]?){1,4}`).Draw(t, "file")
		text := literals(file)
		start := rapid.IntRange(0, text.Len()).Draw(t, "start")
		end := rapid.IntRange(start, text.Len()).Draw(t, "end")
		inner := report.Replace(report.Span{Start: start, End: end}, rapid.StringMatching(`[ab"$]{0,5}`).Draw(t, "new"))
		if got, want := literals(apply(file, text.Edit(inner))).String(), apply(text.String(), inner); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
