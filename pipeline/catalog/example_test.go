package catalog_test

import (
	"fmt"
	"log"

	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
)

// A catalog joins passes that are declared in Go.
func ExampleLoad() {
	report := pipeline.MustDefine[struct{}](pipeline.Info{Name: "report", Version: "1"}, nil)

	toy, err := catalog.Load("testdata/format-1.json")
	if err != nil {
		log.Fatal(err)
	}
	registry, err := pipeline.NewRegistry(toy, report)
	if err != nil {
		log.Fatal(err)
	}

	p, err := registry.Parse("func.func(toy-tile<sizes=4,0x10 peel>, report)")
	if err != nil {
		log.Fatal(err)
	}
	text, err := p.Text()
	fmt.Println(toy.ToolVersion(), text, err)
	// Output: toy 1.0 func.func(toy-tile{peel=true sizes=4,16},report) <nil>
}

// The text would usually come from a file that the program embeds.
func ExampleParse() {
	_, err := catalog.Parse(`{
  "format": 1,
  "tool": "toy 1.0",
  "passes": [
    {"name": "link", "options": [{"name": "lib", "type": "string", "files": true}]}
  ]
}`)
	fmt.Println(err)
	// Output: 5:68: error: an option has no field `files` [bad-catalog]; did you mean `file`?
}
