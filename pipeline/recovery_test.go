package pipeline_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/passes"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// report returns the code and the marked text of each warning, and then of each error.
func report(t *testing.T, r *pipeline.Registry, spec string, with ...pipeline.ParseOption) string {
	t.Helper()
	var found []diag.Diagnostic
	_, err := r.Parse(spec, append(with, pipeline.OnWarning(func(d diag.Diagnostic) { found = append(found, d) }))...)
	if err != nil {
		found = append(found, diagnostics(t, err)...)
	}
	var lines []string
	for _, d := range found {
		lines = append(lines, d.Code+"@"+spec[d.Start.Offset:d.End.Offset])
	}
	return strings.Join(lines, " ")
}

func TestErrorsOnBothSidesOfBrokenSyntax(t *testing.T) {
	for spec, want := range map[string]string{
		"csx,cse\nall{count=0},sccq":       "unknown-pass@csx syntax@all out-of-range@0 unknown-pass@sccq",
		"csx,,any(sccq":                    "unknown-pass@csx syntax@, unclosed-bracket@( unknown-pass@sccq",
		"any(csx},sccq),cze":               "unclosed-bracket@( unknown-pass@csx unknown-pass@sccq unclosed-bracket@) unknown-pass@cze",
		"csx,any(all{count=x)":             "unknown-pass@csx unclosed-bracket@{",
		"# one two\ncsx, {a=1}, any{}(cz)": "syntax@# unknown-pass@csx syntax@{ syntax@{ unknown-pass@cz",
	} {
		if got := report(t, registry, spec); got != want {
			t.Errorf("%q gives\n%s\nwant\n%s", spec, got, want)
		}
	}
}

func TestOnlyACommentSilences(t *testing.T) {
	const octal = ",canonicalize{max-iterations=010}"
	if got := report(t, registry, `print-ir{label="// pipeopt:ignore octal x"}`+octal); got != "octal@010" {
		t.Errorf("a value silences a warning: %q", got)
	}
	if got := report(t, registry, "print-ir{ // pipeopt:ignore octal\n}"+octal); got != "" {
		t.Errorf("a comment among options does not: %q", got)
	}
}

func TestWhiteSpaceThatAnUnknownPassLoses(t *testing.T) {
	for spec, want := range map[string]string{
		"mine{chip=sm_80\nfast}":        "no-space@\n",
		"internalize<preserve-gv=foo >": "no-space@ ",
		"internalize<a=foo\t;b>":        "no-space@\t",
		"mine{chip=sm_80\n  fast\n}":    "",
		"mine<a=1 b=2;c>":               "",
	} {
		if got := report(t, registry, spec, pipeline.AllowUnknown()); got != want {
			t.Errorf("%q gives %q, want %q", spec, got, want)
		}
	}
}

func TestACatalogMeansItsToolsPasses(t *testing.T) {
	withTool := must(passes.NewRegistry(mlir.V22()))(t)
	systemsAlone := must(passes.NewRegistry(nil))(t)
	for spec, want := range map[string]string{
		"func.func(buffer-deallocation)":                 "not-in-tool@buffer-deallocation",
		"inline{op-pipelines=func.func(constprop-onnx)}": "not-in-tool@constprop-onnx",
		"pipeline<vectorize=true>,glow,nuphar":           "",
	} {
		if got := report(t, withTool, spec); got != want {
			t.Errorf("%s gives %q, want %q", spec, got, want)
		}
	}
	if got := report(t, systemsAlone, "func.func(buffer-deallocation)"); got != "" {
		t.Errorf("with no catalog there is no tool to speak of, but: %s", got)
	}
	// No misspelling of an inner pass leads to one.
	var inner []string
	for info := range systemsAlone.All() {
		if strings.HasPrefix(report(t, withTool, info.Name), "not-in-tool") {
			inner = append(inner, info.Name)
		}
	}
	if len(inner) < 50 {
		t.Fatalf("only %d names are inner passes", len(inner))
	}
	for _, name := range inner {
		_, err := withTool.Parse(name + "x")
		if d := diagnostics(t, err)[0]; slices.Contains(inner, d.Guess.Text) {
			t.Errorf("%sx has the hint %s", name, d.Hint)
		}
	}
}

func TestHintsFitTheTypeTheCallerAndTheRegistry(t *testing.T) {
	own := mustRegistry(all, link)
	for _, c := range []struct {
		registry          *pipeline.Registry
		spec, want, never string
	}{
		{own, "all{no-count}", "`count`", "=false"},
		{own, "all{count=1,flag=maybe}", "spaces separate options", "write"},
		{own, "mine", "no registered pass", "--"},
		{own, "function<eager-inv>(all)", "on a pass", "--"},
		{own, "", "`all`", "cse"},
		{own, "func.func", "`func.func(all)`", "cse"},
		{noPasses, "", "at least one pass", "cse"},
		{registry, "builtin.func(affine-loop-tile)", "replace `builtin.func` by `func.func`", "nest"},
		{registry, "func.func(gpu-kernel-outlining)", "move it out", "nest"},
		{registry, "llvm.func(affine-loop-tile)", "move it out", "nest"},
	} {
		_, err := c.registry.Parse(c.spec)
		if hint := diagnostics(t, err)[0].Hint; !strings.Contains(hint, c.want) || strings.Contains(hint, c.never) {
			t.Errorf("%q has the hint %q; want %q and never %q", c.spec, hint, c.want, c.never)
		}
	}
}

func TestTheZeroKeyDoesNotPrintLikeAKey(t *testing.T) {
	if got := (pipeline.Key{}).String(); got != "(no key)" {
		t.Errorf("it prints as %s", got)
	}
}

func TestAReaderPartGivesOneKey(t *testing.T) {
	part := pipeline.ReaderPart("input", strings.NewReader("abc"))
	if first, second := keyOf(t, "cse", part), keyOf(t, "cse", part); first != second {
		t.Errorf("%s\nand then\n%s", first.Text(), second.Text())
	}
}
