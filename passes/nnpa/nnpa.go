// Package nnpa declares onnx-mlir's accelerator for IBM's NNPA as of December
// 2023. It builds lists of passes; it transforms no IR.
package nnpa

import (
	"github.com/pipeopt/pipeopt/passes/accel"
	"github.com/pipeopt/pipeopt/passes/internal/declare"
	"github.com/pipeopt/pipeopt/pipeline"
)

// Accelerator is NNPA with zDNN 1.0.1, the release that onnx-mlir pinned.
var Accelerator = New(accel.Version{Major: 1, Minor: 0, Patch: 1})

// New returns the accelerator for a release of zDNN. Its pipeline is named nnpa.
func New(zdnn accel.Version) *accel.Accelerator[Options] {
	a, err := accel.Define(accel.Info{
		Name:      "NNPA",
		Version:   zdnn,
		Dialects:  []string{"zhigh", "zlow"},
		Libraries: []string{"RuntimeNNPA", "zdnn"},
		Alignment: map[string]int{"zTensor": 4096},
		Passes:    ownPasses(),
	}, pipeline.Info{
		Name: "nnpa", Anchor: declare.Module, Version: "1",
		Help: "Compile an ONNX model for IBM's NNPA accelerator, as onnx-mlir does",
	}, build)
	if err != nil {
		panic(err) // no version can make the declaration wrong
	}
	return a
}
