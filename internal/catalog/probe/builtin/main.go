// Builtin writes a built-in catalog for `go generate`: an import of the tool,
// without its help sentences.
//
//	builtin TOOL FILE
package main

import (
	"context"
	"log"
	"os"

	"github.com/pipeopt/pipeopt/internal/catalog/probe"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: builtin TOOL FILE")
	}
	result, err := probe.Import(context.Background(), os.Args[1], probe.Config{})
	if err != nil {
		log.Fatal(err)
	}
	for _, problem := range result.Problems {
		log.Print(problem)
	}
	if err := os.WriteFile(os.Args[2], []byte(result.Encode(false)), 0o644); err != nil { //nolint:gosec // a source file
		log.Fatal(err)
	}
}
