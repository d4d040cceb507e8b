package jitrt_test

import (
	"fmt"
	"log"

	"github.com/pipeopt/pipeopt/passes/jitrt"
)

// TensorFlow's own hash covers only vectorize, so it takes these two for the same.
func Example() {
	narrow, err := jitrt.Pipeline.Parse("pipeline<vectorize=true vector-size=8>")
	if err != nil {
		log.Fatal(err)
	}
	wide := narrow
	wide.VectorSize.Set(16)
	a, errA := jitrt.Pipeline.Hash(&narrow)
	b, errB := jitrt.Pipeline.Hash(&wide)
	fmt.Println(a == b, errA, errB)
	// Output: false <nil> <nil>
}
