package debug_test

import (
	"context"
	"fmt"
	"log"
	"strconv"

	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/debug"
	"github.com/pipeopt/pipeopt/pipeline/run"
)

type sum struct{ value int }

type addOptions struct {
	N pipeline.Option[int] `opt:"n" default:"1"`
}

// calculator returns a compiler whose IR is one number, and a pipeline for it.
func calculator(spec string) (debug.Compiler[*sum], *pipeline.Pipeline) {
	add := pipeline.MustDefine[addOptions](pipeline.Info{Name: "add"}, nil)
	double := pipeline.MustDefine[struct{}](pipeline.Info{Name: "double"}, nil)
	invert := pipeline.MustDefine[struct{}](pipeline.Info{Name: "invert"}, nil)
	runner, err := run.New[*sum]("sum",
		run.Pass(add, func(_ context.Context, s *sum, o *addOptions) error {
			s.value += o.N.Get()
			return nil
		}),
		run.FixedPoint(pipeline.MustDefine[run.FixedPointOptions](pipeline.Info{Name: "repeat"}, nil)),
		run.Simple(double, func(s *sum) { s.value *= 2 }),
		run.Simple(invert, func(s *sum) { s.value = 100 / s.value }),
	)
	if err != nil {
		log.Fatal(err)
	}
	registry, _ := pipeline.NewRegistry(runner)
	passes, err := registry.Parse(spec)
	if err != nil {
		log.Fatal(err)
	}
	return debug.Compiler[*sum]{
		Runner: runner,
		Read: func(text string) (*sum, error) {
			value, err := strconv.Atoi(text)
			return &sum{value}, err
		},
		Write: func(s *sum) string { return strconv.Itoa(s.value) },
	}, passes
}

func ExampleTrace() {
	compiler, passes := calculator("add{n=-3},double,invert,add")
	report, err := debug.Trace(context.Background(), compiler, passes, "3")
	if err != nil {
		log.Fatal(err)
	}
	for _, pass := range report.Passes {
		fmt.Println(pass.Text, pass.Changed, pass.Failed, pass.IR)
	}
	// Output:
	// add{n=-3} true false 0
	// double false false 0
	// invert false true 0
}

func ExampleReduce() {
	compiler, passes := calculator("add{n=-3},double,double,invert,add")
	small, err := debug.Reduce(context.Background(), compiler, passes, "3", nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(small.Pipeline, small.Guilty)
	// Output: add{n=-3},invert invert
}
