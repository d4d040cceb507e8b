package main

import (
	"fmt"
	"log"
	"strings"

	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
)

// Example takes a spec from text to a key, and to the text for mlir-opt.
func Example() {
	registry, err := pipeline.NewRegistry(mlir.V22(), lower)
	if err != nil {
		log.Fatal(err)
	}
	passes, err := registry.Parse("builtin.module(cse, lower<vectorize tile-sizes=16,16>)")
	if err != nil {
		log.Fatal(err) // a *diag.Error, with every problem and its position
	}

	for step := range passes.Passes() {
		if o, err := tile.Options(step); err == nil {
			fmt.Println(step.Name(), step.Anchors(), o.Sizes.Get())
		}
	}

	key, err := passes.Key(
		pipeline.ReaderPart("input", strings.NewReader("module {}")),
		pipeline.Part("target", "x86-64-v3"),
	)
	if err != nil {
		log.Fatal(err)
	}
	text, err := passes.Expand().Text() // for mlir-opt --pass-pipeline
	if err != nil {
		log.Fatal(err)
	}

	start, _, _ := strings.Cut(text, "{")
	_, parts, _ := strings.Cut(key.Text(), "\npart ")
	fmt.Print(start, "\npart ", parts)
	// Output:
	// affine-loop-tile [builtin.module func.func] [16 16]
	// builtin.module(cse,one-shot-bufferize
	// part "input" file fd224b3138074712f643d5a52cd7ba0603dbb7a4f8a462a2f1cd8690e8b9286a
	// part "target" string "x86-64-v3"
}
