package run_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/pipeopt/pipeopt/pipeline"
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
