package pipeline_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
)

func TestCanonicalText(t *testing.T) {
	for spec, want := range map[string]string{
		"everything<f; count=0x10 dump>":                    "all{count=16 dump=true flag=true}",
		"all{count=8 names=a,b inner={size=2} wait=1000ms}": "all",
		"all{maybe=0 sizes= names=}":                        `all{maybe=false names={} sizes={}}`,
		"\ufeff// a\r\nany( // b\n\tcse ,\r\n)\n":           "any(cse)",
		"all{flag\n// why\n\tlabel=a//b\n}":                 "all{flag=true label=a//b}",
		"any(func.func(),any(gpu.module()),cse)":            "any(cse)",
		"builtin.module(func.func())":                       "builtin.module()",
		"all<label=a<b;c>d>":                                "all{label=a<b;c>d}",
		`all<label="a > b">`:                                `all{label="a > b"}`,
		"all{then=everything<f>}":                           "all{then=all{flag=true}}",
		"canonicalize{top-down}":                            "canonicalize{top-down=true}",
	} {
		if got := must(parse(t, spec).Text())(t); got != want {
			t.Errorf("%q: got %s, want %s", spec, got, want)
		}
	}
}

func TestAnchorOption(t *testing.T) {
	for spec, want := range map[string]string{
		"cse":                     "builtin.module(cse)",
		"builtin.module(cse)":     "builtin.module(cse)",
		"func.func(cse)":          "builtin.module(func.func(cse))",
		"builtin.module(cse),cse": "builtin.module(builtin.module(cse),cse)",
	} {
		anchor := pipeline.Anchor("builtin.module")
		if got := must(parse(t, spec, anchor).Text())(t); got != want {
			t.Errorf("%s: got %s, want %s", spec, got, want)
		}
		if got := must(pipeline.FormatOneLine(spec+" // note", anchor))(t); got != want {
			t.Errorf("%s: formatted as %s, want %s", spec, got, want)
		}
	}
	_, err := registry.Parse("inner", pipeline.Anchor("builtin.module"))
	wantError(t, err, "runs on `func.func`")
}

func TestUnknownPassesAreKeptWhole(t *testing.T) {
	const spec = "function<eager-inv>(sroa<modify-cfg>,gvn<>,print<a><b>),mine{z=010 a='x y'},canonicalize{top-down=true}"
	if got := must(parse(t, spec, pipeline.AllowUnknown()).Text())(t); got != spec {
		t.Errorf("got %s", got)
	}
	_, err := registry.Parse("canonicalize<top-dwon>", pipeline.AllowUnknown())
	wantError(t, err, "did you mean `top-down`")
}

