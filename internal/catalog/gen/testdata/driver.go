// Driver compares what is built from generated code with what is parsed. The test
// adds the function run.
package main

import (
	"fmt"
	"log"

	"github.com/pipeopt/pipeopt/pipeline"
)

var compared int

func main() {
	run()
	fmt.Println(compared, "agree")
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func under(anchor string, e pipeline.Element) *pipeline.Pipeline {
	return must(pipeline.Build(func(b *pipeline.Builder) { b.Nest(anchor).Add(e) }))
}

func same(registry *pipeline.Registry, e pipeline.Element, spec string) {
	built, parsed := under("any", e), must(registry.Parse("any("+spec+")"))
	if a, b := must(built.Text()), must(parsed.Text()); a != b {
		log.Fatalf("built:  %s\nparsed: %s", a, b)
	}
	if a, b := must(built.Key()), must(parsed.Key()); a != b {
		log.Fatalf("built:\n%s\nparsed:\n%s", a.Text(), b.Text())
	}
	compared++
}
