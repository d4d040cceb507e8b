package pipeline_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/tests/testenv"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

type elements = []pipeline.Element

func keep(step pipeline.Step) elements { return elements{step} }

// at returns a rewrite that applies change to the steps with that name.
func at(name string, change func(pipeline.Step) elements) func(pipeline.Step) elements {
	return func(step pipeline.Step) elements {
		if step.Name() == name {
			return change(step)
		}
		return keep(step)
	}
}

func remove(pipeline.Step) elements { return nil }

// The step that Set or Clear returns holds any error, for Rewrite to report.
func set(name, value string) func(pipeline.Step) elements {
	return func(step pipeline.Step) elements {
		step, _ = step.Set(name, value)
		return keep(step)
	}
}

func unset(name string) func(pipeline.Step) elements {
	return func(step pipeline.Step) elements {
		step, _ = step.Clear(name)
		return keep(step)
	}
}

func TestRewrite(t *testing.T) {
	then := func(more pipeline.Element) func(pipeline.Step) elements {
		return func(step pipeline.Step) elements { return elements{step, more} }
	}
	for _, c := range []struct {
		spec   string
		change func(pipeline.Step) elements
		want   string
	}{
		{"any(sccp,func.func(sccp))", at("sccp", then(cse)), "any(sccp,cse,func.func(sccp,cse))"},
		{"any(sccp,func.func(cse))", at("cse", remove), "any(sccp)"},
		{"any(sccp)", at("sccp", then(lower)), "any(sccp,lower)"},
		{"affine-loop-tile{tile-sizes=4,4 separate}", at("affine-loop-tile", set("tile-sizes", "8,0x8")), "affine-loop-tile{separate=true tile-sizes=8,8}"},
		{"affine-loop-tile{tile-sizes=4,4 separate}", at("affine-loop-tile", unset("tile-sizes")), "affine-loop-tile{separate=true}"},
		{"all{count=3}", at("all", unset("count")), "all"},
		{"all", at("all", set("label", "a count=2")), `all{label="a count=2"}`},
		{"lower", at("lower", set("fast", "true")), "lower{fast=true}"},
		{"all", at("all", set("then", "lower,cse")), "all{then=lower,cse}"},
		{"all{thens={{cse,sccp},sccp}}", at("sccp", then(lower)), "all{thens={cse,sccp,lower},{sccp,lower}}"},
		{"inline{op-pipelines=func.func(canonicalize)}", at("canonicalize", set("top-down", "0")), "inline{op-pipelines=func.func(canonicalize{top-down=false})}"},
		{"inline{op-pipelines=func.func(cse),gpu.func(sccp)}", at("func.func", remove), "inline{op-pipelines=gpu.func(sccp)}"},
		{"inline{default-pipeline=cse}", at("cse", remove), "inline{default-pipeline=cse}"},
		{"function<eager-inv>(gvn<pre>,dce)", at("dce", remove), "function<eager-inv>(gvn<pre>)"},
		{"function<eager-inv>(gvn<pre>)", at("gvn", set("no-load-pre", "")), "function<eager-inv>(gvn<pre;no-load-pre>)"},
		{"function<eager-inv>(gvn)", at("function", unset("eager-inv")), "function(gvn)"},
		{"function(gvn)", at("gvn", set("pre", "")), "function(gvn<pre>)"},
		{"mine{z=1 sizes=4 sizes=4 a}", at("mine", set("sizes", "8, 8")), `mine{z=1 sizes="8, 8" a}`},
		{"mine{a a b a}", at("mine", unset("a")), "mine{b}"},
		{"mine<a;b;a>", at("mine", unset("a")), "mine<b>"},
		{"mine", at("mine", set("a", "1")), "mine{a=1}"},
	} {
		got := must(parse(t, c.spec, pipeline.AllowUnknown()).Rewrite(c.change))(t)
		if text := must(got.Text())(t); text != c.want {
			t.Errorf("%s: got %s, want %s", c.spec, text, c.want)
		}
		if must(got.Key())(t) != keyOf(t, c.want) {
			t.Errorf("%s: the key is not that of %s", c.spec, c.want)
		}
	}
}

