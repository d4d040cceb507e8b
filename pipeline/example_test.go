package pipeline_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

func Example() {
	type Options struct {
		Vectorize  pipeline.Option[bool]      `opt:"vectorize"`
		VectorSize pipeline.Option[int64]     `opt:"vector-size" default:"8" min:"1"`
		TileSizes  pipeline.ListOption[int64] `opt:"tile-sizes,optional"`
	}
	tile := pipeline.MustDefine[Options](pipeline.Info{Name: "tile", Version: "1"}, nil)

	opts, err := tile.Parse("tile<vectorize tile-sizes=4,4>")
	if err != nil {
		log.Fatal(err)
	}
	key, err := tile.Key(&opts, pipeline.Part("target", "avx2"))
	fmt.Println(opts.VectorSize.Get(), opts.TileSizes.Get(), key, err)
	// Output: 8 [4 4] 9049b72e1eaa704f <nil>
}

type TileOptions struct {
	Size pipeline.Option[int] `opt:"size" default:"32" min:"1" help:"Iterations in a tile"`
}

type SpeedOptions struct {
	Level pipeline.Option[int] `opt:"level" default:"1" max:"3" help:"How hard to try"`
}

var (
	Tile  = pipeline.MustDefine[TileOptions](pipeline.Info{Name: "tile", Anchor: "func.func", Version: "1"}, nil)
	CSE   = pipeline.MustBind[struct{}](mlir.V22(), "cse")
	Speed = pipeline.MustDefine(pipeline.Info{Name: "speed", Version: "1"}, buildSpeed)
)

func buildSpeed(b *pipeline.Builder, o *SpeedOptions) {
	if level := o.Level.Get(); level > 1 {
		tile := Tile.New()
		tile.Size.Set(32 * level)
		b.Nest("func.func").Add(Tile.With(&tile))
	}
	b.Add(CSE)
}

func ExampleRegistry_Parse() {
	registry, err := pipeline.NewRegistry(mlir.V22(), Tile, Speed)
	if err != nil {
		log.Fatal(err)
	}
	p, err := registry.Parse("builtin.module(speed<level=2>, symbol-dce)")
	if err != nil {
		log.Fatal(err)
	}
	for step := range p.Passes() {
		fmt.Println(step.Anchors(), step.Name())
		if tile, err := Tile.Options(step); err == nil {
			fmt.Println("  size", tile.Size.Get())
		}
	}
	fmt.Println(p.Expand().Text())
	// Output:
	// [builtin.module func.func] tile
	//   size 64
	// [builtin.module] cse
	// [builtin.module] symbol-dce
	// builtin.module(func.func(tile{size=64}),cse,symbol-dce) <nil>
}

func ExampleBuild() {
	p, err := pipeline.Build(func(b *pipeline.Builder) {
		module := b.Nest("builtin.module")
		module.Nest("func.func").Add(Tile, CSE)
		module.Add(Speed)
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Text())
	// Output: builtin.module(func.func(tile,cse),speed) <nil>
}

func ExampleBind() {
	type Options struct {
		Rounds pipeline.Option[int64] `opt:"max-iterations,optional"`
	}
	canonicalize, err := pipeline.Bind[Options](mlir.V22(), "canonicalize")
	if err != nil {
		log.Fatal(err)
	}
	opts := canonicalize.New()
	opts.Rounds.Set(3)
	fmt.Println(canonicalize.Text(&opts))
	// Output: canonicalize{max-iterations=3} <nil>
}

func ExampleKey_Text() {
	opts := Tile.New()
	key, err := Tile.Key(&opts, pipeline.Part("target", "avx2"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(key.Text())
	// Output:
	// pipeopt-key 1
	// pass tile version "1"
	//   option size = 32
	// part "target" string "avx2"
}

func ExampleOnWarning() {
	warn := pipeline.OnWarning(func(d diag.Diagnostic) { fmt.Println(d) })
	_, err := Tile.Parse("tile{size=010 sise=4}", warn)
	var invalid *diag.Error
	if errors.As(err, &invalid) {
		for _, d := range invalid.Diagnostics {
			fmt.Println(d.Code, d.Start.Column, d.Hint)
		}
	}
	// Output:
	// 1:11: warning: `010` is octal, so it means 8 [octal]
	// unknown-option 15 did you mean `size`?
}

func ExampleFormat() {
	text, err := pipeline.Format("builtin.module(func.func(cse,mine<fast>))")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(text)
	// Output:
	// builtin.module(
	//   func.func(
	//     cse,
	//     mine<fast>
	//   )
	// )
}

func ExampleMustDefineLazily() {
	type Options struct {
		Factor pipeline.Option[int] `opt:"factor" default:"4"`
	}
	unroll := pipeline.MustDefineLazily[Options](pipeline.Info{Name: "unroll", Version: "1"}, nil)
	fmt.Println(unroll.New().Factor.Get()) // the tags are read here
	// Output: 4
}
