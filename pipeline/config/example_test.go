package config_test

import (
	"flag"
	"fmt"
	"log"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/config"
)

type Options struct {
	Vectorize  pipeline.Option[bool]      `opt:"vectorize" group:"code" help:"Emit vector code"`
	VectorSize pipeline.Option[int64]     `opt:"vector-size" default:"8" min:"1" group:"code" help:"Lanes in a vector"`
	TileSizes  pipeline.ListOption[int64] `opt:"tile-sizes,optional" group:"code" help:"Shape of a tile"`
	DumpIR     pipeline.Option[bool]      `opt:"dump-ir,nokey" group:"debug" help:"Print the IR"`
}

var Lower = pipeline.MustDefine[Options](pipeline.Info{Name: "lower", Version: "1"}, nil)

func Example() {
	set := flag.NewFlagSet("mycc", flag.ExitOnError)
	flags := config.Bind(Lower, set)
	_ = set.Parse([]string{"--tile-sizes=2,2"}) // os.Args[1:]

	options := Lower.New()
	result, err := config.Load(Lower, &options,
		config.JSON([]byte(`{"vector-size": 16, "tile-sizes": [4, 4]}`)), // or config.File(path)
		config.Env("MYCC_"),
		config.Spec("lower{vectorize}"),
		flags,
	)
	for _, warning := range result.Warnings {
		log.Print(warning)
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(options.VectorSize.Get(), result.Origins["vector-size"]) // 16 {config <json>:1:3}
	fmt.Println(options.TileSizes.Get(), result.Origins["tile-sizes"])   // [2 2] {flag --tile-sizes}
	// Output:
	// 16 {config <json>:1:3}
	// [2 2] {flag --tile-sizes}
}

func ExampleLoad_errors() {
	options := Lower.New()
	_, err := config.Load(Lower, &options,
		config.Settings("vectorize:on, vector-size:0"),
		config.GFlags("mycc", []string{"--vectorise"}))
	fmt.Println(err)
	fmt.Println(options.Vectorize.Get())
	// Output:
	// <settings>:1:27: error: `0` is out of range for `vector-size` [out-of-range]; it takes at least 1
	// <flags>:1:1: error: unknown flag `--vectorise` [unknown-option]; did you mean `vectorize`?
	// false
}

func ExampleBind_cobra() {
	set := flag.NewFlagSet("", flag.ContinueOnError)
	flags := config.Bind(Lower, set)
	cmd := &cobra.Command{
		Use:  "mycc",
		Long: "Compile a model.\n\n" + config.Usage(set),
		RunE: func(*cobra.Command, []string) error {
			options := Lower.New()
			if _, err := config.Load(Lower, &options, flags); err != nil {
				return err
			}
			fmt.Println(options.Vectorize.Get(), options.VectorSize.Get())
			return nil
		},
	}
	cmd.Flags().AddGoFlagSet(set)
	set.VisitAll(func(f *flag.Flag) { cmd.Flag(f.Name).Hidden = true }) // Long has them in groups

	cmd.SetArgs([]string{"--vectorize", "--vector-size", "16"})
	if err := cmd.Execute(); err != nil {
		log.Fatal(err)
	}
	// Output: true 16
}

func ExampleUsage() {
	set := flag.NewFlagSet("mycc", flag.ExitOnError)
	set.String("config", "", "read options from `FILE`")
	config.Bind(Lower, set)
	fmt.Print(config.Usage(set))
	// Output:
	// Flags:
	//   --config FILE
	//         read options from FILE
	//
	// Flags (code):
	//   --vectorize
	//         Emit vector code
	//   --vector-size int
	//         Lanes in a vector (default 8; at least 1)
	//   --tile-sizes int,...
	//         Shape of a tile
	//
	// Flags (debug):
	//   --dump-ir
	//         Print the IR
}

func ExampleMarshal() {
	options := Lower.New()
	options.VectorSize.Set(16)
	data, err := config.Marshal(Lower, &options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(data))
	// Output:
	// {
	//   "dump-ir": false,
	//   "tile-sizes": null,
	//   "vector-size": 16,
	//   "vectorize": false
	// }
}
