package pipeline_test

import (
	"testing"

	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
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