func TestRewriteIsChecked(t *testing.T) {
	replace := func(with pipeline.Element) func(pipeline.Step) elements {
		return func(pipeline.Step) elements { return elements{with} }
	}
	for _, c := range []struct {
		spec   string
		change func(pipeline.Step) elements
		want   string
	}{
		{"builtin.module(cse)", at("cse", replace(innerDef)), "runs on `func.func`"},
		{"builtin.module(func.func(inner))", at("func.func", func(s pipeline.Step) elements { return keep(s.Steps()[0]) }), "1:26: error: `inner` runs on"},
		{"inline{op-pipelines=func.func(cse)}", at("func.func", replace(cse)), "needs an anchor around it"},
		{"all", at("all", set("count", "65")), "out of range"},
		{"all", at("all", set("cuont", "1")), "did you mean `count`?"},
		{"pipeline{vectorize}", at("tf-jitrt-pipeline", set("reduction-2d-tile-sizes", "4")), "exactly two"},
		{"any(cse)", at("any", set("a", "1")), "an anchor takes no options"},
		{"mine", at("mine", set("a", "1},evil{")), "no way to write"},
		{"mine", at("mine", set("a b", "1")), "no way to write"},
		{"mine<a>", at("mine", set("b", "1;c")), "no way to write"},
		{"mine<a>", at("mine", set("b", "1>,evil<")), "no way to write"},
		{"cse", nil, "is nil"},
	} {
		_, err := parse(t, c.spec, pipeline.AllowUnknown()).Rewrite(c.change)
		wantError(t, err, c.want)
	}
	var codes []string
	warn := pipeline.OnWarning(func(d diag.Diagnostic) { codes = append(codes, d.Code) })
	must(parse(t, "builtin.module(cse)").Rewrite(at("cse", replace(parse(t, "affine-loop-unroll,func.fnuc(cse)"))), warn))(t)
	if want := []string{"unschedulable", "unknown-anchor"}; !slices.Equal(codes, want) {
		t.Errorf("the warnings are %v, want %v", codes, want)
	}
}

func TestEditsLeaveTheOriginalAlone(t *testing.T) {
	const spec = "any(all{sizes=1 thens=cse},lower)"
	p := parse(t, spec)
	for _, change := range []func(pipeline.Step) elements{at("cse", remove), at("all", set("sizes", "2")), at("lower", set("fast", "1"))} {
		must(p.Rewrite(change))(t)
	}
	if must(p.Key())(t) != keyOf(t, spec) {
		t.Errorf("the pipeline has become %s", must(p.Text())(t))
	}
}

func TestPrefix(t *testing.T) {
	p := parse(t, "any(sccp,func.func(cse,sccp),lower{fast},cse)")
	for n, want := range []string{
		"any()", "any(sccp)", "any(sccp,func.func(cse))", "any(sccp,func.func(cse,sccp))", "any(sccp,func.func(cse,sccp),cse)",
		"any(sccp,func.func(cse,sccp),lower{fast=true})", must(p.Text())(t), must(p.Text())(t),
	} {
		if got := p.Prefix(n); must(got.Text())(t) != want || must(got.Key())(t) != keyOf(t, want) {
			t.Errorf("the first %d are %s, want %s with its key", n, must(got.Text())(t), want)
		}
	}
}

// TestRewriteKeepsTheCorpus also sets each given option to the value that it has.
func TestRewriteKeepsTheCorpus(t *testing.T) {
	setAgain := func(step pipeline.Step) elements {
		options := registry.Options(step.Name())
		for i, v := range step.Values() {
			if v.Given && options[i].Type != "unknown" {
				step = must(step.Set(v.Name, v.Text))(t)
			}
		}
		return keep(step)
	}
	rewritten := 0
	for _, name := range []string{"judged", "flags", "downstream", "llvm"} {
		for _, p := range corpus(t, name) {
			changes := []func(pipeline.Step) elements{keep}
			if text, _ := p.Text(); isKnown(text) {
				changes = append(changes, setAgain)
			}
			for _, change := range changes {
				if before, after := describe(p), describe(must(p.Rewrite(change))(t)); before != after {
					t.Errorf("%s\nhas become\n%s", before, after)
				}
			}
			rewritten++
		}
	}
	if rewritten < 800 {
		t.Errorf("only %d pipelines of the corpus parse", rewritten)
	}
}

func isKnown(text string) bool {
	_, err := registry.Parse(text)
	return err == nil
}

// describe returns the text and the key of p, or why it has none.
func describe(p *pipeline.Pipeline) string {
	text, textErr := p.Text()
	key, keyErr := p.Key()
	return fmt.Sprint(text, textErr, key.Text(), keyErr)
}

