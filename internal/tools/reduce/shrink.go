package reduce

import (
	"context"
	"slices"

	"github.com/pipeopt/pipeopt/internal/base/parallel"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
)

// verdict is what one trial shows.
type verdict int

const (
	unclear verdict = iota // it fails in another way, or the test cannot tell
	good
	bad // it fails in the same way
)

// shrinker makes a pipeline smaller while a judge finds it bad. It knows no tool.
type shrinker struct {
	judge    func(context.Context, passtree.Pipeline) (verdict, error)
	expand   func(context.Context, passtree.Pipeline) (passtree.Pipeline, error)
	simplify func(passtree.Pipeline) []passtree.Pipeline // optional
	workers  int
	changed  func() // called after each round of trials

	best     passtree.Pipeline  // always bad
	verdicts map[string]verdict // by text, so that no trial is repeated
}

// shrink goes on until no single pass, option or anchor can be removed.
func (s *shrinker) shrink(ctx context.Context) error {
	if at, err := s.adoptFirst(ctx, []passtree.Pipeline{s.best.First(0)}); err != nil || at >= 0 {
		return err
	}
	expanded, err := s.expand(ctx, s.best)
	if err != nil {
		return err
	}
	at, err := s.adoptFirst(ctx, []passtree.Pipeline{expanded})
	if err != nil {
		return err
	}
	if err := s.removeAll(ctx); err != nil || at >= 0 {
		return err
	}

	// The pipeline whose expansion lost the failure may be gone by now, and another left.
	expanded, err = s.expand(ctx, s.best)
	if err != nil || slices.Equal(passNames(expanded), passNames(s.best)) {
		return err
	}
	if _, err := s.adoptFirst(ctx, []passtree.Pipeline{expanded}); err != nil {
		return err
	}
	return s.removeAll(ctx)
}

// removeAll repeats its stages, since any removal can open the way for another.
func (s *shrinker) removeAll(ctx context.Context) error {
	for before := ""; before != s.best.String(); {
		before = s.best.String()
		if err := s.removePasses(ctx); err != nil {
			return err
		}
		if err := s.removeDetails(ctx); err != nil {
			return err
		}
		if s.simplify != nil {
			if _, err := s.adoptFirst(ctx, s.simplify(s.best)); err != nil {
				return err
			}
		}
	}
	return nil
}

func passNames(p passtree.Pipeline) []string {
	var names []string
	for _, step := range p.Steps() {
		names = append(names, step.Pass.Name)
	}
	return names
}

// removePasses removes runs of passes, at first halves and at last single ones. It
// works from the end, since all that follows a crash can go.
func (s *shrinker) removePasses(ctx context.Context) error {
	count := len(s.best.Steps())
	for size := (count + 1) / 2; size > 0; {
		for end := count; end > 0; {
			var starts []int
			var candidates []passtree.Pipeline
			for ; end > 0 && len(candidates) < s.workers; end -= size {
				starts = append(starts, max(end-size, 0))
				candidates = append(candidates, s.best.Without(max(end-size, 0), end))
			}
			at, err := s.adoptFirst(ctx, candidates)
			if err != nil {
				return err
			}
			if at >= 0 {
				end = starts[at]
			}
		}
		if size == 1 {
			break
		}
		count = len(s.best.Steps())
		size = (min(size, count) + 1) / 2
	}
	return nil
}

// removeDetails removes options and then anchors.
func (s *shrinker) removeDetails(ctx context.Context) error {
	for _, simplify := range []func(passtree.Node) [][]passtree.Node{withoutAllOptions, withoutOneOption, withoutAnchor} {
		// Those before a success have just failed, and get their turn in the next round.
		for done := 0; ; {
			var candidates []passtree.Pipeline
			for _, nodes := range variants(s.best.Nodes, simplify) {
				candidates = append(candidates, s.best.With(nodes...))
			}
			at, err := s.adoptFirst(ctx, candidates[min(done, len(candidates)):])
			if err != nil {
				return err
			}
			if at < 0 {
				break
			}
			done += at
		}
	}
	return nil
}

// variants returns each list that differs from nodes in one node, at any depth.
func variants(nodes []passtree.Node, simplify func(passtree.Node) [][]passtree.Node) [][]passtree.Node {
	var all [][]passtree.Node
	for i, n := range nodes {
		replacements := simplify(n)
		for _, children := range variants(n.Children, simplify) {
			n.Children = children
			replacements = append(replacements, []passtree.Node{n})
		}
		for _, replacement := range replacements {
			all = append(all, slices.Concat(nodes[:i], replacement, nodes[i+1:]))
		}
	}
	return all
}

func withoutAllOptions(n passtree.Node) [][]passtree.Node {
	if len(n.Groups) == 0 {
		return nil
	}
	n.Groups = nil
	return [][]passtree.Node{{n}}
}

func withoutOneOption(n passtree.Node) [][]passtree.Node {
	var all [][]passtree.Node
	for g, group := range n.Groups {
		if len(group.Options) < 2 {
			continue
		}
		for o := range group.Options {
			fewer := n
			fewer.Groups = slices.Clone(n.Groups)
			fewer.Groups[g].Options = slices.Concat(group.Options[:o], group.Options[o+1:])
			all = append(all, []passtree.Node{fewer})
		}
	}
	return all
}

func withoutAnchor(n passtree.Node) [][]passtree.Node {
	if !n.Anchor {
		return nil
	}
	return [][]passtree.Node{n.Children}
}

// adoptFirst makes the first bad candidate the best, and returns its index or -1.
// Taking the first, and not the quickest, keeps the result independent of timing.
func (s *shrinker) adoptFirst(ctx context.Context, candidates []passtree.Pipeline) (int, error) {
	for start := 0; start < len(candidates); start += s.workers {
		round := candidates[start:min(start+s.workers, len(candidates))]
		if err := s.try(ctx, round); err != nil {
			return -1, err
		}
		at := slices.IndexFunc(round, func(p passtree.Pipeline) bool { return s.verdicts[p.String()] == bad })
		if at >= 0 {
			s.best = round[at]
		}
		s.changed()
		if at >= 0 {
			return start + at, nil
		}
	}
	return -1, nil
}

// try judges those of the candidates that are new, in parallel.
func (s *shrinker) try(ctx context.Context, candidates []passtree.Pipeline) error {
	var fresh []passtree.Pipeline
	for _, p := range candidates {
		if _, known := s.verdicts[p.String()]; !known {
			s.verdicts[p.String()] = unclear
			fresh = append(fresh, p)
		}
	}
	verdicts := make([]verdict, len(fresh))
	err := parallel.Each(len(fresh), s.workers, func(i int) (err error) {
		verdicts[i], err = s.judge(ctx, fresh[i])
		return err
	})
	for i, p := range fresh {
		s.verdicts[p.String()] = verdicts[i]
	}
	return err
}

// guilty returns the index of the last pass without which all is well. The passes
// after it are needed only to show the failure, as lowering is for running a test.
func (s *shrinker) guilty() int {
	for i := len(s.best.Steps()) - 1; i >= 0; i-- {
		if s.verdicts[s.best.Without(i, i+1).String()] == good {
			return i
		}
	}
	return -1
}
