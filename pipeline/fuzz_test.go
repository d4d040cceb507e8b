package pipeline_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/pipeopt/pipeopt/passes/jitrt"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

var (
	noPasses = mustRegistry()
	// noFiles has no option that names a file, so keying what a fuzzer wrote reads none.
	noFiles = mustRegistry(all, innerDef, retired, lower, cse, jitrt.Pipeline,
		pipeline.MustBind[struct{}](mlir.V22(), "canonicalize"), pipeline.MustBind[struct{}](mlir.V22(), "test-options-super-pass"))
)

// outcome returns the key text of spec, or the code of its first error.
func outcome(t tester, r *pipeline.Registry, spec string) string {
	t.Helper()
	p, err := r.Parse(spec, pipeline.AllowUnknown())
	if err != nil {
		return diagnostics(t, err)[0].Code
	}
	return must(p.Key())(t).Text()
}

var participleWords = regexp.MustCompile(`LParen|RParen|<EOF>|unexpected token|Rule\b`)

func checkDiagnostics(t tester, input string, found []diag.Diagnostic) {
	t.Helper()
	for _, d := range found {
		if d.Start.Offset < 0 || d.End.Offset < d.Start.Offset || d.End.Offset > len(input) ||
			d.Start.Line > 0 && d.Start.Line != 1+strings.Count(input[:d.Start.Offset], "\n") {
			t.Fatalf("%q: %+v has no place in the input", input, d)
		}
		line, carets := d.Excerpt()
		if shown := d.String() + d.Hint + line + carets; strings.ContainsFunc(shown, unicode.IsControl) {
			t.Fatalf("%q: %q holds a control character", input, shown)
		}
		if d.Code == "" || participleWords.MatchString(d.Message) && !participleWords.MatchString(input) {
			t.Fatalf("%q: %+v is not worded for a user", input, d)
		}
	}
}

func addSeeds(f *testing.F) {
	for _, w := range append(errorWordings, warningWordings...) {
		f.Add(w.text())
	}
	f.Add("// a\nany( // b\n cse, all<flag; // c\n label='a > b' inner={size=1 tags={\"a,b\",c}}>,\n\n function<x>(gvn<a;b><c>))")
	f.Add("all{then={any(cse),lower{fast}} thens={{cse,cse},any()} inners={{size=1},{}} defines={a=1,'b=c,d'} double=0x1.8 wait=1m}")
	f.Add(`func.func(test-options-super-pass{list={{a b},{c}} list list=it's}),all{label=a'b names=c'd}`)
}

func FuzzFormat(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, spec string) { checkFormatting(t, spec) })
}

func FuzzResolve(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, spec string) {
		checkResolved(t, spec, func(r *pipeline.Registry, with ...pipeline.ParseOption) (*pipeline.Pipeline, error) {
			return r.Parse(spec, with...)
		})
	})
}

// FuzzFlags has one argument a line.
func FuzzFlags(f *testing.F) {
	f.Add("--cse\n-inner=size=4 tags=a,b\n--all=label=\"a}b\"")
	f.Add("-p\nany(cse)\n--pass-pipeline=any(mine{a})")
	f.Add("--mine=a=1 b\n--lower=fast\n--inline=default-pipeline=cse")
	f.Fuzz(func(t *testing.T, lines string) {
		args := strings.Split(lines, "\n")
		checkResolved(t, strings.Join(args, " "), func(r *pipeline.Registry, with ...pipeline.ParseOption) (*pipeline.Pipeline, error) {
			return r.ParseFlags(args, with...)
		})
	})
}

// checkResolved checks that the input is refused properly, or that its canonical
// text is a fixed point with the same key.
func checkResolved(t tester, input string, read func(*pipeline.Registry, ...pipeline.ParseOption) (*pipeline.Pipeline, error)) {
	warn := pipeline.OnWarning(func(d diag.Diagnostic) { checkDiagnostics(t, input, []diag.Diagnostic{d}) })
	for _, r := range []*pipeline.Registry{noFiles, registry} {
		p, err := read(r, warn, pipeline.AllowUnknown())
		var text string
		if err == nil {
			text, err = p.Text()
		}
		if err != nil {
			checkDiagnostics(t, input, diagnostics(t, err))
			continue
		}
		back := must(r.Parse(text, pipeline.AllowUnknown()))(t)
		if again := must(back.Text())(t); again != text {
			t.Fatalf("%q prints as %q and then as %q", input, text, again)
		}
		if r == noFiles && must(back.Key())(t) != must(p.Key())(t) {
			t.Fatalf("%q and its canonical text %q have different keys", input, text)
		}
	}
}
