package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pipeopt/pipeopt/examples/minicc/ir"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/debug"
	"github.com/pipeopt/pipeopt/pipeline/tune"
)

// smallest varies the passes, and returns those that leave the fewest instructions.
func smallest(cmd *cobra.Command, passes *pipeline.Pipeline, vary []string, program string) (*pipeline.Pipeline, error) {
	space, err := tune.NewSpace(passes.Expand(), vary...)
	if err != nil {
		return nil, err
	}
	compiler := debug.Compiler[*ir.Module]{Runner: runner, Read: ir.Parse, Write: (*ir.Module).String}
	result, err := tune.Search(cmd.Context(), compiler, space, program, tune.Config[*ir.Module]{
		Measure: func(_ context.Context, m *ir.Module) (size float64, _ error) {
			for _, f := range m.Funcs() {
				size += float64(len(f.Body))
			}
			return size, nil
		},
	})
	if err != nil {
		return nil, err
	}
	fmt.Fprintln(cmd.ErrOrStderr(), result.String()+result.Best.String())
	return result.Best, nil
}
