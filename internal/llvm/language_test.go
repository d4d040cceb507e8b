package llvm_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/passes/llvm"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

func parse(t testing.TB, registry *pipeline.Registry, spec string, with ...pipeline.ParseOption) *pipeline.Pipeline {
	t.Helper()
	p, err := registry.Parse(spec, with...)
	if err != nil {
		t.Fatalf("%s: %v", spec, err)
	}
	return p
}

func textOf(t testing.TB, p *pipeline.Pipeline) string {
	t.Helper()
	text, err := p.Text()
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func keyOf(t testing.TB, registry *pipeline.Registry, spec string) pipeline.Key {
	t.Helper()
	key, err := parse(t, registry, spec, pipeline.AllowUnknown()).Key()
	if err != nil {
		t.Fatal(err)
	}
	return key
}

// diagnose returns the errors of a text or, if it has none, its warnings.
func diagnose(registry *pipeline.Registry, spec string, with ...pipeline.ParseOption) []diag.Diagnostic {
	var warnings []diag.Diagnostic
	_, err := registry.Parse(spec, append(with, pipeline.OnWarning(func(d diag.Diagnostic) { warnings = append(warnings, d) }))...)
	var invalid *diag.Error
	if errors.As(err, &invalid) {
		return invalid.Diagnostics
	}
	return warnings
}

func TestCanonicalText(t *testing.T) {
	registry := registryOf(t, llvm.V22())
	for spec, want := range map[string]string{
		"gvn<pre;no-pre>":                        "function(gvn<no-pre>)",
		"gvn<>":                                  "function(gvn)",
		"gvn<memoryssa;pre;memdep;>":             "function(gvn<memdep;pre>)",
		"globaldce,sroa,gvn":                     "globaldce,function(sroa),function(gvn)",
		"inline,sroa,indvars":                    "cgscc(inline,function(sroa),function(loop(indvars)))",
		"licm,indvars":                           "function(loop-mssa(licm,indvars))",
		"module(function<>(function(dce),adce))": "function(dce,adce)",
		"devirt<0x10>(function<no-rerun;eager-inv>(dce))": "cgscc(devirt<16>(function<eager-inv;no-rerun>(dce)))",
		"verify,print<domtree>":                           "verify,function(print<domtree>)",
		"dce,verify":                                      "function(dce,verify)",
		"internalize<preserve-gv=b;preserve-gv=a b >":     "internalize<preserve-gv=b;preserve-gv=a b >",
		"bounds-checking<rt;merge;trap>":                  "function(bounds-checking<merge;rt;trap>)",
		"lower-allow-check<cutoffs[2]=1;cutoffs[1|2]=5>":  "function(lower-allow-check<cutoffs[2]=1;cutoffs[1|2]=5>)",
		"\ufeffgvn<\r\n\tpre; // why; because\r\n\tload-pre\r\n>,\r\n\r\ndce, // last\r\n": "function(gvn<load-pre;pre>,dce)",

		// An unknown pass is kept whole, and so is a list whose level it would choose.
		"dce,mine<b; a=1 ;b>":      "function(dce,mine<b; a=1 ;b>)",
		"mine,sroa,globaldce":      "mine,sroa,globaldce",
		"module(mine,sroa)":        "module(mine,function(sroa))",
		"globaldce,outer<2>(sroa)": "globaldce,outer<2>(sroa)",
		"dce,require<mine>":        "function(dce,require<mine>)",
	} {
		if got := textOf(t, parse(t, registry, spec, pipeline.AllowUnknown())); got != want {
			t.Errorf("%q\n got %s\nwant %s", spec, got, want)
		}
		if keyOf(t, registry, spec) != keyOf(t, registry, want) {
			t.Errorf("%q and %s have two keys", spec, want)
		}
	}
}

func TestKeysThatDiffer(t *testing.T) {
	registry := registryOf(t, llvm.V22())
	seen := map[pipeline.Key]string{
		keyOf(t, registryOf(t, mlir.V22()), "function(sccp)"): "MLIR's sccp",
		keyOf(t, registryOf(t, llvm.V19()), "function(sccp)"): "LLVM 19's sccp",
	}
	for _, spec := range strings.Fields(`
		sccp  cgscc(sccp)  function<eager-inv>(sccp)  sccp,dce  module(sccp,dce)
		gvn  gvn<pre>  gvn<memdep;memoryssa>  gvn<memoryssa;memdep>  msan  msan<track-origins=0>
		simplifycfg<bonus-inst-threshold=4>  simplifycfg<bonus-inst-threshold=0b100>
		loop(licm)  loop-mssa(licm)  verify  function(verify)  devirt<1>(inline)  devirt<2>(inline)
		bounds-checking<rt;handler-preserve-all-regs>  bounds-checking<handler-preserve-all-regs;rt>
		mine,function(dce)  module(mine,dce)  mine<a;b>  mine<b;a>`) {
		key := keyOf(t, registry, spec)
		if other, shared := seen[key]; shared {
			t.Errorf("%s and %s share a key", spec, other)
		}
		seen[key] = spec
	}
}

func TestAProfileEntersTheKey(t *testing.T) {
	registry := registryOf(t, llvm.V22())
	path := filepath.Join(t.TempDir(), "profile")
	spec := "memprof-use<profile-filename=" + path + ">"
	if _, err := parse(t, registry, spec).Key(); err == nil {
		t.Error("there is a key, though the profile is missing")
	}
	keyWith := func(content string) pipeline.Key {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return keyOf(t, registry, spec)
	}
	if keyWith("one") == keyWith("two") {
		t.Error("the key does not cover the profile")
	}
}

// hints are mistakes, with the code of their first diagnostic and the text that it proposes.
var hints = []struct {
	spec, code, mended string
	certain            bool
}{
	{"sroa,globaldce", "wrong-anchor", "function(sroa),globaldce", false},
	{"function(dce,inline,adce)", "wrong-anchor", "function(dce),cgscc(inline),function(adce)", false},
	{"indvars,dce,adce", "wrong-anchor", "function(loop(indvars),dce,adce)", false},
	{"globaldce,sroa,require<aa>,loop(licm)", "wrong-anchor", "globaldce,function(sroa),function(require<aa>,loop-mssa(licm))", false},
	{"function<no-rerun>(dce)", "wrong-anchor", "cgscc(function<no-rerun>(dce))", false},
	{"dce,function<eager-inv>(adce)", "wrong-anchor", "function(dce),function<eager-inv>(adce)", false},
	{"loop-rotate,licm", "unschedulable", "function(loop-mssa(loop-rotate,licm))", false},
	{"function(loop(licm))", "unschedulable", "function(loop-mssa(licm))", true},
	{"loop(indvars,loop-deletion,loop-idiom,loop-instsimplify,loop-rotate,loop-simplifycfg,simple-loop-unswitch<nontrivial>,lnicm)", "unschedulable",
		"loop-mssa(indvars,loop-deletion,loop-idiom,loop-instsimplify,loop-rotate,loop-simplifycfg,simple-loop-unswitch<nontrivial>,lnicm)", true},
	{"loop(licm,loop-unroll-full)", "unschedulable", "function(loop-mssa(licm),loop(loop-unroll-full))", false},
	{"globaldce,sroa,licm", "unschedulable", "globaldce,function(sroa),function(loop-mssa(licm))", false},
	{"instcombine", "test-only", "instcombine<no-verify-fixpoint>", false},
	{"instcombine<max-iterations=2>", "test-only", "instcombine<max-iterations=2;no-verify-fixpoint>", false},
	{"dce,lowerswitch", "unknown-pass", "dce,lower-switch", true},
	{"early-cse-memssa", "unknown-pass", "early-cse<memssa>", true},
	{"simplifycgf", "unknown-pass", "simplifycfg", false},
	{"require<domtre>", "unknown-pass", "require<domtree>", false},
	{"domtree", "unknown-pass", "require<domtree>", false},
	{"O2", "unknown-pass", "default<O2>", false},
	{"fnction(dce)", "bad-anchor", "function(dce)", false},
	{"default", "required", "default<O2>", false},
	{"default<o2>", "bad-value", "default<O2>", false},
	{"sroa<modify_cfg>", "bad-value", "sroa<modify-cfg>", false},
	{"sroa<modify-cfg;preserve-cfg>", "syntax", "sroa<modify-cfg>", false},
	{"gvn{pre=false load-pre}", "syntax", "gvn<no-pre;load-pre>", false},
	{"gvn<pre=0>", "unknown-option", "gvn<no-pre>", false},
	{"gvn<pre load-pre>", "unknown-option", "gvn<pre;load-pre>", false},
	{"gvn<pre,load-pre>", "syntax", "gvn<pre;load-pre>", false},
	{"gvn<;pre>", "syntax", "gvn<pre>", true},
	{"gvn<no-laod-pre>", "unknown-option", "gvn<no-load-pre>", false},
	{"loop-unroll<full-unrol-max=4>", "unknown-option", "loop-unroll<full-unroll-max=4>", false},
	{"dce<>", "unknown-option", "dce", false},
	{"devirt<010>(inline)", "octal", "devirt<8>(inline)", false},
	{"internalize<preserve-gv=sum >", "no-space", "internalize<preserve-gv=sum>", false},
	{"simplifycfg<bonus-inst-threshold=8>", "advice", "simplifycfg<bonus-inst-threshold=0o10>", false},
	{"instcombine<no-verify-fixpoint;no-use-loop-info>", "unknown-option", "instcombine<no-verify-fixpoint>", true},
	{"dce, adce", "not-opt", "dce,adce", true},
	{"gvn<pre; load-pre>", "not-opt", "gvn<pre;load-pre>", true},
	{"function(dce,)", "not-opt", "function(dce)", true},
}

func TestHints(t *testing.T) {
	registry := registryOf(t, llvm.V22())
	for _, c := range hints {
		found := diagnose(registry, c.spec, pipeline.Strict())
		if len(found) == 0 || found[0].Code != c.code || found[0].Hint == "" {
			t.Errorf("%s: got %v, want %s with a hint", c.spec, found, c.code)
			continue
		}
		edit := found[0].Guess
		if c.certain {
			edit = found[0].Edit
		}
		if got := syntax.Apply(c.spec, edit); got != c.mended {
			t.Errorf("%s\n is mended to %s\n want %s", c.spec, got, c.mended)
		}
		if left := diagnose(registry, c.mended, pipeline.Strict()); left != nil {
			t.Errorf("%s: %v", c.mended, left)
		}
	}
}

func TestOptRunsWhatHintsPropose(t *testing.T) {
	t.Parallel()
	o := newOpt(t, "22")
	for _, c := range hints {
		if !o.compile(c.mended).ok {
			t.Errorf("opt does not run %s", c.mended)
		}
		if c.code == "unschedulable" && o.compile(c.spec).ok {
			t.Errorf("opt runs %s, so the warning is false", c.spec)
		}
	}
}

func TestMistakesWithNoMend(t *testing.T) {
	registry := registryOf(t, llvm.V22())
	for spec, code := range map[string]string{
		"default<O9>":                  "bad-value",
		"devirt(inline)":               "required",
		"devirt<-1>(inline)":           "out-of-range",
		"bounds-checking<guard=128>":   "out-of-range",
		"early-cse<no-memssa>":         "unknown-option",
		"gvn<pre><load-pre>":           "syntax",
		"internalize<preserve-gv=f()>": "syntax",
		"function":                     "syntax",
		"function()":                   "empty",
		"dce(adce)":                    "bad-anchor",
		"(dce)":                        "bad-anchor",
		"sroa,mine,globaldce":          "wrong-anchor",
		"gvn<pre;no-pre>":              "repeated-option",
		"lowerswitch":                  "deprecated",
	} {
		if found := diagnose(registry, spec, pipeline.AllowUnknown()); len(found) != 1 || found[0].Code != code {
			t.Errorf("%s: got %v, want %s", spec, found, code)
		}
	}
}

func TestFlags(t *testing.T) {
	registry := registryOf(t, llvm.V22())
	for _, c := range []struct{ flags, text, code string }{
		{"-passes=sroa", "function(sroa)", ""},
		{"-p dce --passes adce", "function(adce)", "dropped-pipeline"},
		{"-passes=", "", ""},
		{"-Oz", "default<Oz>", ""},
		{"-mem2reg -instcombine", "function(mem2reg,instcombine)", "legacy-flags"},
		{"-loop-rotate -licm -lowerswitch -inline -domtree -O1", "function(loop-mssa(loop-rotate,licm),lower-switch),cgscc(inline),function(require<domtree>),default<O1>", "legacy-flags"},
		{"-O2 -passes=dce", "", "bad-flag"},
		{"-O1 -O2", "", "bad-flag"},
		{"-O1 -dce -Oz", "", "bad-flag"},
		{"-O2 -O2", "default<O2>", ""},
		{"-passes", "", "bad-flag"},
		{"-dce a.ll", "", "bad-flag"},
		{"-mem2rag", "", "unknown-pass"},
		{"-basic-aa -gvn", "", "legacy-flags"},
		{"-codegenprepare -dce", "", "no-flag-form"},
	} {
		var found []diag.Diagnostic
		p, err := registry.ParseFlags(strings.Fields(c.flags), pipeline.OnWarning(func(d diag.Diagnostic) { found = append(found, d) }))
		var invalid *diag.Error
		if errors.As(err, &invalid) {
			found = invalid.Diagnostics
		}
		found = append(found, diag.Diagnostic{})
		if got := textOf(t, p); got != c.text || found[0].Code != c.code {
			t.Errorf("%s: got %q and %v, want %q and %s", c.flags, got, found, c.text, c.code)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range hints {
		f.Add(c.spec)
	}
	f.Add("mine<a; b>(print<da><normalized-results>), // c\nlower-allow-check< x ;'y'>")
	registry := registryOf(f, llvm.V22())
	f.Fuzz(func(t *testing.T, spec string) {
		for _, d := range diagnose(registry, spec, pipeline.Strict()) {
			syntax.Apply(spec, d.Edit)
			syntax.Apply(spec, d.Guess)
		}
		_, _ = registry.ParseFlags(strings.Split(spec, " "))
		p, err := registry.Parse(spec, pipeline.AllowUnknown())
		if err != nil {
			return
		}
		text := textOf(t, p)
		// Canonical text is for opt: a lone quote, or the adaptors that it gains, may be too much for the grammar.
		if again, err := registry.Parse(text, pipeline.AllowUnknown()); err == nil && textOf(t, again) != text {
			t.Errorf("%q has the canonical text %q, and that has %q", spec, text, textOf(t, again))
		}
	})
}
