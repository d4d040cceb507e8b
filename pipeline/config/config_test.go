package config_test

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/config"
)

func TestLayersOverrideInAnyOrder(t *testing.T) {
	t.Setenv("T_COUNT", "3")
	t.Setenv("T_SIZES", "3")
	layers := []config.Source{
		fromJSON(`{"count": 2, "sizes": [2], "sizes": [2]}`), config.Env("T_"),
		config.Settings("sizes:4, sizes:4, count:4"), gflags("--count=5|--sizes=5,5|--sizes|5"),
	}
	for top, want := range []struct {
		outcome string
		origin  config.Origin
	}{
		{"", config.Origin{Layer: config.LayerDefault}},
		{"count=2 sizes=2,2 ?repeated-option", config.Origin{Layer: config.LayerConfig, Place: "<json>:1:3"}},
		{"count=3 sizes=3 ?repeated-option", config.Origin{Layer: config.LayerEnv, Place: "$T_COUNT"}},
		{"count=4 sizes=4,4 ?repeated-option ?overridden ?overridden", config.Origin{Layer: config.LayerSettings, Place: "<settings>:1:19"}},
		{"count=5 sizes=5,5,5 ?repeated-option ?overridden ?overridden", config.Origin{Layer: config.LayerFlag, Place: "--count"}},
	} {
		var upward, downward []config.Source
		for i := range top {
			upward, downward = append(upward, layers[i]), append(downward, layers[top-1-i], nil)
		}
		for _, sources := range [][]config.Source{upward, downward} {
			if got := outcome(t, sources...); got != want.outcome {
				t.Errorf("%d layers give %q, want %q", top, got, want.outcome)
			}
			if _, result, _ := load(t, sources...); result.Origins["count"] != want.origin || len(result.Origins) != 17 {
				t.Errorf("%d layers give the origins %v, want %v for count", top, result.Origins, want.origin)
			}
		}
	}
}

