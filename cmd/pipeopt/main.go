// Pipeopt parses, checks, formats and keys MLIR-style pass pipelines.
// Run `pipeopt help` for its commands.
package main

import (
	"os"

	"github.com/pipeopt/pipeopt/internal/base/signals"
	"github.com/pipeopt/pipeopt/internal/cli"
)

func main() {
	signals.EndInSilence()
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
