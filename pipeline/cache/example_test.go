package cache_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/cache"
)

func ExampleCache_Do() {
	dir, err := os.MkdirTemp("", "cache")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	ctx := context.Background()
	compile := func(context.Context) ([]byte, error) { return []byte("code"), nil }
	registry, _ := pipeline.NewRegistry(mlir.V22())

	store, err := cache.Open(cache.Options{Dir: dir})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, spec := range []string{"canonicalize{max-iterations=16}", "canonicalize<max-iterations=0x10>"} {
		passes, _ := registry.Parse(spec)
		key, _ := passes.Key(pipeline.Part("input", "module {}"))
		output, hit, err := store.Do(ctx, key, compile)
		fmt.Println(string(output), hit, err)
	}
	// Output:
	// code false <nil>
	// code true <nil>
}