func TestLaterSourceOfALayerReplaces(t *testing.T) {
	got := outcome(t,
		fromJSON(`{"sizes": [1], "extra": {"a": "1"}, "tile": {"width": 9}, "size-limit": 3, "fast": true}`),
		fromJSON(`{"sizes": [2], "extra": {"b": "2"}, "tile": {"height": 2}, "size-limit": null}`))
	if want := "extra=b=2 fast=true sizes=2 tile=height=2"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEveryProblemOfEverySourceIsReported(t *testing.T) {
	t.Setenv("T_PERCENT", "101")
	got := outcome(t, gflags("--fast|--quick|--cuont=2"), config.Env("T_"), config.Spec("level=O9"), fromJSON("{\n \"big\": -1}"))
	want := "!out-of-range@<json>:2:9 !out-of-range@$T_PERCENT:1:1 !bad-value@<spec>:1:7 !unknown-option@<flags>:1:16 ?deprecated"
	if got != want {
		t.Errorf(" got %s\nwant %s", got, want)
	}
}

func TestLoadStartsFromTheStruct(t *testing.T) {
	options := all.New()
	options.Count.Set(64)
	options.Sizes.Set(1, 2)
	if _, err := config.Load(all, &options, config.Spec("name=x sizes=3"), gflags("--count=z")); err == nil {
		t.Fatal("a bad count was taken")
	}
	if got := must(all.Text(&options)); got != "all{count=64 sizes=1,2}" {
		t.Errorf("after an error the options are %s", got)
	}
	must(config.Load(all, &options, config.Spec("name=x sizes=3")))
	if got := must(all.Text(&options)); got != "all{count=64 name=x sizes=3}" {
		t.Errorf("the options are %s", got)
	}
	for _, bad := range []*everything{nil, {}} {
		if _, err := config.Load(all, bad); err == nil || !strings.Contains(err.Error(), "New") {
			t.Errorf("options that did not come from New give %v", err)
		}
	}
}

type bounds struct {
	Low  pipeline.Option[int] `opt:"low,required"`
	High pipeline.Option[int] `opt:"high" default:"5"`
}

func (b *bounds) Validate() error {
	if b.Low.Get() > b.High.Get() {
		return errors.New("`high` is below `low`")
	}
	return nil
}

func TestRulesSeeOnlyTheFinalValues(t *testing.T) {
	def := pipeline.MustDefine[bounds](pipeline.Info{Name: "bounds"}, nil)
	for want, sources := range map[string][]config.Source{
		"bounds{high=20 low=9}":                            {config.Spec("bounds{low=9}"), gflags("--high=20")},
		"bounds{high=7 low=6}":                             {config.Spec("bounds<high=7>"), gflags("--low=6")},
		"bounds: error: the option `low` is required":      {gflags("--high=20")},
		"<spec>:1:8: error: `high` is below `low` [invali": {config.Spec("bounds{low=9}")},
	} {
		options := def.New()
		var got string
		if _, err := config.Load(def, &options, sources...); err != nil {
			got = err.Error()
		} else {
			got = must(def.Text(&options))
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestViewOfACatalogPass(t *testing.T) {
	type view struct {
		Pipelines pipeline.ListOption[*pipeline.Pipeline] `opt:"op-pipelines,optional"`
	}
	inline := pipeline.MustBind[view](mlir.V22(), "inline")
	options := inline.New()
	must(config.Load(inline, &options, fromJSON(`{"op-pipelines": ["func.func(cse,sccp)"]}`)))
	parsed := must(must(pipeline.NewRegistry(mlir.V22())).Parse("inline{op-pipelines=func.func(cse,sccp)}"))
	if must(inline.Key(&options)) != must(parsed.Key()) {
		t.Errorf("%s has another key than its text", must(inline.Text(&options)))
	}
	for flag, want := range map[string]string{
		"--max-iterations=2": "cannot hold the option `max-iterations`", "--op-pipelines=cse": "needs an anchor around it",
	} {
		if _, err := config.Load(inline, &options, gflags(flag)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", flag, err, want)
		}
	}
}

func TestOptionOfUnknownKindKeepsEachOccurrence(t *testing.T) {
	type view struct {
		Features pipeline.ListOption[string] `opt:"gpu-features,optional"`
	}
	def := pipeline.MustBind[view](mlir.V22(), "sparsifier")
	want := must(def.Parse("sparsifier{gpu-features=a,b gpu-features=c}"))
	for _, source := range []config.Source{
		gflags("--gpu-features|a,b|--gpu-features=c"), fromJSON(`{"gpu-features": ["a,b", "c"]}`), config.JSON(must(config.Marshal(def, &want))),
	} {
		options := def.New()
		must(config.Load(def, &options, source))
		if must(def.Key(&options)) != must(def.Key(&want)) {
			t.Errorf("got %q", options.Features.Get())
		}
	}
	if _, err := config.Load(def, &want, fromJSON(`{"gpu-features": []}`)); err == nil {
		t.Error("no occurrence was taken for a value")
	}
}

func TestListOfSwitches(t *testing.T) {
	type switches struct {
		On pipeline.ListOption[bool] `opt:"on"`
	}
	def := pipeline.MustDefine[switches](pipeline.Info{Name: "switches"}, nil)
	options := def.New()
	must(config.Load(def, &options, gflags("--on|--noon|--on=y,n")))
	if got := must(def.Text(&options)); got != "switches{on=true,false,true,false}" {
		t.Errorf("got %s", got)
	}
}

func TestMissingFile(t *testing.T) {
	inScratch(t, nil)
	options := all.New()
	if _, err := config.Load(all, &options, config.File("absent.json")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
	if got := outcome(t, config.File("")); got != "" {
		t.Errorf("the empty path gives %s", got)
	}
}

func TestLimits(t *testing.T) {
	huge := strings.Repeat(" ", 1<<20+1)
	inScratch(t, map[string]string{"huge": huge, "half": huge[:1<<19+1], "fits": "{}" + huge[3:]})
	t.Setenv("T_NAME", huge)
	t.Setenv("FLAGS_name", huge[:1<<16])
	sources := map[string]config.Source{
		"file": config.File("huge"), "JSON": fromJSON(huge), "variable": config.Env("T_"), "spec": config.Spec(huge),
		"settings": config.Settings(huge), "flags": gflags("--name=" + huge), "flag file": gflags("--flagfile=huge"),
		"flag files together": gflags("--flagfile=half,half"), "flags in a variable": config.LLVM{}.EnvFlags("T_NAME"),
		"variables together": gflags("--fromenv=name" + strings.Repeat(",name", 16)),
		"nested pipeline":    gflags("--then=" + strings.Repeat("any(", 100) + strings.Repeat(")", 100)),
	}
	if _, err := os.Stat("/dev/zero"); err == nil {
		sources["endless file"], sources["endless flag file"] = config.File("/dev/zero"), gflags("--flagfile=/dev/zero,/dev/zero")
	}
	for name, source := range sources {
		if _, _, problems := load(t, source); len(problems) != 1 || problems[0].Code != "limit" {
			t.Errorf("%s: got %v, want one passed limit", name, problems)
		}
	}
	if got := outcome(t, config.File("fits"), gflags("--flagfile=half")); got != "" {
		t.Errorf("input within the limit gives %s", got)
	}
}

// No spec can hold NUL, so no other source may give a value that does.
func TestNULIsRefused(t *testing.T) {
	for name, source := range map[string]config.Source{
		"settings": config.Settings("name:\x000"), "spec": config.Spec("name=\x000"), "flags": gflags("--words=a,\x00"),
		"JSON": fromJSON(`{"extra": {"\u0000": ""}}`), "llvm::cl": config.LLVM{}.Flags(argv("-name|\x00")),
	} {
		if _, _, problems := load(t, source); len(problems) != 1 || problems[0].Code != "encoding" {
			t.Errorf("%s: got %v", name, problems)
		}
	}
}

func TestManyErrorsAreCutShort(t *testing.T) {
	inScratch(t, map[string]string{"bad": strings.Repeat("--count=x\n", 90)})
	_, _, problems := load(t, gflags("--flagfile=bad,bad,bad"))
	if len(problems) != 101 || problems[100].Code != "too-many" {
		t.Errorf("got %d errors, the last of them %v", len(problems), problems[len(problems)-1])
	}
}