// corpus returns the pipelines of a file of the corpus that are valid.
func corpus(t *testing.T, name string) []*pipeline.Pipeline {
	file := must(os.Open(testenv.Shared(t, "corpus/"+name+".jsonl")))(t)
	defer file.Close()
	var found []*pipeline.Pipeline
	for rows := json.NewDecoder(bufio.NewReader(file)); rows.More(); {
		var row struct {
			Spec string
			Args []string
		}
		if err := rows.Decode(&row); err != nil {
			t.Fatal(err)
		}
		p, err := registry.Parse(row.Spec, pipeline.AllowUnknown())
		if err != nil { // it may be for another release, whose passes have other options
			p, err = noPasses.Parse(row.Spec, pipeline.AllowUnknown())
		}
		if row.Args != nil {
			p, err = registry.ParseFlags(row.Args, pipeline.AllowUnknown())
		}
		if err == nil {
			found = append(found, p)
		}
	}
	return found
}

func TestOptionsDescribeGoAndCatalogPasses(t *testing.T) {
	find := func(pass, option string) pipeline.OptionInfo {
		options := registry.Options(pass)
		return options[slices.IndexFunc(options, func(o pipeline.OptionInfo) bool { return o.Name == option })]
	}
	anyInt := &pipeline.Bounds[int64]{Min: math.MinInt64, Max: math.MaxInt64}
	for got, want := range map[*pipeline.OptionInfo]pipeline.OptionInfo{
		pointer(find("everything", "count")): {Name: "count", Type: fmt.Sprint("int", reflect.TypeFor[int]().Bits()), Default: "8", HasDefault: true, Min: "1", Max: "64", Ints: &pipeline.Bounds[int64]{Min: 1, Max: 64}},
		pointer(find("all", "level")):        {Name: "level", Type: "enum", Default: "some", HasDefault: true, Enum: []string{"none", "some", "aggressive"}},
		pointer(find("all", "sizes")):        {Name: "sizes", Type: "list<int64>", Ints: anyInt},
		pointer(find("all", "dump")):         {Name: "dump", Type: "bool", Default: "false", HasDefault: true, Group: "debugging", NoKey: true},

		pointer(find("canonicalize", "max-iterations")): {Name: "max-iterations", Type: "int64", Default: "10", HasDefault: true, Ints: anyInt},
	} {
		if !reflect.DeepEqual(*got, want) {
			t.Errorf("got %+v, want %+v", *got, want)
		}
	}
	if nested := find("all", "inner").Options; len(nested) != 2 || nested[0].Default != "2" {
		t.Errorf("the options of a struct are %+v", nested)
	}
	if registry.Options("nosuch") != nil {
		t.Error("an unknown pass has options")
	}
}

func pointer[T any](value T) *T { return &value }

func TestValuesAndRanges(t *testing.T) {
	const spec = "any(\n  affine-loop-tile{tile-sizes=0x4,8},\n  mine{a b='x y'}, lower)"
	var got []string
	for step := range parse(t, spec, pipeline.AllowUnknown()).Passes() {
		start, end := step.Range()
		line := fmt.Sprintf("%d:%d %s", start.Line, start.Column, spec[start.Offset:end.Offset])
		for _, v := range step.Values() {
			line += fmt.Sprintf(" | %s=%s %q %v", v.Name, v.Text, v.Items, v.Given)
		}
		got = append(got, line)
	}
	want := []string{
		`2:3 affine-loop-tile{tile-sizes=0x4,8} | cache-size=512 [] false | separate=false [] false | tile-size=0 [] false | tile-sizes=4,8 ["4" "8"] true`,
		`3:3 mine{a b='x y'} | a= [] true | b=x y [] true`,
		`3:20 lower | size=2 [] false | tags= [] false`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	if start, end := (pipeline.Step{}).Range(); start != end || start.Line != 0 {
		t.Errorf("the zero step stands at %v", start)
	}
}

func TestAStepPrintsAsItsText(t *testing.T) {
	step := parse(t, "any(canonicalize<top-down=0>)").Steps()[0]
	const want = "any(canonicalize{top-down=false})"
	if printed, marshalled := fmt.Sprint(step), must(json.Marshal(step))(t); printed != want || string(marshalled) != `"`+want+`"` {
		t.Errorf("it prints as %s and marshals as %s", printed, marshalled)
	}
}
