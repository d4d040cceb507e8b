package lower

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
)

// stepsOf returns the passes that a move runs. A script is loaded by a pass of its own.
func (s *search) stepsOf(m move) ([]passtree.Step, error) {
	if m.rule == nil || m.rule.script == "" {
		return []passtree.Step{m.step}, nil
	}
	path, err := s.scriptOf(m.rule)
	if err != nil {
		return nil, err
	}
	value, _, _ := syntax.Protect(path, syntax.AsValue, false) // if it cannot be written, the trial fails
	load := passtree.Node{Name: "transform-preload-library", Groups: []passtree.Group{{Options: []string{"transform-library-paths=" + value}}}}
	return []passtree.Step{{Pass: load}, m.step}, nil
}

// scriptOf returns the path of a rule's script, which it saves once.
func (s *search) scriptOf(r *rule) (path string, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.scripts[r] == "" {
		name := strings.TrimPrefix(r.options, "entry-point=")
		s.scripts[r], err = s.SaveScript(name, "module attributes {transform.with_named_sequence} {\n"+
			"  transform.named_sequence @"+name+"(%root: !transform.any_op {transform.readonly}) {"+r.script+"\n"+
			"    transform.yield\n  }\n}\n")
	}
	return s.scripts[r], err
}
