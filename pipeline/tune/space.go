package tune

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	search "github.com/pipeopt/pipeopt/internal/tools/tune"
	"github.com/pipeopt/pipeopt/pipeline"
)

// Space is the set of pipelines that differ from one in certain passes and options.
type Space struct {
	handle
	own        *pipeline.Pipeline
	variations []*variation
}

type handle = search.Handle

// NewSpace returns the pipelines that come of varying p. Each text names one thing to vary:
//
//	cse                    with and without that pass
//	inline:aggressive      every value of a boolean, an enum or a declared range
//	unroll:factor=1..16    a range; 1..128*2 doubles, and 2|4|8 lists the values
//	tile:sizes=1..64*2,4|8 a list, each of whose items varies by itself
//	cse#2, tile#2:size=4|8 only the second occurrence of the pass; without a place, all vary together
//
// A name or a value that the declarations do not allow is an error. Candidates that break a
// rule across options, such as a Validate method, are passed over without being compiled.
func NewSpace(p *pipeline.Pipeline, vary ...string) (*Space, error) {
	if p == nil || len(vary) == 0 {
		return nil, errors.New("a space needs a pipeline, and something to vary")
	}
	s := &Space{own: p}
	var passes []pipeline.Step
	if _, err := s.rewrite(func(_ int, pass pipeline.Step) []pipeline.Element {
		passes = append(passes, pass)
		return []pipeline.Element{pass}
	}); err != nil {
		return nil, err
	}
	var axes []search.Axis
	for _, text := range vary {
		v, err := parseVariation(text, passes)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(s.variations, v.overlaps) {
			return nil, mistake(text, "give its values in one place", "it is varied twice")
		}
		s.variations, axes = append(s.variations, v), append(axes, v.axes...)
	}
	own, err := candidateOf(p)
	if err != nil {
		return nil, err
	}
	s.handle = search.Hold(search.Space{Axes: axes, Own: own, Build: func(values []string) (search.Candidate, error) {
		built, err := s.build(values)
		if err != nil {
			return search.Candidate{}, err
		}
		return candidateOf(built)
	}})
	return s, nil
}

// rewrite numbers the passes as they are written.
func (s *Space) rewrite(change func(index int, pass pipeline.Step) []pipeline.Element) (*pipeline.Pipeline, error) {
	index := -1
	return s.own.Rewrite(func(step pipeline.Step) []pipeline.Element {
		if step.Kind() == pipeline.KindAnchor {
			return []pipeline.Element{step}
		}
		index++
		return change(index, step)
	})
}

// build returns the pipeline with a value for each axis, or the user's own for none.
func (s *Space) build(values []string) (*pipeline.Pipeline, error) {
	if values == nil {
		return s.own, nil
	}
	return s.rewrite(func(index int, pass pipeline.Step) []pipeline.Element {
		options, rest := map[string]string{}, values
		for _, v := range s.variations {
			value := strings.Join(rest[:len(v.axes)], ",")
			rest = rest[len(v.axes):]
			switch {
			case !slices.Contains(v.passes, index):
			case v.option != "":
				options[v.option] = value
			case value == without:
				return nil
			}
		}
		edited, _ := pass.SetAll(options) // the step holds its error, which fails the rewrite
		return []pipeline.Element{edited}
	})
}

func candidateOf(p *pipeline.Pipeline) (search.Candidate, error) {
	text, err := p.Text()
	if err != nil {
		return search.Candidate{}, err
	}
	c := search.Candidate{Text: text, Key: text}
	// All candidates are compiled on one machine. Where there is no key, the text tells them apart.
	if key, err := p.Key(pipeline.Part("host", "this one")); err == nil {
		c.Key = key.Text()
	}
	if text, err = p.Expand().Text(); err == nil && text != "" {
		c.Passes.Nodes, err = passtree.Parse(syntax.GrammarOf(pipeline.Registry{}), text)
	}
	if err != nil {
		return search.Candidate{}, fmt.Errorf("the passes have no text: %w", err)
	}
	return c, nil
}
