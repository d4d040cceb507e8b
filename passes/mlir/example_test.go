package mlir_test

import (
	"fmt"
	"log"

	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
)

func ExampleV22() {
	registry, err := pipeline.NewRegistry(mlir.V22())
	if err != nil {
		log.Fatal(err)
	}
	p, err := registry.Parse("builtin.module(func.func(cse, canonicalize{top-down=0 max-iterations=0x3}))")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Text())
	// Output: builtin.module(func.func(cse,canonicalize{max-iterations=3 top-down=false})) <nil>
}

// Which releases have a pass?
func ExampleLookup() {
	for _, name := range mlir.Names() {
		release, _ := mlir.Lookup(name)
		registry, err := pipeline.NewRegistry(release)
		if err != nil {
			log.Fatal(err)
		}
		_, found := registry.Lookup("finalizing-bufferize")
		fmt.Println(name, found)
	}
	// Output:
	// mlir-16 true
	// mlir-17 true
	// mlir-19 true
	// mlir-20 false
	// mlir-21 false
	// mlir-22 false
}
