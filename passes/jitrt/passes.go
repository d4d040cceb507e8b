package jitrt

import (
	"github.com/pipeopt/pipeopt/passes/internal/declare"
	"github.com/pipeopt/pipeopt/pipeline"
)

// Registry returns both pipelines, and those of their passes that MLIR 22 lacks,
// for a registry of your own. To parse an expansion it needs an MLIR catalog too.
func Registry() *pipeline.Registry {
	return declare.Registry(
		Pipeline, Specialization,
		fission, producerVersion, shapeInference, legalizeTFControlFlow, legalizeTF, legalizeI1, optimizeBroadcasts,
		optimizeShapes, mergeAssuming, propagateBroadcasts, groupReductions, hloControlFlow, hloSort,
		hloToLinalg, hloToArithmetic, hloShapeOps, toSignless, simplifyShapes, lowerIndexCast, fusion,
		detensorize, tileReduction, tileTranspose, tileCwise, peelLoops, fuseFill, tileFill, vectorizeTiles,
		initToAlloc, oneShotBufferize, bufferizeCompute, bufferizeLoops, finalBufferize, deallocate,
		forwardBuffers, removeCopies, loopsToSCF, lowerTranspose, rewriteMultiReduction, approximateMath,
	)
}

var (
	fission               = declare.Plain(declare.Func, "tf-jitrt-fission", "Split fused TensorFlow ops into simple ones")
	producerVersion       = declare.Plain(declare.Module, "tf-jitrt-add-producer-version", "Set the module's tf.versions attribute to producer 0")
	shapeInference        = declare.Pass[shapeInferenceOptions](declare.Module, "tf-shape-inference", "Refine the shapes of TensorFlow ops")
	legalizeTFControlFlow = declare.Plain(declare.Module, "xla-legalize-tf-control-flow", "Turn TensorFlow control flow into HLO")
	legalizeTF            = declare.Pass[legalizeTFOptions](declare.Func, "xla-legalize-tf", "Turn TensorFlow ops into HLO")
	legalizeI1            = declare.Plain(declare.Module, "tf-jitrt-legalize-i1-types", "Store boolean tensor elements as bytes")
	optimizeBroadcasts    = declare.Pass[broadcastOptions](declare.Func, "tf-jitrt-symbolic-shape-optimization", "Resolve broadcasts and their constraints from symbolic shapes")
	optimizeShapes        = declare.Plain(declare.Func, "symbolic-shape-optimization", "Simplify ops whose symbolic shapes are known")
	mergeAssuming         = declare.Plain(declare.Func, "mhlo-merge-assuming-ops", "Join regions that assume shape constraints")
	propagateBroadcasts   = declare.Plain(declare.Func, "mhlo-broadcast-propagation", "Move broadcasts ahead of elementwise ops")
	groupReductions       = declare.Pass[groupReductionsOptions](declare.Func, "group-reduction-dimensions", "Reshape reductions to one or two dimensions")
	hloControlFlow        = declare.Plain(declare.Func, "mhlo-legalize-control-flow", "Lower HLO control flow")
	hloSort               = declare.Plain(declare.Func, "hlo-legalize-sort", "Lower HLO sorts")
	hloToLinalg           = declare.Plain(declare.Func, "hlo-legalize-to-linalg", "Lower HLO ops to linalg")
	hloToArithmetic       = declare.Plain(declare.Module, "hlo-legalize-to-arithmetic", "Lower HLO ops to arithmetic")
	hloShapeOps           = declare.Plain(declare.Func, "hlo-legalize-shapeops-to-standard", "Lower HLO's shape ops")
	toSignless            = declare.Plain(declare.Module, "convert-to-signless", "Drop the sign from integer types")
	simplifyShapes        = declare.Plain(declare.Func, "shape-simplification", "Fold shape computations")
	lowerIndexCast        = declare.Plain(declare.Func, "lower-index-cast", "Lower index casts of tensors")
	fusion                = declare.Plain(declare.Func, "tf-jitrt-fusion", "Fuse linalg ops on tensors")
	detensorize           = declare.Plain(declare.Func, "tf-jitrt-detensorize-linalg", "Turn linalg ops on 0-D tensors into scalar code")
	tileReduction         = declare.Pass[tileReductionOptions](declare.Func, "tf-jitrt-tile-reduction", "Tile reductions")
	tileTranspose         = declare.Plain(declare.Func, "tf-jitrt-tile-transpose", "Tile transposes")
	tileCwise             = declare.Pass[tileOptions](declare.Func, "tf-jitrt-tile-cwise", "Tile elementwise ops")
	peelLoops             = declare.Plain(declare.Func, "tf-jitrt-peel-tiled-loops", "Split incomplete last tiles off their loops")
	fuseFill              = declare.Plain(declare.Func, "tf-jitrt-fuse-fill-into-tiled-reduction", "Move a reduction's initial fill into its loop")
	tileFill              = declare.Pass[tileOptions](declare.Func, "tf-jitrt-tile-fill", "Tile fills")
	vectorizeTiles        = declare.Plain(declare.Func, "tf-jitrt-vectorize-tiled-ops", "Turn tiles into vector code")
	initToAlloc           = declare.Plain(declare.Func, "linalg-init-tensor-to-alloc-tensor", "Turn empty tensors into allocations")
	oneShotBufferize      = declare.Plain(declare.Module, "hlo-one-shot-bufferize", "Turn all tensors into buffers in one pass")
	bufferizeCompute      = declare.Plain(declare.Module, "computeop-and-func-bufferize", "Give compute ops and functions buffers")
	bufferizeLoops        = declare.Plain(declare.Func, "gml-tiled-loop-bufferize", "Give tiled loops buffers")
	finalBufferize        = declare.Pass[finalBufferizeOptions](declare.Module, "final-bufferize", "Give the remaining tensors buffers")
	deallocate            = declare.Plain(declare.Func, "buffer-deallocation", "Free buffers after their last use (JitRt's; MLIR 22 has no such pass)")
	forwardBuffers        = declare.Plain(declare.Func, "tf-jitrt-linalg-trivial-buffer-forwarding", "Reuse an input buffer for the output where that is safe")
	removeCopies          = declare.Plain(declare.Func, "tf-jitrt-linalg-trivial-copy-removal", "Drop needless buffer copies")
	loopsToSCF            = declare.Plain(declare.Func, "gml-st-to-scf", "Lower tiled loops to scf")
	lowerTranspose        = declare.Plain(declare.Func, "tf-jitrt-lower-vector-transpose", "Lower vector transposes")
	rewriteMultiReduction = declare.Plain(declare.Func, "tf-jitrt-rewrite-vector-multi-reduction", "Break up vector reductions over several dimensions")
	approximateMath       = declare.Pass[mathOptions](declare.Func, "tf-jitrt-math-approximation", "Replace math ops with approximations")
)

