package jitrt

import (
	"github.com/pipeopt/pipeopt/passes/internal/declare"
	"github.com/pipeopt/pipeopt/pipeline"
)

// Pipeline is tf-jitrt-pipeline, which lowers TensorFlow ops to loops on buffers.
var Pipeline = pipeline.MustDefineLazily[Options](pipeline.Info{
	Name: "tf-jitrt-pipeline", Aliases: []string{"pipeline"}, Anchor: "builtin.module", Version: "1",
	Help: "Lower TensorFlow ops to loops on buffers, as JitRt does",
}, build)

// Specialization is tf-jitrt-specialization-pipeline, which takes no options.
var Specialization = pipeline.MustDefineLazily[struct{}](pipeline.Info{
	Name: "tf-jitrt-specialization-pipeline", Anchor: "builtin.module", Version: "1",
	Help: "Refine a TensorFlow module once its operands' shapes are known",
}, buildSpecialization)

func buildSpecialization(b *pipeline.Builder, _ *struct{}) { specialize(declare.NewSequence(b)) }

func build(b *pipeline.Builder, o *Options) {
	s := declare.NewSequence(b)
	s.Func(fission)
	specialize(s)
	lowerToHLO(s, o)
	lowerToLinalg(s)
	if o.Vectorize.Get() {
		tileAndVectorize(s, o)
	}
	s.Module(inline(), canonicalize())
	bufferize(s, o)
	lowerLoopsAndVectors(s, o)
}

func specialize(s *declare.Sequence) {
	s.Module(producerVersion, shapeInference, canonicalize())
}

func lowerToHLO(s *declare.Sequence, o *Options) {
	s.Module(legalizeTFControlFlow)
	s.Func(legalizeTF)
	if o.LegalizeI1Tensors.Get() {
		s.Module(legalizeI1)
	}
	s.Module(cse())
	s.Func(declare.With(optimizeBroadcasts, func(p *broadcastOptions) { p.OnlyConstraints.Set(true) }), optimizeShapes)
	s.Module(cse(), canonicalize())
	s.Func(mergeAssuming, propagateBroadcasts)
	s.Module(cse(), canonicalize())
	s.Func(optimizeBroadcasts, groupReductions, optimizeShapes)
}

func lowerToLinalg(s *declare.Sequence) {
	s.Func(hloControlFlow, hloSort, hloToLinalg)
	s.Module(hloToArithmetic)
	s.Func(hloShapeOps)
	s.Module(toSignless)
	s.Func(simplifyShapes, lowerShapes())
	s.Module(shapeToStd())
	s.Func(shapeConstraints())
	s.Module(cse(), resolveDims())
	s.Func(lowerIndexCast)
	s.Module(cse(), canonicalize(), complexToStandard())
	s.Func(fusion)
}

func tileAndVectorize(s *declare.Sequence, o *Options) {
	oneVectorWide := func(p *tileOptions) { p.Size.Set(o.VectorSize.Get()) }
	s.Func(detensorize, declare.With(tileReduction, func(p *tileReductionOptions) {
		p.VectorSize.Set(o.VectorSize.Get())
		p.Tile1D.Set(o.Reduction1DTileSize.Get())
		sizes, given := o.Reduction2DTileSizes.Lookup()
		if !given {
			sizes = []int64{4, 4}
		}
		p.Tiles2D.Set(sizes...)
	}))
	if o.CodegenTranspose.Get() {
		s.Func(tileTranspose)
	}
	s.Func(declare.With(tileCwise, oneVectorWide))
	if o.Peel.Get() {
		s.Func(peelLoops)
	}
	s.Func(cse())
	s.Module(canonicalize())
	if o.FuseFill.Get() {
		s.Func(fuseFill)
	}
	s.Func(declare.With(tileFill, oneVectorWide), vectorizeTiles)
}

func bufferize(s *declare.Sequence, o *Options) {
	s.Func(initToAlloc)
	if o.OneShotBufferize.Get() || o.Vectorize.Get() {
		s.Module(oneShotBufferize)
	} else {
		s.Module(bufferizeCompute)
		s.Func(bufferizeLoops)
		s.Module(cse(), canonicalize(), finalBufferize)
	}
	s.Module(cse(), canonicalize())
	s.Func(deallocate, forwardBuffers, removeCopies)
}

func lowerLoopsAndVectors(s *declare.Sequence, o *Options) {
	if o.Vectorize.Get() {
		s.Func(loopsToSCF)
	}
	s.Module(bufferizationToMemRef(), cse(), canonicalize())
	if o.Vectorize.Get() && o.CodegenTranspose.Get() {
		s.Func(lowerTranspose)
	}
	s.Func(
		declare.With(vectorToSCF(), func(p *vectorToSCFOptions) { p.FullUnroll.Set(true) }),
		rewriteMultiReduction,
		declare.With(approximateMath, func(p *mathOptions) { p.Ops.Set("all") }),
	)
}
