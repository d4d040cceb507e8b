package pipeline_test

import (
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/pipeline"
)

func nested(open, core, closer string, levels int) string {
	return strings.Repeat(open, levels) + core + strings.Repeat(closer, levels)
}

func TestLimits(t *testing.T) {
	const many = 100_000
	for name, c := range map[string]struct{ spec, want string }{
		"size":          {strings.Repeat(" ", 1<<20) + "a", "limit of 1 MiB"},
		"anchors":       {nested("any(", "cse", ")", 65), "limit of 64 levels"},
		"parentheses":   {strings.Repeat("(", many), "limit of 64 levels"},
		"braces":        {"all" + strings.Repeat("{", many), "limit of 64 levels"},
		"angles":        {"all" + strings.Repeat("<", many), "limit of 64 levels"},
		"squares":       {"all{sizes=" + strings.Repeat("[", many) + "}", "takes an integer"},
		"in values":     {nested("all{then=", "cse", "}", 65), "limit of 64 levels"},
		"in a value":    {"all{then=" + nested("any(", "cse", ")", many) + "}", "limit of 64 levels"},
		"in strings":    {nested("inline{default-pipeline=any(", "cse", ")}", 40), "limit of 64 levels"},
		"in expansions": {nested("any(", "lower", ")", 64), "limit of 64 levels"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := registry.Parse(c.spec)
			wantError(t, err, c.want)
		})
	}
	parse(t, nested("any(", "cse", ")", 64))
	parse(t, nested("all{then=", "cse", "}", 64))
	parse(t, strings.Repeat(" ", 1<<20-3)+"cse")
}

func TestDiagnosticsAreCapped(t *testing.T) {
	_, err := registry.Parse(strings.Repeat("canonicalise,", 5000))
	if found := diagnostics(t, err); len(found) != 101 || found[100].Message != "4900 more errors are not shown" {
		t.Errorf("%d diagnostics, the last %v", len(found), found[len(found)-1])
	}
	if found := warningsOf(t, strings.Repeat("retired,", 5000)); len(found) != 101 {
		t.Errorf("%d warnings", len(found))
	}
}

func TestExponentialExpansionIsRefused(t *testing.T) {
	d := cse
	for range 60 {
		next := d
		d = pipeline.MustDefine(pipeline.Info{Name: "twice"}, func(b *pipeline.Builder, _ *struct{}) { b.Add(next, next) })
	}
	_, err := mustRegistry(d).Parse("twice")
	wantError(t, err, "limit of 262144 steps")
}

func TestEndlessExpansionIsRefused(t *testing.T) {
	var d *pipeline.Definition[inner]
	d = pipeline.MustDefine(pipeline.Info{Name: "deeper"}, func(b *pipeline.Builder, o *inner) {
		o.Size.Set(o.Size.Get() + 1)
		b.Add(d.With(o))
	})
	_, err := mustRegistry(d).Parse("deeper")
	wantError(t, err, "limit of 64 levels")
}

func TestTokensAreLimited(t *testing.T) {
	_, err := registry.Parse(strings.Repeat("a,", 1<<18) + "a")
	wantError(t, err, "limit of 524288 names, options, commas and brackets")
}

func TestOptionsAreLimited(t *testing.T) {
	// The first has 22 options and the second 11, which count in a string too.
	most := strings.Repeat("all,", 46_000)
	inString := "inline{default-pipeline=" + strings.Repeat("convert-vector-to-llvm,", 2000) + "cse}"
	parse(t, most+inString)
	for _, spec := range []string{most + most + "cse", most + inString + "," + inString} {
		_, err := registry.Parse(spec)
		wantError(t, err, "limit of 1048576 options in all")
	}
}

func TestKeyTextIsLimited(t *testing.T) {
	// Every line of the key text is indented by its depth.
	deep := parse(t, nested("any(", strings.Repeat("all,", 15_000)+"all", ")", 60))
	_, err := deep.Key()
	wantError(t, err, "limit of 32 MiB")
}
