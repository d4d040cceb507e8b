package llvm_test

import (
	"fmt"
	"log"

	"github.com/pipeopt/pipeopt/passes/llvm"
	"github.com/pipeopt/pipeopt/pipeline"
)

func ExampleV22() {
	registry, err := pipeline.NewRegistry(llvm.V22())
	if err != nil {
		log.Fatal(err)
	}
	p, err := registry.Parse("globaldce,sroa,gvn<pre;no-pre>")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Text())

	_, err = registry.Parse("sroa,globaldce")
	fmt.Println(err)
	// Output:
	// globaldce,function(sroa),function(gvn<no-pre>) <nil>
	// 1:6: error: `globaldce` is a module pass, but the function pass `sroa` comes first, which makes this a function pipeline [wrong-anchor]; write `function(sroa),globaldce`
}

// A compiler builds the text for LLVMRunPasses from typed options. The command
// `pipeopt catalog gen --catalog llvm-22` writes such structs and definitions.
func Example_build() {
	type GVN struct {
		Pre pipeline.Option[bool] `opt:"pre,optional"`
	}
	gvn := pipeline.MustBind[GVN](llvm.V22(), "gvn")
	licm := pipeline.MustBind[struct{}](llvm.V22(), "licm")

	options := gvn.New()
	options.Pre.Set(false)
	p, err := pipeline.Build(func(b *pipeline.Builder) {
		function := b.Nest("function<eager-inv>")
		function.Add(gvn.With(&options))
		function.Nest("loop-mssa").Add(licm)
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Text())
	// Output: function<eager-inv>(gvn<no-pre>,loop-mssa(licm)) <nil>
}
