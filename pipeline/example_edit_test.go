package pipeline_test

import (
	"fmt"
	"log"

	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
)

func ExampleRegistry_Options() {
	registry, err := pipeline.NewRegistry(mlir.V22())
	if err != nil {
		log.Fatal(err)
	}
	for _, option := range registry.Options("canonicalize") {
		if option.Enum != nil {
			fmt.Println(option.Name, option.Enum, option.Default)
		}
	}
	// Output: region-simplify [disabled normal aggressive] normal
}

func ExamplePipeline_Rewrite() {
	registry, err := pipeline.NewRegistry(mlir.V22())
	if err != nil {
		log.Fatal(err)
	}
	p, err := registry.Parse("func.func(affine-loop-tile{tile-sizes=4,4 separate},cse)")
	if err != nil {
		log.Fatal(err)
	}
	p, err = p.Rewrite(func(step pipeline.Step) []pipeline.Element {
		switch step.Name() {
		case "cse":
			return nil
		case "affine-loop-tile":
			step, _ = step.Set("tile-sizes", "8,8") // Rewrite returns any error
		}
		return []pipeline.Element{step}
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Text())
	// Output: func.func(affine-loop-tile{separate=true tile-sizes=8,8}) <nil>
}
