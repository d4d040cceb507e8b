package pipeline_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// wording is a spec with one problem, whose place stands between « and ».
type wording struct{ spec, code, message, hint string }

func (w wording) text() string { return strings.NewReplacer("«", "", "»", "").Replace(w.spec) }

func (w wording) check(t *testing.T, got []diag.Diagnostic) {
	t.Helper()
	if len(got) != 1 {
		t.Errorf("%s: got %v, want one diagnostic", w.spec, got)
		return
	}
	d, text := got[0], w.text()
	marked := text[:d.Start.Offset] + "«" + text[d.Start.Offset:d.End.Offset] + "»" + text[d.End.Offset:]
	if marked != w.spec || d.Code != w.code || !strings.Contains(d.Message, w.message) || !strings.Contains(d.Hint, w.hint) {
		t.Errorf("got  %q\nwant %q", wording{marked, d.Code, d.Message, d.Hint}, w)
	}
}

var errorWordings = []wording{
	{"«canonicalise»", "unknown-pass", "unknown pass `canonicalise`", "did you mean `canonicalize`?"},
	{"«canonicalize=top-down»", "unknown-pass", "unknown pass", "`canonicalize{top-down}`"},
	{"«func.func»", "unknown-pass", "unknown pass", "`func.func(cse)`"},
	{"pipeline<«vectorise»=true>", "unknown-option", "unknown option `vectorise` of `tf-jitrt-pipeline`", "did you mean `vectorize`?"},
	{"pipeline<«no-peel»>", "unknown-option", "`no-peel`", "write `peel=false`"},
	{"pipeline<«vector-size:4»>", "unknown-option", "unknown option", "write `vector-size=4`"},
	{"cse{«x»}", "unknown-option", "unknown option `x`", "it takes no options"},
	{"all{level=«agressive»}", "bad-value", "takes one of none, some, aggressive", "did you mean `aggressive`?"},
	{"pipeline<vector-size=«big»>", "bad-value", "`vector-size` takes an integer, not `big`", "like `16`"},
	{"pipeline<vectorize=«yes»>", "bad-value", "takes true or false", "`vectorize=true`"},
	{"pipeline<«vector-size»>", "bad-value", "needs a value", "`vector-size=VALUE`"},
	{"pipeline<vector-size=«4,4»>", "bad-value", "takes an integer", "one value, not a list"},
	{"all{count=«08»}", "bad-value", "takes an integer", "octal"},
	{"all{wait=«5»}", "bad-value", "takes a duration", "with a unit"},
	{"all{defines=a=1,«b»}", "bad-value", "key=value entries", "`a=1,b=2`"},
	{"all{inner={size=«x»}}", "bad-value", "takes an integer", "like `16`"},
	{"all{then={cse,«csee»}}", "unknown-pass", "`csee`", "`cse`"},
	{"pipeline<vector-size=«0»>", "out-of-range", "`0` is out of range for `vector-size`", "at least 1"},
	{"all{small=«128»}", "out-of-range", "out of range", "-128 to 127"},
	{"all{unsigned=«-1»}", "out-of-range", "out of range", "0 to 18446744073709551615"},
	{"pipeline<vectorize «reduction-2d-tile-sizes=4»>", "invalid-options", "exactly two", "4,4"},
	{"pipeline<vector-size=4«,»peel=false>", "spacing", "`,` does not separate options", "write `vector-size=4 peel=false`"},
	{"pipeline{vector-size=4«;»peel}", "spacing", "`;` does not separate options", "write `vector-size=4 peel`"},
	{"pipeline<vector-size=4«,» peel>", "spacing", "ends in a comma", "spaces separate options"},
	{"pipeline<«reduction-2d-tile-sizes=4, 4»>", "spacing", "a space ends the value", "write `reduction-2d-tile-sizes=4,4`"},
	{"pipeline<reduction-2d-tile-sizes=«[4,4]»>", "bad-value", "takes an integer", "write `reduction-2d-tile-sizes=4,4`"},
	{"pipeline<«reduction-2d-tile-sizes=[4, 4]»>", "spacing", "a space ends the value", "write `reduction-2d-tile-sizes=4,4`"},
	{"pipeline<«vector-size = 4»>", "spacing", "white space around `=`", "write `vector-size=4`"},
	{"pipeline<«vectorize = true»>", "spacing", "white space around `=`", "write `vectorize=true`"},
	{"pipeline«<»vectorize", "unclosed-bracket", "this `<` is never closed", "add a `>`"},
	{"func.func«(»cse,any(cse)", "unclosed-bracket", "this `(` is never closed", "add a `)`"},
	{"pipeline«<»vectorize}", "unclosed-bracket", "this `<` is closed by `}`", "close it with `>`"},
	{"pipeline«{»vectorize>", "unclosed-bracket", "this `{` is never closed", "add a `}`"},
	{"func.func«(»cse}", "unclosed-bracket", "this `(` is closed by `}`", "close it with `)`"},
	{`all<label=«"»a>,cse`, "unclosed-bracket", "is never closed", "close the quote"},
	{"cse«)»", "unclosed-bracket", "closes nothing", "remove it"},
	{`all{label="a«}»b"}`, "syntax", "inside quotes", "braces must balance"},
	{"builtin.module(«affine-loop-tile»)", "wrong-anchor", "runs on `func.func`, not on `builtin.module`", "`builtin.module(func.func(affine-loop-tile))`"},
	{"func.func(«pipeline»)", "wrong-anchor", "runs on `builtin.module`", "move it out of `func.func`"},
	{"«a=b»(cse)", "bad-anchor", "not the name of an operation", "`func.func`"},
	{"all{level=«“none”»}", "bad-value", "takes one of", "curly quote"},
	{"«“cse”»", "syntax", "cannot be the name of a pass", "curly quote"},
	{"«lower–affine»", "syntax", "cannot be the name of a pass", "typographic dash"},
	{"«--cse»", "syntax", "cannot be the name of a pass", "no dashes"},
	{"«#» note\ncse", "syntax", "cannot be the name of a pass", "comments start with `//`"},
	{"«»", "empty", "the pipeline is empty", "`builtin.module(cse)`"},
	{"«» // nothing\n", "empty", "the pipeline is empty", "`builtin.module(cse)`"},
	{"cse\n«cse»", "syntax", "a comma is missing before `cse`", "commas separate passes"},
	{"cse,«,»cse", "syntax", "no pass before this comma", "remove the comma"},
	{"any(«,»cse)", "syntax", "no pass before this comma", "remove the comma"},
	{"canonicalize «top-down=0»", "syntax", "has no brackets around it", "`canonicalize{top-down=0}`"},
	{"«{»a=1}", "syntax", "follow no pass", "`pass{name=value}`"},
	{"«<»a>(cse)", "syntax", "follow no pass", "`pass{name=value}`"},
	{"func.func«{»}(cse)", "syntax", "an anchor takes no options", "on a pass"},
	{"all<flag>«<»count=1>", "syntax", "one pair of brackets", "join the options"},
	{"cse«\x00»", "encoding", "NUL byte", "UTF-16"},
}

