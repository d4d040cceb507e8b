package pipeline_test

import (
	"testing"

	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/config"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

func define[T any]() error {
	_, err := pipeline.Define[T](pipeline.Info{Name: "p"}, nil)
	return err
}

type (
	number = pipeline.Option[int]
	text   = pipeline.Option[string]

	forgetful  struct{ Hidden int }
	wrongHook  struct{}
	embedsOnce struct{ number }
	recursive  struct {
		Next pipeline.ListOption[recursive] `opt:"next"`
	}
)

func (*wrongHook) Validate() bool { return true }

func TestBadDeclarations(t *testing.T) {
	for want, err := range map[string]error{
		"pipeline_test.forgetful.Hidden: int is not an Option": define[forgetful](),
		"Validate must be a func() error":                      define[wrongHook](),
		"holds itself":                                         define[recursive](),
		"int is not a struct":                                  define[int](),
		`opt:"name" is missing`:                                define[embedsOnce](),
		"*pipeline_test.shared is not an Option":               define[struct{ *shared }](),
		`.A: unknown tag "defualt"; did you mean`: define[struct {
			A number `opt:"a" defualt:"1"`
		}](),
		`unknown tag "Min"`: define[struct {
			A number `opt:"a" Min:"1"`
		}](),
		`unknown tag "hots"`: define[struct {
			A text `opt:"a" hots:"native"`
		}](),
		`write opt:"name,file"`: define[struct {
			A text `opt:"a" file:"true"`
		}](),
		`"default" has no effect here`: define[struct {
			shared `default:"1"`
		}](),
		`unknown flag "nokye"`: define[struct {
			A number `opt:"a,nokye"`
		}](),
		".A: bad default": define[struct {
			A number `opt:"a" default:"x"`
		}](),
		"zero value is not valid": define[struct {
			A number `opt:"a" min:"1"`
		}](),
		`.B: the name "a" is used twice`: define[struct {
			A number `opt:"a"`
			B number `opt:"b" alias:"a"`
		}](),
		"cannot hold []int": define[struct {
			A pipeline.Option[[]int] `opt:"a"`
		}](),
		"optional or required option has no default": define[struct {
			A number `opt:"a,optional" default:"1"`
		}](),
		"cannot go with nokey": define[struct {
			A text `opt:"a,file,nokey"`
		}](),
		"min needs a number": define[struct {
			A text `opt:"a" min:"1"`
		}](),
		"bad host": define[struct {
			A text `opt:"a" enum:"x,native" default:"x" host:"natve"`
		}](),
		`"a b" cannot be the name`: define[struct {
			A text `opt:"a b"`
		}](),
	} {
		wantError(t, err, want)
	}
}

func TestTagsOfOtherPackages(t *testing.T) {
	err := define[struct {
		shared `yaml:",inline"`
		A      number `json:"a" opt:"a" yaml:"a" toml:"a" xml:"a" env:"A" db:"a" ini:"a" hcl:"a" form:"a" mapstructure:"a"`
	}]()
	if err != nil {
		t.Error(err)
	}
}

func TestBadInfo(t *testing.T) {
	for want, info := range map[string]pipeline.Info{
		"cannot be the name of a pass": {Name: "a", Aliases: []string{"b,c"}},
		"not the name of an operation": {Name: "a", Anchor: "func func"},
		"has no builder":               {Name: "a", Opaque: true},
	} {
		_, err := pipeline.Define(info, func(*pipeline.Builder, *struct{}) {})
		wantError(t, err, want)
	}
}

func TestBind(t *testing.T) {
	type options struct {
		Rounds pipeline.Option[int64] `opt:"max-iterations,optional"`
	}
	d := must(pipeline.Bind[options](mlir.V22(), "canonicalize"))(t)
	o := d.New()
	o.Rounds.Set(3)
	if got, want := must(d.Key(&o))(t), keyOf(t, "canonicalize{max-iterations=3}"); got != want {
		t.Errorf("got\n%swant\n%s", got.Text(), want.Text())
	}
	_, err := d.Parse("canonicalize{top-down=0}")
	wantError(t, err, "cannot hold the option `top-down`")

	_, err = pipeline.Bind[options](mlir.V22(), "canonicalise")
	wantError(t, err, "did you mean `canonicalize`")
	_, err = pipeline.Bind[options](mlir.V22(), "inline")
	wantError(t, err, "has type uint32, not int64")
	_, err = pipeline.Bind[lowering](mlir.V22(), "nvvm-attach-target")
	wantError(t, err, "must be tagged optional")
}

func TestAllowedIntegers(t *testing.T) {
	type options struct {
		Lanes pipeline.Option[int32]      `opt:"lanes" default:"4" enum:"2,4,0x8"`
		Sizes pipeline.ListOption[uint64] `opt:"sizes" enum:"1,16"`
	}
	d := pipeline.MustDefine[options](pipeline.Info{Name: "p"}, nil)
	o := must(d.Parse("p{lanes=8 sizes=0x10,1}"))(t)
	_, err := d.Parse("p{lanes=3 sizes=1,2}")
	wantError(t, err, "`lanes` takes one of 2, 4, 8, not `3`", "`sizes` takes one of 1, 16, not `2`")
	o.Lanes.Set(3)
	_, err = d.Hash(&o)
	wantError(t, err, "one of 2, 4, 8")

	wantError(t, define[struct {
		A number `opt:"a" enum:"1,x"`
	}](), "bad enum")
	wantError(t, define[struct {
		A number `opt:"a" enum:"1,2"`
	}](), "zero value is not valid")
}

func TestDefaultOfAPipeline(t *testing.T) {
	type options struct {
		Body pipeline.Option[*pipeline.Pipeline] `opt:"body" default:"lower{fast}"`
	}
	wantError(t, define[options](), "Info.Using")
	d := pipeline.MustDefine[options](pipeline.Info{Name: "repeat", Using: mustRegistry(lower, cse)}, nil)
	o := d.New()
	if got := o.Body.Get().String(); got != "lower{fast=true}" {
		t.Errorf("the default is %s", got)
	}
	spelt := must(d.Parse("repeat{body=lower{fast=1}}"))(t)
	other := must(d.Parse("repeat{body=cse}"))(t)
	if key := must(d.Key(&o))(t); key != must(d.Key(&spelt))(t) || key == must(d.Key(&other))(t) {
		t.Errorf("the key does not follow the pipeline:\n%s", key.Text())
	}
	must(config.Load(d, &o, config.Spec("body=cse")))(t)
	if got := must(d.Text(&o))(t); got != "repeat{body=cse}" {
		t.Errorf("got %s", got)
	}

	// One struct may serve two definitions whose passes share a name.
	newer := pipeline.MustDefine[lowering](pipeline.Info{Name: "lower", Version: "2"}, nil)
	d2 := pipeline.MustDefine[options](pipeline.Info{Name: "repeat", Using: newer}, nil)
	o, o2 := d.New(), d2.New()
	if must(d.Key(&o))(t) == must(d2.Key(&o2))(t) {
		t.Error("two different defaults share a key")
	}
}

func TestBuilderWarns(t *testing.T) {
	d := pipeline.MustDefine(pipeline.Info{Name: "p"}, func(b *pipeline.Builder, o *lowering) {
		if o.Fast.Get() {
			b.Nest("func.func").Warn(diag.Diagnostic{Message: "nothing gets faster"})
		}
		b.Add(cse)
	})
	var got []string
	warn := pipeline.OnWarning(func(d diag.Diagnostic) { got = append(got, d.String()) })
	must(mustRegistry(d).Parse("p,p{fast}", warn))(t)
	if want := "1:3: warning: expanding `p`: nothing gets faster [advice]"; len(got) != 1 || got[0] != want {
		t.Errorf("got %q, want %q", got, want)
	}
	o := d.New()
	if result := must(config.Load(d, &o, config.Spec("fast")))(t); len(result.Warnings) != 1 {
		t.Errorf("Load warns %v", result.Warnings)
	}
	must(d.Key(&o))(t)
}