func TestWalk(t *testing.T) {
	p := parse(t, "builtin.module(lower{fast},gpu.module(retired))")
	var got []string
	for step := range p.Passes() {
		line := strings.Join(append(step.Anchors(), step.Name()), "/")
		if o, err := innerDef.Options(step); err == nil {
			line += fmt.Sprint(" ", o.Size.Get())
		}
		got = append(got, line)
	}
	want := []string{"builtin.module/cse", "builtin.module/func.func/inner 16", "builtin.module/gpu.module/retired"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	top := p.Steps()[0]
	kinds := []pipeline.Kind{top.Kind(), top.Steps()[0].Kind(), top.Steps()[0].Steps()[0].Kind()}
	if !slices.Equal(kinds, []pipeline.Kind{pipeline.KindAnchor, pipeline.KindPipeline, pipeline.KindPass}) {
		t.Errorf("the kinds are %v", kinds)
	}
}

func TestExpand(t *testing.T) {
	for spec, want := range map[string]string{
		"any(lower{fast},cse)": "any(cse,func.func(inner{size=16}),cse)",
		"all{then=lower}":      "all{then=func.func(inner)}",
	} {
		if got := must(parse(t, spec).Expand().Text())(t); got != want {
			t.Errorf("%s: got %s, want %s", spec, got, want)
		}
	}
}

func TestBuildEqualsParse(t *testing.T) {
	o := lower.New()
	o.Fast.Set(true)
	built := must(pipeline.Build(func(b *pipeline.Builder) {
		module := b.Nest("builtin.module")
		module.Nest("gpu.module")
		module.Add(lower.With(&o), cse, parse(t, "symbol-dce,sccp"))
	}))(t)
	const spec = "builtin.module(lower{fast=true},cse,symbol-dce,sccp)"
	if text := must(built.Text())(t); text != spec || must(built.Key())(t) != keyOf(t, spec) {
		t.Errorf("built %s with the key text\n%s", text, must(built.Key())(t).Text())
	}
}

func TestBuildErrors(t *testing.T) {
	for want, build := range map[string]func(*pipeline.Builder){
		"runs on `func.func`":          func(b *pipeline.Builder) { b.Nest("builtin.module").Add(innerDef) },
		"not the name of an operation": func(b *pipeline.Builder) { b.Nest("a),b(").Add(cse) },
		"is nil":                       func(b *pipeline.Builder) { b.Add(nil) },
		"is empty":                     func(b *pipeline.Builder) { b.Add(pipeline.Step{}) },
	} {
		_, err := pipeline.Build(build)
		wantError(t, err, want)
	}
}

func TestCycleIsRefused(t *testing.T) {
	var a, b *pipeline.Definition[struct{}]
	a = pipeline.MustDefine(pipeline.Info{Name: "a"}, func(m *pipeline.Builder, _ *struct{}) { m.Add(b) })
	b = pipeline.MustDefine(pipeline.Info{Name: "b"}, func(m *pipeline.Builder, _ *struct{}) { m.Nest("any").Add(a) })
	_, err := mustRegistry(a).Parse("a")
	wantError(t, err, "a -> b -> a")
}

func TestSharedNames(t *testing.T) {
	mine := pipeline.MustDefine[struct{}](pipeline.Info{Name: "cse", Version: "mine"}, nil)
	_, err := pipeline.NewRegistry(all, pipeline.MustDefine[struct{}](pipeline.Info{Name: "everything"}, nil))
	wantError(t, err, `"everything" is registered twice`)
	first, _ := mustRegistry(mine, mlir.V22()).Lookup("cse")
	second, _ := mustRegistry(mlir.V22(), mine).Lookup("cse")
	if first.Version != "mine" || second.Version != "" {
		t.Errorf("the first source does not win: %+v, %+v", first, second)
	}
	var names []string
	for info := range mustRegistry(lower, all, all).All() {
		names = append(names, info.Name)
	}
	if !slices.Equal(names, []string{"all", "lower"}) {
		t.Errorf("All yields %q", names)
	}
}

// TestConcurrentUse is for the race detector. No other test has touched mlir.V19,
// so its entries are decoded here.
func TestConcurrentUse(t *testing.T) {
	shared := mustRegistry(mlir.V19(), all, lower)
	p := must(shared.Parse("any(lower{fast},all{sizes=1 then=cse})"))(t)
	results := make([]string, 16)
	var wait sync.WaitGroup
	for i := range results {
		wait.Add(1)
		go func() {
			defer wait.Done()
			for range 20 {
				own, err := shared.Parse("my.op(canonicalize{top-down=0},all{names=c names=d},lower)")
				_, misspelt := shared.Parse("csee")
				ownKey, _ := own.Key()
				sharedKey, _ := p.Key()
				expanded, _ := p.Expand().Text()
				results[i] = fmt.Sprint(err, misspelt, ownKey, sharedKey, expanded)
			}
		}()
	}
	wait.Wait()
	if distinct := slices.Compact(results); len(distinct) != 1 || !strings.HasPrefix(distinct[0], "<nil>") {
		t.Errorf("the goroutines got %q", distinct)
	}
}

func TestNilArgumentsAreErrors(t *testing.T) {
	_, err := pipeline.Build(nil)
	wantError(t, err, "is nil")
	for _, source := range []pipeline.Source{nil, (*pipeline.Registry)(nil)} {
		_, err = pipeline.NewRegistry(all, source)
		wantError(t, err, "source 2 of the registry is nil")
		_, err = pipeline.Bind[struct{}](source, "cse")
		wantError(t, err, "no such pass")
	}
	_, err = parse(t, "cse", nil, pipeline.OnWarning(nil)).Key(pipeline.ReaderPart("in", nil))
	wantError(t, err, "its reader is nil")
	_, err = all.Parse("all{then=cse}", pipeline.Using(nil))
	wantError(t, err, "unknown pass")
	_, err = new(pipeline.Registry).Parse("cse")
	wantError(t, err, "unknown pass")
}
