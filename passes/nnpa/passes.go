package nnpa

import (
	"github.com/pipeopt/pipeopt/passes/accel"
	"github.com/pipeopt/pipeopt/passes/internal/declare"
	"github.com/pipeopt/pipeopt/pipeline"
)

// ownPasses are the accelerator's passes. Each release of zDNN has its own, so
// that the release enters the key of a pass that is used alone, too.
type ownPasses struct {
	devicePlacement *pipeline.Definition[placementOptions]

	onnxToZHigh, rewriteForZHigh, zhighToONNX, zlowRewrite, zlowDummyOps *pipeline.Definition[declare.None]
	foldAllocs, constpropZHigh, propagateLayout, clipToDLFloat           *pipeline.Definition[declare.None]
}

func newOwnPasses(version string) *ownPasses {
	info := func(anchor, name, help string) pipeline.Info {
		return pipeline.Info{Name: name, Anchor: anchor, Version: version, Help: help}
	}
	plain := func(anchor, name, help string) *pipeline.Definition[declare.None] {
		return pipeline.MustDefineLazily[declare.None](info(anchor, name, help), nil)
	}
	return &ownPasses{
		devicePlacement: pipeline.MustDefineLazily[placementOptions](
			info(declare.Module, "device-placement", "Assign each op to the CPU or the accelerator"), nil),
		onnxToZHigh:     plain(declare.Module, "convert-onnx-to-zhigh", "Turn the ONNX ops that qualify into ZHigh"),
		rewriteForZHigh: plain(declare.Module, "rewrite-onnx-for-zhigh", "Recast ONNX ops so that they qualify"),
		zhighToONNX:     plain(declare.Func, "convert-zhigh-to-onnx", "Take back ops that gain nothing on the accelerator"),
		zlowRewrite:     plain(declare.Func, "zlow-rewrite", "Tidy ZLow code"),
		zlowDummyOps:    plain(declare.Module, "zlow-dummyop-for-multideref", "Make ZLow code ready for normalize-memrefs"),
		foldAllocs:      plain(declare.Func, "fold-std-alloc", "Fold allocations that hold only constants"),
		constpropZHigh:  plain(declare.Func, "constprop-zhigh", "Put constants in the accelerator's layout at compile time"),
		propagateLayout: plain(declare.Func, "zhigh-layout-prop", "Avoid changes of layout between ZHigh ops"),
		clipToDLFloat:   plain(declare.Func, "zhigh-clip-to-dlfloat", "Keep inputs within the range of dlfloat16"),
	}
}

// list returns the passes in the order of their registration.
func (own *ownPasses) list() []accel.Pass {
	return []accel.Pass{
		own.devicePlacement, own.onnxToZHigh, own.rewriteForZHigh, own.zhighToONNX, own.zlowRewrite,
		own.zlowDummyOps, own.foldAllocs, own.constpropZHigh, own.propagateLayout, own.clipToDLFloat,
	}
}

type placementOptions struct {
	Load          pipeline.Option[string] `opt:"load-config-file,file" help:"JSON file of rules that assign ops to devices"`
	Save          pipeline.Option[string] `opt:"save-config-file,nokey" help:"JSON file to record the assignment in"`
	MuchFasterWSU pipeline.Option[bool]   `opt:"use-much-faster-wsu" help:"Use MuchFasterOpsWSU, whatever the other switches say"`
	FasterWSU     pipeline.Option[bool]   `opt:"use-faster-wsu" help:"Use FasterOpsWSU, whatever use-faster says"`
	Faster        pipeline.Option[bool]   `opt:"use-faster" help:"Use FasterOps"`
}
