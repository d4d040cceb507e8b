package api

import (
	"context"
	"flag"
	"reflect"
	"testing"

	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
	"github.com/pipeopt/pipeopt/pipeline/config"
	"github.com/pipeopt/pipeopt/pipeline/debug"
	"github.com/pipeopt/pipeopt/pipeline/diag"
	"github.com/pipeopt/pipeopt/pipeline/run"
)

type options struct {
	Size pipeline.Option[int] `opt:"size"`
}

// TestZeroValuesDoNotPanic calls every method of each zero value, with zero arguments.
func TestZeroValuesDoNotPanic(t *testing.T) {
	for _, zero := range []any{
		&pipeline.Builder{}, &pipeline.Definition[options]{}, &pipeline.Registry{}, &pipeline.Pipeline{}, &pipeline.Step{},
		&pipeline.Key{}, &pipeline.Option[int]{}, &pipeline.Option[*pipeline.Pipeline]{}, &pipeline.ListOption[options]{},
		&catalog.Catalog{}, &config.Service[options]{}, &config.Request[options]{}, &config.LLVM{},
		&run.Runner[int]{}, &run.Timer{}, &run.Flags{}, &run.Failure{}, &debug.Traced{}, &diag.Error{},
		(*pipeline.Builder)(nil), (*pipeline.Definition[options])(nil), (*pipeline.Registry)(nil), (*pipeline.Pipeline)(nil),
		(*catalog.Catalog)(nil), (*config.Service[options])(nil), (*run.Runner[int])(nil),
	} {
		value := reflect.ValueOf(zero)
		for i := range value.NumMethod() {
			t.Run(value.Type().String()+"."+value.Type().Method(i).Name, func(t *testing.T) {
				defer func() {
					if problem := recover(); problem != nil {
						t.Error(problem)
					}
				}()
				callWithZeros(value.Method(i))
			})
		}
	}
}

func callWithZeros(method reflect.Value) {
	var args []reflect.Value
	for i := range method.Type().NumIn() {
		args = append(args, reflect.Zero(method.Type().In(i)))
	}
	if method.Type().IsVariadic() {
		args = args[:len(args)-1]
	}
	method.Call(args)
}

func TestZeroValuesGiveErrors(t *testing.T) {
	var def pipeline.Definition[options]
	var o options
	errorOf := func(_ any, err error) error { return err }
	set := flag.NewFlagSet("", flag.ContinueOnError)
	valid := pipeline.MustDefine[options](pipeline.Info{Name: "p"}, nil)
	fresh := valid.New()
	for name, err := range map[string]error{
		"Parse":          errorOf(def.Parse("p")),
		"Key":            errorOf(def.Key(&o)),
		"Hash":           errorOf(def.Hash(&o)),
		"Text":           errorOf(def.Text(&o)),
		"Options":        errorOf(def.Options(pipeline.Step{})),
		"Build":          errorOf(pipeline.Build(func(b *pipeline.Builder) { b.Add(&def) })),
		"Registry.Parse": errorOf(new(pipeline.Registry).Parse("p")),
		"Bind":           errorOf(pipeline.Bind[options](&catalog.Catalog{}, "p")),
		"Load":           errorOf(config.Load(&def, &o)),
		"config.Bind":    errorOf(config.Load(valid, &fresh, config.Bind(&def, set))),
		"config.Marshal": errorOf(config.Marshal(&def, &o)),
		"NewService":     errorOf(config.NewService(&def, nil)),
		"Request":        errorOf(new(config.Service[options]).Request([]byte("{}"))),
		"Run":            new(run.Runner[int]).Run(context.Background(), nil, 0),
	} {
		if err == nil {
			t.Errorf("%s gives no error", name)
		}
	}
}