func TestErrorWording(t *testing.T) {
	for _, w := range errorWordings {
		_, err := registry.Parse(w.text())
		w.check(t, diagnostics(t, err))
	}
}

func TestStrictWording(t *testing.T) {
	for _, w := range []wording{
		{"any(canonicalize«<»top-down>)", "not-mlir", "angle brackets", "in braces"},
		{"any(cse«,»)", "not-mlir", "trailing comma", "remove it"},
		{"«// note»\nany(cse)", "not-mlir", "comments", "remove it"},
		{"«cse»", "not-mlir", "one anchor around", "`builtin.module(...)`"},
		{"any(«func.func»())", "not-mlir", "empty anchor", "remove it"},
		{"any(«everything»)", "not-mlir", "alias", "write `all`"},
		{"any(all{flag«\t»count=2})", "not-mlir", "tab or newline", "add a space"},
	} {
		parse(t, w.text())
		_, err := registry.Parse(w.text(), pipeline.Strict())
		w.check(t, diagnostics(t, err))
	}
}

func warningsOf(t *testing.T, spec string) []diag.Diagnostic {
	t.Helper()
	var got []diag.Diagnostic
	parse(t, spec, pipeline.OnWarning(func(d diag.Diagnostic) { got = append(got, d) }))
	return got
}

