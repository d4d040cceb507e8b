package nuphar_test

import (
	"fmt"
	"log"

	"github.com/pipeopt/pipeopt/passes/nuphar"
	"github.com/pipeopt/pipeopt/pipeline/config"
)

func Example() {
	options := nuphar.Pipeline.New()
	options.ParallelMinWorkloads.Set(64) // the default of a build with OpenMP
	settings := config.Settings("nuphar_codegen_target:avx2, nuphar_fast_math:POLYNORMIAL_MATH")
	if _, err := config.Load(nuphar.Pipeline, &options, config.Env(""), settings); err != nil {
		log.Fatal(err)
	}
	fmt.Println(options.Target.Get(), options.FastMath.Get())
	// Output: avx2 polynormial_math
}
