package glow_test

import (
	"fmt"
	"log"

	"github.com/pipeopt/pipeopt/passes/glow"
	"github.com/pipeopt/pipeopt/pipeline/config"
)

func Example() {
	options := glow.Pipeline.New()
	args := []string{"--noglow_log_partition", "--glow_backend_specific_opts", "a=1,b=2", "--enable-DRT"}
	result, err := config.Load(glow.Pipeline, &options, config.GFlags("glow", args))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(options.LogPartition.Get(), options.BackendSpecificOpts.Get(), options.EnableDRT.Get())
	fmt.Println(result.Warnings[0].Message)
	// Output:
	// false map[a:1 b:2] true
	// the option `enable-DRT` is deprecated
}
