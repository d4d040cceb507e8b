package tool_test

import (
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/tool"
)

func ExamplePart() {
	compiler, err := tool.Part("compiler", "go")
	if errors.Is(err, tool.ErrNoIdentity) {
		// A script, or not Linux: name the build in some other way.
		compiler, err = pipeline.Part("compiler", "build 4711"), nil
	}
	if err != nil {
		log.Fatal(err)
	}
	var passes *pipeline.Pipeline
	key, err := passes.Key(compiler)
	fmt.Println(strings.Contains(key.Text(), `part "compiler"`), err)
	// Output: true <nil>
}

func ExampleSelf() {
	driver, err := tool.Self("driver")
	if err != nil {
		log.Fatal(err)
	}
	var passes *pipeline.Pipeline
	key, err := passes.Key(driver)
	fmt.Println(strings.Contains(key.Text(), `part "driver" string "sha256:`), err)
	// Output: true <nil>
}
