package llvm_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/passes/llvm"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

type earlyCSEOptions struct {
	MemSSA pipeline.Option[bool] `opt:"memssa,optional"`
}

type internalizeOptions struct {
	Preserve pipeline.ListOption[string] `opt:"preserve-gv,optional"`
}

type simplifyCFGOptions struct {
	Bonus pipeline.Option[int32] `opt:"bonus-inst-threshold,optional"`
}

type unrollOptions struct {
	Factor pipeline.Option[int]  `opt:"factor" default:"4"`
	Peel   pipeline.Option[bool] `opt:"peel" default:"true"`
}

var (
	earlyCSE    = pipeline.MustBind[earlyCSEOptions](llvm.V22(), "early-cse")
	internalize = pipeline.MustBind[internalizeOptions](llvm.V22(), "internalize")
	simplifyCFG = pipeline.MustBind[simplifyCFGOptions](llvm.V22(), "simplifycfg")
	dce         = bare("dce")
	globalDCE   = bare("globaldce")

	// A plugin's pass, and a compiler's own pipeline.
	myUnroll = pipeline.MustDefine[unrollOptions](pipeline.Info{Name: "my-unroll", Anchor: "function"}, nil)
	cleanUp  = pipeline.MustDefine(pipeline.Info{Name: "clean-up"}, func(b *pipeline.Builder, _ *struct{}) { b.Add(dce, globalDCE) })
)

func bare(name string) *pipeline.Definition[struct{}] {
	return pipeline.MustBind[struct{}](llvm.V22(), name)
}

func TestBuiltEqualsParsed(t *testing.T) {
	registry := registryOf(t, llvm.V22(), myUnroll, cleanUp)
	off := earlyCSE.New()
	off.MemSSA.Set(false)
	none := internalize.New()
	none.Preserve.Set()
	noPeel := myUnroll.New()
	noPeel.Peel.Set(false)
	noPeel.Factor.Set(2)
	for want, build := range map[string]func(*pipeline.Builder){
		"function(dce,early-cse)":                   func(b *pipeline.Builder) { b.Add(dce, earlyCSE.With(&off)) },
		"internalize,function(dce)":                 func(b *pipeline.Builder) { b.Add(internalize.With(&none), dce) },
		"cgscc(devirt<16>(function(dce)))":          func(b *pipeline.Builder) { b.Nest("devirt<0x10>").Add(dce) },
		"function(dce,my-unroll<factor=2;no-peel>)": func(b *pipeline.Builder) { b.Add(dce, myUnroll.With(&noPeel)) },
		"globaldce,clean-up": func(b *pipeline.Builder) {
			b.Nest("function<eager-inv>")
			b.Add(globalDCE, cleanUp)
		},
	} {
		p, err := pipeline.Build(build)
		if err != nil {
			t.Errorf("%s: %v", want, err)
			continue
		}
		if key, _ := p.Key(); textOf(t, p) != want || key != keyOf(t, registry, want) {
			t.Errorf("%s is not %s, or has another key", textOf(t, p), want)
		}
	}
	if got := textOf(t, parse(t, registry, "clean-up,sroa").Expand()); got != "function(dce),globaldce,function(sroa)" {
		t.Errorf("the expansion is %s", got)
	}
}