var warningWordings = []wording{
	{"«func.fnuc»(cse)", "unknown-anchor", "never run", "did you mean `func.func`?"},
	{"«func»(cse)", "unknown-anchor", "there is no operation `func`", "`func.func`"},
	{"«canonicalize»(cse)", "unknown-anchor", "is a pass, not an operation", "braces"},
	{"func.func(«func.func»(cse))", "repeated-anchor", "directly inside another", "remove one"},
	{"builtin.module(«affine-loop-unroll»)", "unschedulable", "cannot be scheduled on `builtin.module`", "`func.func(affine-loop-unroll)`"},
	{"nvvm-attach-target{chip=sm_80«,»O=3}", "comma-in-value", "is all of `sm_80,O=3`", "`chip=sm_80 O=3`"},
	{"nvvm-attach-target{l=a«,»O=3}", "comma-in-value", "`O=3` is taken as part of the list `l`", "`l=a O=3`"},
	{"nvvm-attach-target{chip=sm_80«\t»O=3}", "no-space", "mlir-opt would read on", "add a space"},
	{"nvvm-attach-target{«fast=»}", "empty-value", "means true", "shell variable"},
	{"canonicalize{top-down «=0»}", "empty-key", "has no option name", "the space before `=`"},
	{"canonicalize{max-iterations=«010»}", "octal", "means 8", "remove the leading 0"},
	{"all{label=«“a”»}", "odd-character", "character for character", "curly quote"},
	{"all{label=«a\x1bb»}", "odd-character", "`a\\x1bb`", "control character"},
	{"all{count=1 «count=2»}", "repeated-option", "given again", "the last one wins"},
	{"all{«old-flag»}", "deprecated", "`old-flag` is deprecated", "use `flag`"},
	{"all{«small»=1}", "deprecated", "`small` is deprecated", "use count"},
	{"«retired»", "deprecated", "`retired` is deprecated", "use cse"},
	{"inline{default-pipeline=«canonicalise»}", "pipeline-string", "`default-pipeline` holds: unknown pass", "`canonicalize`"},
	{"inline{default-pipeline=canonicalize«,»}", "pipeline-string", "trailing comma", "remove it"},
	{"inline{default-pipeline=canonicalize«<»top-down>}", "pipeline-string", "angle brackets", "in braces"},
}

func TestWarningWording(t *testing.T) {
	for _, w := range warningWordings {
		w.check(t, warningsOf(t, w.text()))
		if got := warningsOf(t, w.text()+" // pipeopt:ignore "+w.code); got != nil {
			t.Errorf("%s: the comment does not silence %v", w.spec, got)
		}
	}
}

func TestNoFalseWarnings(t *testing.T) {
	for _, spec := range []string{
		"all{count=2 count=0x2}", "all{count=07}", "all{sizes=1 sizes=2}", `nvvm-attach-target{chip="sm_80,O=3"}`,
		"nvvm-attach-target{features=+a,+b}", "all{names=a,b, flag}", "any(any(cse))", "gpu.module(gpu.func(cse))", "inline{default-pipeline=}",
		"nvvm-attach-target{chip=sm_80\n  O=3\tfast\n}", "nvvm-attach-target<chip=sm_80\tO=3>", "all{label=a\tflag}",
	} {
		if got := warningsOf(t, spec); got != nil {
			t.Errorf("%s: %v", spec, got)
		}
	}
}

func TestEveryProblemAtOnce(t *testing.T) {
	_, err := registry.Parse("csee,\r\n  all{label=é cuont=1 level=x},\n\tfunc.func(pipeline)", pipeline.Filename("a.pipeline"))
	var got []string
	for _, d := range diagnostics(t, err) {
		place, _, _ := strings.Cut(d.String(), " ")
		got = append(got, place+d.Code)
	}
	want := []string{"a.pipeline:1:1:unknown-pass", "a.pipeline:2:15:unknown-option", "a.pipeline:2:29:bad-value", "a.pipeline:3:12:wrong-anchor"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFlagFormWording(t *testing.T) {
	for _, w := range []wording{
		{"--cse «in.mlir»", "bad-flag", "is not a flag", "leave out files"},
		{"--«split-input-file»", "unknown-pass", "unknown pass", ""},
		{"--cse --«pass-pipeline»=any(cse)", "bad-flag", "cannot be mixed", "into the pipeline"},
		{"--canonicalize=«top-dwon»=0", "unknown-option", "unknown option", "`top-down`"},
		{"--«test-lower-to-arm-sme»", "no-flag-form", "no pipeline text can say", "--dump-pass-pipeline"},
	} {
		_, err := registry.ParseFlags(strings.Fields(w.text()))
		w.check(t, diagnostics(t, err))
	}
	var got []diag.Diagnostic
	w := wording{"--«pass-pipeline»=any(cse) -p any(sccp)", "dropped-pipeline", "replaces this one", "join them"}
	p := must(registry.ParseFlags(strings.Fields(w.text()), pipeline.OnWarning(func(d diag.Diagnostic) { got = append(got, d) })))(t)
	if w.check(t, got); must(p.Text())(t) != "any(sccp)" {
		t.Error("the last --pass-pipeline does not win")
	}
}
