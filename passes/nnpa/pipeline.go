package nnpa

import (
	"github.com/pipeopt/pipeopt/passes/internal/declare"
	"github.com/pipeopt/pipeopt/pipeline"
)

func (own *ownPasses) build(b *pipeline.Builder, o *Options) {
	s := declare.NewSequence(b)
	emit, stop := o.Emit.Get(), o.StopAt.Get()
	if emit == EmitONNXBasic {
		return
	}
	s.Module(declare.With(onnxToMLIR, func(p *onnxToMLIROptions) { p.TargetCPU.Set(false) }), own.placement(o))
	if emit == EmitONNXIR {
		return
	}
	own.lowerToZHigh(s, o)
	if stop == EmitZHighIR {
		return
	}
	s.Module(canonicalize(), declare.With(onnxToKrnl, func(p *onnxToKrnlOptions) {
		p.OptLevel.Set(o.OptLevel.Get())
		p.CSE.Set(true)
	}))
	if stop == EmitZNONE {
		own.optimizeZLow(s)
	}
	probe(s, o, LevelZLow)
	if stop == EmitZNONE && emit != EmitMLIR {
		s.Module(declare.With(krnlToLLVM, func(p *krnlToLLVMOptions) { p.CSE.Set(true) }))
	}
}

// placement states the heuristic in the pass's options, so that the text shows it.
func (own *ownPasses) placement(o *Options) pipeline.Step {
	return declare.With(own.devicePlacement, func(p *placementOptions) {
		p.Load.Set(o.LoadPlacement.Get())
		p.Save.Set(o.SavePlacement.Get())
		p.MuchFasterWSU.Set(o.Heuristic.Get() == MuchFasterOpsWSU)
		p.FasterWSU.Set(o.Heuristic.Get() == FasterOpsWSU)
		p.Faster.Set(o.Heuristic.Get() == FasterOps)
	})
}

func (own *ownPasses) lowerToZHigh(s *declare.Sequence, o *Options) {
	for range 3 {
		s.Module(own.rewriteForZHigh, simplifyShapeOps)
	}
	probe(s, o, LevelONNX)
	s.Module(own.onnxToZHigh)
	s.Func(inferShapes, constpropONNX)
	s.Module(canonicalize())
	s.Func(own.propagateLayout, inferShapes)
	s.Module(canonicalize())
	if o.ClipToDLFloat.Get() {
		s.Func(own.clipToDLFloat, constpropONNX)
	}
	if o.ZHighToONNX.Get() {
		s.Func(own.zhighToONNX)
	}
	if o.HybridPass.Get() {
		s.Func(declare.With(hybridTransform, func(p *hybridOptions) { p.Recomposition.Set(!o.DisableRecompose.Get()) }))
	} else {
		s.Func(inferShapes)
		s.Module(canonicalize())
		s.Func(inferShapes)
	}
	s.Module(scrubDisposable)
	if o.HostByteOrder.Get() == BigEndian {
		s.Func(own.constpropZHigh)
	}
	s.Module(cse(), symbolDCE())
	probe(s, o, LevelZHigh)
}

func (own *ownPasses) optimizeZLow(s *declare.Sequence) {
	s.Func(krnlToAffine, own.zlowRewrite)
	s.Module(canonicalize(), own.zlowDummyOps, normalizeMemRefs(), canonicalize())
	s.Func(krnlToAffine, own.zlowRewrite)
	s.Module(canonicalize())
	s.Func(own.foldAllocs)
}

// probe adds the instrument pass if here is the IR that the options choose for it.
func probe(s *declare.Sequence, o *Options, here Level) {
	chosen, ops, profile := o.InstrumentStage.Get(), o.InstrumentOps.Get(), o.Profile.Get()
	if profile == LevelONNX {
		chosen, ops = LevelONNX, "onnx.*"
	}
	timed := profile == LevelZHigh // the Onnx preset forces these only inside the generic stage
	if timed {
		chosen, ops = LevelZHigh, "onnx.*,zhigh.*"
	}
	if chosen != here {
		return
	}
	s.Func(declare.With(instrument, func(p *instrumentOptions) {
		p.Ops.Set(ops)
		p.Before.Set(timed || o.InstrumentBefore.Get())
		p.After.Set(timed || o.InstrumentAfter.Get())
		p.Time.Set(timed || o.ReportTime.Get())
		p.Memory.Set(o.ReportMemory.Get())
	}))
}
