package pipeline_test

import (
	"errors"
	"flag"
	"net/netip"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/pipeopt/pipeopt/passes/jitrt"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

func TestMain(m *testing.M) {
	// The command line, which is parsed later, can override these.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

type (
	level  string
	length int32
)

type inner struct {
	Size pipeline.Option[int]        `opt:"size" default:"2"`
	Tags pipeline.ListOption[string] `opt:"tags"`
}

type shared struct {
	Dump pipeline.Option[bool] `opt:"dump,nokey"`
}

// everything has an option of each type. Golden keys depend on it.
type everything struct {
	shared   `group:"debugging"`
	Flag     pipeline.Option[bool]                   `opt:"flag" alias:"f" oldname:"old-flag"`
	Maybe    pipeline.Option[bool]                   `opt:"maybe,optional"`
	Small    pipeline.Option[int8]                   `opt:"small" deprecated:"use count"`
	Count    pipeline.Option[int]                    `opt:"count" default:"8" min:"1" max:"64"`
	Big      pipeline.Option[int64]                  `opt:"big"`
	Unsigned pipeline.Option[uint64]                 `opt:"unsigned"`
	Length   pipeline.Option[length]                 `opt:"length"`
	Single   pipeline.Option[float32]                `opt:"single"`
	Double   pipeline.Option[float64]                `opt:"double" default:"0.5"`
	Label    pipeline.Option[string]                 `opt:"label"`
	Level    pipeline.Option[level]                  `opt:"level" enum:"none,some,aggressive" default:"some"`
	Wait     pipeline.Option[time.Duration]          `opt:"wait" default:"1s"`
	Address  pipeline.Option[netip.Addr]             `opt:"address,optional"`
	Defines  pipeline.Option[map[string]string]      `opt:"defines"`
	Inner    pipeline.Option[inner]                  `opt:"inner"`
	Then     pipeline.Option[*pipeline.Pipeline]     `opt:"then"`
	Sizes    pipeline.ListOption[int64]              `opt:"sizes,optional"`
	Flags    pipeline.ListOption[bool]               `opt:"flags"`
	Names    pipeline.ListOption[string]             `opt:"names" default:"a,b"`
	Inners   pipeline.ListOption[inner]              `opt:"inners"`
	Thens    pipeline.ListOption[*pipeline.Pipeline] `opt:"thens"`
}

type inputs struct {
	Library pipeline.Option[string]     `opt:"library,file"`
	Extra   pipeline.ListOption[string] `opt:"extra,file"`
	CPU     pipeline.Option[string]     `opt:"cpu" default:"generic" host:"native|*+host*"`
}

type lowering struct {
	Fast pipeline.Option[bool] `opt:"fast"`
}

var (
	all      = pipeline.MustDefine[everything](pipeline.Info{Name: "all", Aliases: []string{"everything"}, Version: "3"}, nil)
	innerDef = pipeline.MustDefine[inner](pipeline.Info{Name: "inner", Anchor: "func.func"}, nil)
	link     = pipeline.MustDefine[inputs](pipeline.Info{Name: "link", Version: "1"}, nil)
	retired  = pipeline.MustDefine[struct{}](pipeline.Info{Name: "retired", Deprecated: "use cse"}, nil)
	cse      = pipeline.MustBind[struct{}](mlir.V22(), "cse")
	lower    = pipeline.MustDefine(pipeline.Info{Name: "lower", Version: "1"}, func(b *pipeline.Builder, o *lowering) {
		options := innerDef.New()
		if o.Fast.Get() {
			options.Size.Set(16)
			b.Add(cse)
		}
		b.Nest("func.func").Add(innerDef.With(&options))
	})

	registry = mustRegistry(mlir.V22(), jitrt.Registry(), all, innerDef, link, retired, lower)
)

func mustRegistry(sources ...pipeline.Source) *pipeline.Registry {
	r, err := pipeline.NewRegistry(sources...)
	if err != nil {
		panic(err)
	}
	return r
}

// tester is a *testing.T or a *rapid.T.
type tester interface {
	Helper()
	Fatalf(string, ...any)
}

func must[T any](value T, err error) func(tester) T {
	return func(t tester) T {
		t.Helper()
		if err != nil {
			t.Fatalf("%v", err)
		}
		return value
	}
}

func parse(t tester, spec string, with ...pipeline.ParseOption) *pipeline.Pipeline {
	t.Helper()
	return must(registry.Parse(spec, with...))(t)
}

func keyOf(t tester, spec string, parts ...pipeline.KeyPart) pipeline.Key {
	t.Helper()
	return must(parse(t, spec, pipeline.AllowUnknown()).Key(parts...))(t)
}

func diagnostics(t tester, err error) []diag.Diagnostic {
	t.Helper()
	var invalid *diag.Error
	if !errors.As(err, &invalid) {
		t.Fatalf("the error is %v, want a *diag.Error", err)
	}
	return invalid.Diagnostics
}

func wantError(t tester, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("the error is %v, want one with %q", err, part)
		}
	}
}
