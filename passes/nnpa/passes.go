package nnpa

import (
	"github.com/pipeopt/pipeopt/passes/internal/declare"
	"github.com/pipeopt/pipeopt/pipeline"
)

// ownPasses returns the accelerator's passes in the order of their registration.
func ownPasses() []pipeline.Source {
	return []pipeline.Source{
		devicePlacement, onnxToZHigh, rewriteForZHigh, zhighToONNX, zlowRewrite, zlowDummyOps, foldAllocs,
		constpropZHigh, propagateLayout, clipToDLFloat,
	}
}

var (
	devicePlacement = declare.Pass[placementOptions](declare.Module, "device-placement", "Assign each op to the CPU or the accelerator")
	onnxToZHigh     = declare.Plain(declare.Module, "convert-onnx-to-zhigh", "Turn the ONNX ops that qualify into ZHigh")
	rewriteForZHigh = declare.Plain(declare.Module, "rewrite-onnx-for-zhigh", "Recast ONNX ops so that they qualify")
	zhighToONNX     = declare.Plain(declare.Func, "convert-zhigh-to-onnx", "Take back ops that gain nothing on the accelerator")
	zlowRewrite     = declare.Plain(declare.Func, "zlow-rewrite", "Tidy ZLow code")
	zlowDummyOps    = declare.Plain(declare.Module, "zlow-dummyop-for-multideref", "Make ZLow code ready for normalize-memrefs")
	foldAllocs      = declare.Plain(declare.Func, "fold-std-alloc", "Fold allocations that hold only constants")
	constpropZHigh  = declare.Plain(declare.Func, "constprop-zhigh", "Put constants in the accelerator's layout at compile time")
	propagateLayout = declare.Plain(declare.Func, "zhigh-layout-prop", "Avoid changes of layout between ZHigh ops")
	clipToDLFloat   = declare.Plain(declare.Func, "zhigh-clip-to-dlfloat", "Keep inputs within the range of dlfloat16")
)

type placementOptions struct {
	Load          pipeline.Option[string] `opt:"load-config-file,file" help:"JSON file of rules that assign ops to devices"`
	Save          pipeline.Option[string] `opt:"save-config-file,nokey" help:"JSON file to record the assignment in"`
	MuchFasterWSU pipeline.Option[bool]   `opt:"use-much-faster-wsu" help:"Use MuchFasterOpsWSU, whatever the other switches say"`
	FasterWSU     pipeline.Option[bool]   `opt:"use-faster-wsu" help:"Use FasterOpsWSU, whatever use-faster says"`
	Faster        pipeline.Option[bool]   `opt:"use-faster" help:"Use FasterOps"`
}