func TestBuildersMistakes(t *testing.T) {
	cse := pipeline.MustBind[struct{}](mlir.V22(), "cse")
	for want, build := range map[string]func(*pipeline.Builder){
		"write `function(dce),globaldce`": func(b *pipeline.Builder) { b.Add(dce, globalDCE) },
		"`func.func` is no adaptor":       func(b *pipeline.Builder) { b.Nest("func.func").Add(dce) },
		"no parameter `eager`":            func(b *pipeline.Builder) { b.Nest("function<eager>").Add(dce) },
		"`level` is required":             func(b *pipeline.Builder) { b.Add(bare("default")) },
		"`function` is an adaptor":        func(b *pipeline.Builder) { b.Add(bare("function")) },
		"`cse` is a pass of MLIR":         func(b *pipeline.Builder) { b.Add(dce, cse) },
		"`dce` is a pass of LLVM":         func(b *pipeline.Builder) { b.Add(cse, dce) },
		"not the name of an operation":    func(b *pipeline.Builder) { b.Nest("func.func<a>").Add(cse) },
	} {
		if _, err := pipeline.Build(build); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := pipeline.NewRegistry(mlir.V22(), dce); err == nil {
		t.Error("one registry has taken both languages")
	}
}

func TestAValueCannotAddPasses(t *testing.T) {
	for _, value := range []string{"a>,dce<", "a;preserve-gv=b", "f(x)", "a\nb", "a //b"} {
		options := internalize.New()
		options.Preserve.Set(value)
		if text, err := internalize.Text(&options); err == nil {
			t.Errorf("%q is written as %s", value, text)
		}
	}
}

func TestTypedOptionsOfText(t *testing.T) {
	options, err := earlyCSE.Parse("early-cse<memssa>")
	if err != nil || !options.MemSSA.Get() {
		t.Errorf("got %+v, %v", options, err)
	}
	if _, err := earlyCSE.Parse("early-cse,dce"); err == nil {
		t.Error("two passes are read as one")
	}
}

func TestOptReadsEachThresholdAsItWasSet(t *testing.T) {
	t.Parallel()
	o := newOpt(t, "22")
	thresholds := []int32{0, 1, 7, 8, 9, 10, 99, 128, 1<<31 - 1, -1, -2, -3, -7, -8, -9, -1 << 31}
	var texts []string
	for _, threshold := range thresholds {
		options := simplifyCFG.New()
		options.Bonus.Set(threshold)
		text, err := simplifyCFG.Text(&options)
		if back, _ := simplifyCFG.Parse(text); err != nil || back.Bonus.Get() != threshold {
			t.Errorf("%d is written as %s, which does not read back: %v", threshold, text, err)
		}
		texts = append(texts, text)
	}
	printed, _ := o.print(strings.Join(texts, ","))
	for i, pass := range strings.SplitN(printed, ",", len(thresholds)) {
		if !strings.Contains(pass, "threshold="+strconv.Itoa(int(thresholds[i]))+";") {
			t.Errorf("opt reads %s, which stands for %d, as %s", texts[i], thresholds[i], pass)
		}
	}
}

func TestEditing(t *testing.T) {
	registry := registryOf(t, llvm.V22())
	p := parse(t, registry, "default<O2>,cgscc(devirt<4>(inline)),function(gvn<pre>,early-cse<memssa>,mine<a>),function(adce)", pipeline.AllowUnknown())
	settings := map[string][2]string{
		"default": {"level", "O3"}, "devirt": {"count", "2"}, "function": {"eager-inv", "true"},
		"gvn": {"pre", "false"}, "early-cse": {"memssa", "false"}, "mine": {"b", "1"},
	}
	edited, err := p.Rewrite(func(step pipeline.Step) []pipeline.Element {
		if setting, due := settings[step.Name()]; due {
			step, _ = step.Set(setting[0], setting[1]) // the step holds the error
		}
		switch step.Name() {
		case "adce":
			return nil
		case "inline":
			return []pipeline.Element{step, dce}
		}
		return []pipeline.Element{step}
	})
	if err != nil {
		t.Fatal(err)
	}
	const want = "default<O3>,cgscc(devirt<2>(inline,function(dce))),function<eager-inv>(gvn<no-pre>,early-cse,mine<a;b=1>)"
	if key, _ := edited.Key(); textOf(t, edited) != want || key != keyOf(t, registry, want) {
		t.Errorf("%s is not %s, or has another key", textOf(t, edited), want)
	}

	if got := textOf(t, parse(t, registry, "function(dce)").Prefix(0)); got != "" {
		t.Errorf("no pass at all is written as %s", got)
	}

	_, err = p.Rewrite(func(step pipeline.Step) []pipeline.Element {
		if step.Name() == "gvn" {
			return []pipeline.Element{globalDCE}
		}
		return []pipeline.Element{step}
	})
	if err == nil || !strings.Contains(err.Error(), "`globaldce` is a module pass") {
		t.Errorf("a module pass in a function pipeline gives %v", err)
	}
}

func TestLayoutKeepsTheMeaningOrWarns(t *testing.T) {
	registry := registryOf(t, llvm.V22())
	long := "simplifycfg<no-forward-switch-cond;no-switch-range-to-icmp;no-switch-to-lookup;keep-loops;no-hoist-common-insts;bonus-inst-threshold=2>"
	for spec, wantWarning := range map[string]bool{
		"function<eager-inv>(" + long + ",print<da><normalized-results>),internalize<preserve-gv=a b>": false,
		"internalize<preserve-gv=a  b>": true,
		"internalize<preserve-gv=a >":   true,
	} {
		warned := false
		formatted, err := pipeline.Format(spec, pipeline.Using(registry), pipeline.OnWarning(func(diag.Diagnostic) { warned = true }))
		if err != nil {
			t.Fatal(err)
		}
		changed := keyOf(t, registry, formatted) != keyOf(t, registry, spec)
		if warned != wantWarning || changed != wantWarning {
			t.Errorf("%s is laid out as %s; warned: %v, changed: %v", spec, formatted, warned, changed)
		}
	}
}
