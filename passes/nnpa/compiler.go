package nnpa

import (
	"github.com/pipeopt/pipeopt/passes/internal/declare"
	"github.com/pipeopt/pipeopt/pipeline"
)

// Borrowed returns what the pipeline takes from onnx-mlir, the compiler that the
// accelerator plugs into: seven passes, and three stages that stay unexpanded. A
// registry of your own needs them, and an MLIR catalog, to parse an expansion.
func Borrowed() *pipeline.Registry {
	return declare.Registry(
		simplifyShapeOps, inferShapes, constpropONNX, hybridTransform, scrubDisposable, instrument,
		krnlToAffine,
		onnxToMLIR, onnxToKrnl, krnlToLLVM,
	)
}

var (
	simplifyShapeOps = declare.Plain(declare.Module, "simplify-shape-related-ops-onnx", "Fold ONNX ops that compute shapes")
	inferShapes      = declare.Plain(declare.Func, "shape-inference", "Refine the shapes of ONNX ops")
	constpropONNX    = declare.Plain(declare.Func, "constprop-onnx", "Evaluate ONNX ops on constants")
	hybridTransform  = declare.Pass[hybridOptions](declare.Func, "onnx-hybrid-transform", "Infer shapes and simplify ONNX ops in one pass")
	scrubDisposable  = declare.Plain(declare.Module, "scrub-disposable", "Turn disposable constants into dense ones")
	instrument       = declare.Pass[instrumentOptions](declare.Func, "instrument", "Put probes around chosen ops")
	krnlToAffine     = declare.Plain(declare.Func, "convert-krnl-to-affine", "Lower Krnl loops to affine ones")

	onnxToMLIR = stage[onnxToMLIROptions]("onnx-to-mlir-stage", "The generic stage that prepares an ONNX graph")
	onnxToKrnl = stage[onnxToKrnlOptions]("onnx-to-krnl-stage", "The generic stage that lowers ONNX to Krnl, and ZHigh to ZLow")
	krnlToLLVM = stage[krnlToLLVMOptions]("krnl-to-llvm-stage", "The generic stage that lowers Krnl and ZLow to LLVM")

	canonicalize     = declare.Upstream[declare.None]("canonicalize")
	cse              = declare.Upstream[declare.None]("cse")
	symbolDCE        = declare.Upstream[declare.None]("symbol-dce")
	normalizeMemRefs = declare.Upstream[declare.None]("normalize-memrefs")
)

func stage[T any](name, help string) *pipeline.Definition[T] {
	info := pipeline.Info{Name: name, Anchor: declare.Module, Version: "1", Help: help, Opaque: true}
	return pipeline.MustDefineLazily[T](info, nil)
}

type onnxToMLIROptions struct {
	TargetCPU pipeline.Option[bool] `opt:"target-cpu" default:"true" help:"Apply the convolution rewrite that suits only a CPU"`
}

type onnxToKrnlOptions struct {
	OptLevel pipeline.Option[OptLevel] `opt:"opt-level" default:"O0" enum:"O0,O1,O2,O3" help:"How hard to optimize"`
	CSE      pipeline.Option[bool]     `opt:"enable-cse" help:"Merge common subexpressions"`
}

type krnlToLLVMOptions struct {
	CSE pipeline.Option[bool] `opt:"enable-cse" help:"Merge common subexpressions"`
}

type hybridOptions struct {
	ShapeInference      pipeline.Option[bool]    `opt:"shape-inference" default:"true" help:"Refine shapes"`
	Canonicalization    pipeline.Option[bool]    `opt:"canonicalization" default:"true" help:"Bring ops to their canonical form"`
	ConstantPropagation pipeline.Option[bool]    `opt:"constant-propagation" default:"true" help:"Evaluate ops on constants"`
	Decomposition       pipeline.Option[bool]    `opt:"decomposition" default:"true" help:"Break composite ops up"`
	Recomposition       pipeline.Option[bool]    `opt:"recomposition" default:"true" help:"Form composite ops from their parts"`
	RewritesOffset      pipeline.Option[int32]   `opt:"max-num-rewrites-offset" default:"20" help:"The fixed part of the rewrite budget"`
	RewritesMultiplier  pipeline.Option[float32] `opt:"max-num-rewrites-multiplier" default:"0.2" help:"The part of the rewrite budget that grows with the function"`
}

type instrumentOptions struct {
	Ops    pipeline.Option[string] `opt:"instrument-ops" help:"Patterns for the names of the ops to probe"`
	Before pipeline.Option[bool]   `opt:"instrument-before" help:"Put a probe before each such op"`
	After  pipeline.Option[bool]   `opt:"instrument-after" help:"Put a probe after each such op"`
	Time   pipeline.Option[bool]   `opt:"report-time" help:"Have probes report the time"`
	Memory pipeline.Option[bool]   `opt:"report-memory" help:"Have probes report the memory in use"`
}