var (
	canonicalize          = declare.Upstream[declare.None]("canonicalize")
	cse                   = declare.Upstream[declare.None]("cse")
	inline                = declare.Upstream[declare.None]("inline")
	lowerShapes           = declare.Upstream[declare.None]("shape-to-shape-lowering")
	shapeToStd            = declare.Upstream[declare.None]("convert-shape-to-std")
	shapeConstraints      = declare.Upstream[declare.None]("convert-shape-constraints")
	resolveDims           = declare.Upstream[declare.None]("resolve-shaped-type-result-dims")
	complexToStandard     = declare.Upstream[declare.None]("convert-complex-to-standard")
	bufferizationToMemRef = declare.Upstream[declare.None]("convert-bufferization-to-memref")
	vectorToSCF           = declare.Upstream[vectorToSCFOptions]("convert-vector-to-scf")
)

type vectorToSCFOptions struct {
	FullUnroll pipeline.Option[bool] `opt:"full-unroll,optional"`
}

type shapeInferenceOptions struct {
	MaxIterations pipeline.Option[int64] `opt:"max-iterations" default:"10" help:"Rounds of refinement to allow"`
}

type legalizeTFOptions struct {
	AllowPartial pipeline.Option[bool]   `opt:"allow-partial-conversion" help:"Succeed even if some ops stay unconverted"`
	LegalizeCHLO pipeline.Option[bool]   `opt:"legalize-chlo" default:"true" help:"Lower CHLO ops as well"`
	UseFallback  pipeline.Option[bool]   `opt:"use-tf2xla-fallback" help:"Fall back on the TF2XLA kernels"`
	DeviceType   pipeline.Option[string] `opt:"device-type" default:"INVALID_DEVICE_TYPE" help:"Device whose TF2XLA kernels are used"`
	PreferTF2XLA pipeline.Option[bool]   `opt:"prefer-tf2xla" help:"Try the TF2XLA kernels first"`
}

type broadcastOptions struct {
	OnlyConstraints pipeline.Option[bool] `opt:"optimize-only-constraints" help:"Resolve the constraints and leave the broadcasts"`
}

type groupReductionsOptions struct {
	PreferColumns pipeline.Option[bool] `opt:"prefer-columns-reductions" default:"true" help:"Given the choice, reduce columns and not rows"`
}

type tileReductionOptions struct {
	VectorSize pipeline.Option[int64]     `opt:"reduction-vector-size" default:"8" min:"1" help:"Lanes in a vector"`
	Tile1D     pipeline.Option[int64]     `opt:"reduction-1d-tile-size" default:"32" min:"1" help:"Tile length of a 1-D reduction"`
	Tiles2D    pipeline.ListOption[int64] `opt:"reduction-2d-tile-sizes,optional" min:"0" help:"The two tile sizes of a 2-D reduction"`
}

func (o *tileReductionOptions) Validate() error {
	return checkReduction("reduction-vector-size", o.VectorSize, o.Tile1D, o.Tiles2D)
}

type tileOptions struct {
	Size pipeline.Option[int64] `opt:"cwise-tile-size" default:"8" min:"1" help:"Width of a tile"`
}

type finalBufferizeOptions struct {
	Alignment pipeline.Option[uint64] `opt:"alignment" default:"64" help:"Buffers start at a multiple of this many bytes"`
}

type mathOptions struct {
	Ops pipeline.ListOption[string] `opt:"oplist" help:"The ops to approximate, or all"`
}
