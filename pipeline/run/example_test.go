package run_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/cache"
	"github.com/pipeopt/pipeopt/pipeline/run"
)

func Example() {
	type line struct{ text string }
	type page struct{ lines []*line }
	upper := pipeline.MustDefine[struct{}](pipeline.Info{Name: "upper"}, nil)

	runner, err := run.New[*page]("page",
		run.Nest("line", func(p *page) []*line { return p.lines }),
		run.Simple(upper, func(l *line) { l.text = strings.ToUpper(l.text) }),
	)
	if err != nil {
		log.Fatal(err)
	}
	registry, _ := pipeline.NewRegistry(runner)
	_, err = registry.Parse("upper")
	fmt.Println(err)

	passes, _ := registry.Parse("line(upper)")
	ir := &page{lines: []*line{{"one"}, {"two"}}}
	err = runner.Run(context.Background(), passes, ir)
	fmt.Println(ir.lines[0].text, ir.lines[1].text, err)
	// Output:
	// 1:1: error: `upper` does not run on `page` [wrong-anchor]; nest it: `line(upper)`
	// ONE TWO <nil>
}

func ExampleIncremental() {
	type line struct{ text string }
	type page struct{ lines []*line }

	shout := pipeline.MustDefine[struct{}](pipeline.Info{Name: "shout", Version: "1"}, nil)
	results, _ := cache.Open(cache.Options{Memory: 1 << 20, MemoryOnly: true})
	runner, err := run.New[*page]("page",
		run.Nest("line", func(p *page) []*line { return p.lines }),
		run.Simple(shout, func(l *line) {
			fmt.Println("shouting", l.text)
			l.text += "!"
		}),
		run.Incremental("line", run.Memo[*line]{
			Cache:  results,
			Encode: func(l *line) ([]byte, error) { return []byte(l.text), nil },
			Decode: func(data []byte, l *line) error {
				l.text = string(data)
				return nil
			},
			Reads: func(context.Context, *line) ([]pipeline.KeyPart, error) { return nil, nil }, // only the line
		}),
	)
	if err != nil {
		log.Fatal(err)
	}
	registry, _ := pipeline.NewRegistry(runner)
	passes, _ := registry.Parse("line(shout)")
	for _, second := range []string{"two", "three"} {
		ir := &page{lines: []*line{{"one"}, {second}}}
		err = runner.Run(context.Background(), passes, ir)
		fmt.Println(ir.lines[0].text, ir.lines[1].text, err)
	}
	// Output:
	// shouting one
	// shouting two
	// one! two! <nil>
	// shouting three
	// one! three! <nil>
}

func ExampleAnalysis() {
	type page struct{ text string }

	words := run.NewAnalysis(func(_ context.Context, p *page) ([]string, error) {
		fmt.Println("splitting", p.text)
		return strings.Fields(p.text), nil
	})
	clip := pipeline.MustDefine[struct{}](pipeline.Info{Name: "clip"}, nil)
	repeat := pipeline.MustDefine[run.FixedPointOptions](pipeline.Info{Name: "repeat"}, nil)
	runner, err := run.New[*page]("page", run.FixedPoint(repeat),
		run.Changing(clip, func(ctx context.Context, p *page, _ *struct{}) (bool, error) {
			all, err := words.Of(ctx, p)
			if err != nil || len(all) < 2 {
				return false, err
			}
			p.text = strings.Join(all[1:], " ")
			return true, nil
		}),
	)
	if err != nil {
		log.Fatal(err)
	}
	registry, _ := pipeline.NewRegistry(runner)
	passes, _ := registry.Parse("repeat{body=clip},clip")
	fmt.Println(runner.Run(context.Background(), passes, &page{"a b c"}))
	// Output:
	// splitting a b c
	// splitting b c
	// splitting c
	// <nil>
}
