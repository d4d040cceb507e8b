package pipeline_test

import (
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/pipeline"
)

func TestFormat(t *testing.T) {
	long := strings.Repeat("x", 60)
	for _, c := range []struct{ spec, want, oneLine string }{
		{"a(b( c , d<x=010;y> ),e{ z='1 2'\ty },)", "a(\n  b(\n    c,\n    d<x=010;y>\n  ),\n  e{z='1 2' y}\n)\n", "a(b(c,d<x=010;y>),e{z='1 2' y})"},
		{"// top\r\n\r\n\r\na( // open\r\nb, // why\r\n\r\n// next\r\nc)", "// top\n\na( // open\n  b, // why\n\n  // next\n  c\n)\n", "a(b,c)"},
		{"a{x // why\ny}", "a{\n  x // why\n  y\n}\n", "a{x y}"},
		{"a{x=" + long + " y=" + long + "}", "a{\n  x=" + long + "\n  y=" + long + "\n}\n", "a{x=" + long + " y=" + long + "}"},
		{"a( ),(b)", "a(),\n(\n  b\n)\n", "a(),(b)"},
	} {
		if got := must(pipeline.Format(c.spec))(t); got != c.want {
			t.Errorf("%q: got\n%swant\n%s", c.spec, got, c.want)
		}
		if got := must(pipeline.FormatOneLine(c.spec))(t); got != c.oneLine {
			t.Errorf("%q: got %s, want %s", c.spec, got, c.oneLine)
		}
	}
}

// checkFormatting checks that both layouts of spec are stable and keep its key, and
// reports whether it has a layout.
func checkFormatting(t tester, spec string) bool {
	t.Helper()
	for _, format := range []func(string, ...pipeline.ParseOption) (string, error){pipeline.Format, pipeline.FormatOneLine} {
		formatted, err := format(spec)
		if err != nil {
			checkDiagnostics(t, spec, diagnostics(t, err))
			return false
		}
		if again := must(format(formatted))(t); again != formatted {
			t.Fatalf("%q is formatted as %q and then as %q", spec, formatted, again)
		}
		for _, r := range []*pipeline.Registry{noPasses, noFiles} {
			if before, after := outcome(t, r, spec), outcome(t, r, formatted); before != after {
				t.Fatalf("%q means\n%s\nbut %q means\n%s", spec, before, formatted, after)
			}
		}
	}
	return true
}
