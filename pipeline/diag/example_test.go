package diag_test

import (
	"os"

	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

func ExamplePrint() {
	fold := pipeline.MustDefine[struct{}](pipeline.Info{Name: "fold"}, nil)
	registry, _ := pipeline.NewRegistry(fold)
	_, err := registry.Parse("fold,flod", pipeline.Filename("--passes"))
	diag.Print(os.Stdout, err)
	// Output:
	// --passes:1:6: error: unknown pass `flod` [unknown-pass]
	//   fold,flod
	//        ^~~~
	//   hint: did you mean `fold`?
}
