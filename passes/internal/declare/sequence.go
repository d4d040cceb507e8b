package declare

import "github.com/pipeopt/pipeopt/pipeline"

// Sequence adds passes to a module's pipeline in order. Neighbouring function
// passes share one nest, as they do once MLIR's pass manager has merged them.
type Sequence struct {
	module, function *pipeline.Builder
}

// NewSequence returns a sequence that adds to b.
func NewSequence(b *pipeline.Builder) *Sequence { return &Sequence{module: b} }

// Module adds passes that run on the module.
func (s *Sequence) Module(passes ...pipeline.Element) {
	s.function = nil
	s.module.Add(passes...)
}

// Func adds passes that run on each function.
func (s *Sequence) Func(passes ...pipeline.Element) {
	if s.function == nil {
		s.function = s.module.Nest(Func)
	}
	s.function.Add(passes...)
}
