package declare

import (
	"sync"

	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
)

// Upstream returns a function that binds T to a pass of the built-in catalog.
// It does so on the first call, so that a program pays only for what it expands.
func Upstream[T any](name string) func() *pipeline.Definition[T] {
	return sync.OnceValue(func() *pipeline.Definition[T] { return pipeline.MustBind[T](mlir.V22(), name) })
}
