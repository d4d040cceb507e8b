// Package nnpa declares onnx-mlir's accelerator for IBM's NNPA as of December
// 2023. It builds lists of passes; it transforms no IR.
//
// # Differences from upstream
//
//   - Upstream takes any first letter and a number from 16 for z16, so x86-64 passes. Here the
//     letter must be z or Z.
//   - Upstream lets the host's byte order decide whether constprop-zhigh runs. Here the option
//     host-byte-order does, and it is little unless you set it.
//   - Upstream's placement heuristic bypasses the options of its pass, so printed text loses it.
//     Here it is an option of device-placement.
//   - The flags -O3, --EmitLib and --EmitZHighIR belong to nameless options upstream. Here they are
//     also values of opt-level, emission-target and nnpa-emission-target.
//   - The four Instrument flags take no value upstream. Here they are booleans.
package nnpa

import (
	"github.com/pipeopt/pipeopt/passes/accel"
	"github.com/pipeopt/pipeopt/passes/internal/declare"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/config"
)

// Accelerator is NNPA with zDNN 1.0.1, the release that onnx-mlir pinned.
var Accelerator = New(accel.Version{Major: 1, Minor: 0, Patch: 1})

// Pipeline is nnpa, the pipeline of [Accelerator].
var Pipeline = Accelerator.Pipeline()

// New returns the accelerator for a release of zDNN.
func New(zdnn accel.Version) *accel.Accelerator[Options] {
	info := accel.Info{
		Name:      "NNPA",
		Version:   zdnn,
		Dialects:  []string{"zhigh", "zlow"},
		Libraries: []string{"RuntimeNNPA", "zdnn"},
		Alignment: map[string]int{"zTensor": 4096},
	}
	version := "1+" + info.ID()
	own := newOwnPasses(version)
	info.Passes = own.list()
	a, err := accel.New(info, pipeline.MustDefineLazily(pipeline.Info{
		Name: "nnpa", Anchor: declare.Module, Version: version,
		Help: "Compile an ONNX model for IBM's NNPA accelerator, as onnx-mlir does",
	}, own.build))
	if err != nil {
		panic(err) // no version can make the declaration wrong
	}
	return a
}

const flagsVariable = "ONNX_MLIR_FLAGS"

func dialect() config.LLVM {
	return config.LLVM{
		ValueFlags: []string{"opt-level", "emission-target", "nnpa-emission-target"},
		Unsplit:    []string{"maccel"},
	}
}

// Flags reads args as onnx-mlir does, with flags such as -O3 and --EmitZHighIR.
func Flags(args []string) config.Source { return dialect().Flags(args) }

// Env reads such flags from the variable ONNX_MLIR_FLAGS.
func Env() config.Source { return dialect().EnvFlags(flagsVariable) }

// FlagStyle says that the options are given as [Flags] and [Env] read them.
func (*Options) FlagStyle() config.Style {
	return config.Style{LLVM: dialect(), FlagsVariable: flagsVariable}
}
