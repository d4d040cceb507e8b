package cli_test

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/cli"
)

type unrollOptions struct {
	Factor pipeline.Option[int] `opt:"factor" default:"4" min:"2" help:"Copies of the loop's body"`
}

var unroll = pipeline.MustDefine[unrollOptions](pipeline.Info{Name: "unroll", Help: "Unroll loops"}, nil)

func ExampleCommands() {
	registry, _ := pipeline.NewRegistry(unroll)
	root := &cobra.Command{Use: "mycc"}
	root.AddCommand(cli.Commands(registry)...)

	root.SetArgs([]string{"canon", "unroll<factor=0x10>"})
	fmt.Println(cli.Execute(root)) // in a program: os.Exit(cli.Execute(root))
	// Output:
	// unroll{factor=16}
	// 0
}
