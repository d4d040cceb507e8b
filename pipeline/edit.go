package pipeline

import (
	"errors"
	"maps"
	"slices"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/resolve"
)

// Rewrite returns p with each step replaced by what change returns for it: the step
// itself to keep it, nothing to remove it, or several elements to insert some.
//
// change sees the steps as they are written, in order: passes, pipelines, and the
// steps that their pipeline-valued options hold. It sees an anchor, or a pass, after
// what is inside it, with those changes made. To see the passes of a pipeline, call
// [Pipeline.Expand] first. A string that holds a pipeline is changed with [Step.Set].
//
// The result is checked as parsed text is, and [OnWarning] gets its warnings. Whatever
// is kept stays as it was, so a rewrite that changes nothing has p's text and key.
func (p *Pipeline) Rewrite(change func(Step) []Element, with ...ParseOption) (*Pipeline, error) {
	if change == nil {
		return nil, errors.New("the function to rewrite with is nil")
	}
	w := rewriter{change: change}
	nodes := w.nodes(p.list(), nil)
	origin := originOf(p.list())
	config := configOf(with)
	config.Filename = origin.File
	config.AllowUnknown = config.AllowUnknown || origin.AllowUnknown
	r := newResolver(origin.Text, origin.Table, config)
	return finish(r, r.Adopt(nodes, errors.Join(w.errs...)))
}

// originOf returns the text that nodes came from, which is empty if they were built.
func originOf(nodes []*model.Node) *model.Origin {
	for len(nodes) > 0 {
		if nodes[0].Origin != nil {
			return nodes[0].Origin
		}
		nodes = nodes[0].Children // the parser may have supplied the outer anchor
	}
	return &model.Origin{Table: model.Declared{}}
}

type rewriter struct {
	change func(Step) []Element
	errs   []error
}

func (w *rewriter) nodes(nodes []*model.Node, anchors []string) []*model.Node {
	b := Builder{parent: &model.Node{}, errs: &w.errs}
	for _, n := range nodes {
		b.Add(w.change(newStep(w.inside(n, anchors), anchors))...)
	}
	return b.parent.Children
}

// inside returns n with what it holds rewritten.
func (w *rewriter) inside(n *model.Node, anchors []string) *model.Node {
	if n.Anchor {
		changed := *n
		changed.Children = w.nodes(n.Children, append(slices.Clip(anchors), n.Name))
		return &changed
	}
	if n.Entry == nil || !slices.ContainsFunc(n.Entry.Fields, (*model.Field).Nests) {
		return n
	}
	values := n.Entry.MapPipelines(n.Values, func(_ *model.Field, held []*model.Node) []*model.Node { return w.nodes(held, nil) })
	if n.Entry.FromCatalog() {
		for i, f := range n.Entry.Fields {
			if f.Kind == model.Pipeline && values[i].Present {
				values[i] = w.anchored(f, values[i])
			}
		}
	}
	return n.WithValues(values)
}

// anchored returns a rewritten value of a tool's option, where each pipeline must be
// one anchor. A list gains and loses items as the rewrite adds and removes anchors.
func (w *rewriter) anchored(f *model.Field, v model.Value) model.Value {
	if f.List {
		var items []model.Value
		for _, item := range v.Items {
			for _, n := range item.Nodes {
				items = append(items, model.Value{Present: true, Nodes: []*model.Node{n}})
			}
		}
		v.Items = items
	}
	for _, item := range f.Each(v) {
		if d, wrong := f.CheckAnchored(item.Nodes); wrong {
			w.errs = append(w.errs, report.Fail(d.Code, d.Hint, "%s", d.Message))
		}
	}
	return v
}

// Prefix returns the pipeline that runs the first n of what [Pipeline.Passes] yields,
// under the same anchors. A pipeline that the cut falls in is replaced by its passes.
func (p *Pipeline) Prefix(n int) *Pipeline {
	nodes := p.list()
	cut := prefixCut{left: n}
	kept := cut.nodes(nodes)
	if len(kept) == 0 && len(nodes) == 1 && nodes[0].Anchor {
		outer := *nodes[0]
		outer.Children = nil
		kept = []*model.Node{&outer}
	}
	return newPipeline(kept)
}

type prefixCut struct {
	left    int  // passes still to keep
	reached bool // a pass has been left out
}

func (c *prefixCut) nodes(nodes []*model.Node) []*model.Node {
	var kept []*model.Node
	for _, n := range nodes {
		if c.reached {
			break
		}
		if !n.Anchor && !n.Expanded {
			c.reached = c.left <= 0
			c.left--
			if !c.reached {
				kept = append(kept, n)
			}
			continue
		}
		children := c.nodes(n.Children)
		switch {
		case !c.reached:
			kept = append(kept, n)
		case n.Expanded:
			kept = append(kept, children...)
		case len(children) > 0:
			shorter := *n
			shorter.Children = children
			kept = append(kept, &shorter)
		}
	}
	return kept
}

// Set returns the step with another value for one option. The value is what follows
// the `=` in a spec, without outer quotes, as in Set("tile-sizes", "8,8"). It replaces
// a list, and is checked as text is. The passes that it may name are those of the
// registry that parsed the step, or of [Using].
//
// An unknown pass gets the option as text. Between angle brackets, an empty value
// writes the name alone.
//
// After an error the returned step holds it, so [Pipeline.Rewrite] fails with it too.
// If the value is good and only a rule across options is broken, a further Set on that
// step goes on with the edit. [Step.SetAll] does that in one call.
func (s Step) Set(name, value string, with ...ParseOption) (Step, error) {
	return s.edit(value, configOf(with), func(r *resolve.Resolver, n *model.Node) *model.Node { return r.Set(n, name, s.anchors) })
}

// SetAll is [Step.Set] for several options. The rules across options see only the result.
func (s Step) SetAll(values map[string]string, with ...ParseOption) (Step, error) {
	_, err := s.node()
	for i, name := range slices.Sorted(maps.Keys(values)) {
		config := configOf(with)
		config.MoreEdits = i < len(values)-1
		s, err = s.edit(values[name], config, func(r *resolve.Resolver, n *model.Node) *model.Node { return r.Set(n, name, s.anchors) })
	}
	return s, err
}

// Clear returns the step with one option not given, in the way of [Step.Set].
func (s Step) Clear(name string) (Step, error) {
	return s.edit("", parseConfig{}, func(r *resolve.Resolver, n *model.Node) *model.Node { return r.Clear(n, name) })
}

func (s Step) edit(text string, config parseConfig, apply func(*resolve.Resolver, *model.Node) *model.Node) (Step, error) {
	n, err := s.node()
	if s.unfinished != nil {
		n = s.unfinished
	} else if err != nil {
		return s, err
	}
	origin := originOf([]*model.Node{n})
	table := origin.Table
	if n.Origin == nil && n.Entry != nil && n.Entry.FromCatalog() {
		table = n.Entry.Home
	}
	config.AllowUnknown = config.AllowUnknown || origin.AllowUnknown
	r := newResolver(text, tableOr(config.Using, table), config)
	edited := apply(r, n)
	if err := r.Finish(); err != nil {
		failed := Step{nodesHandle: model.HoldError(err)}
		if edited != nil && edited.Entry != nil {
			failed.unfinished, failed.anchors = edited, s.anchors
		}
		return failed, err
	}
	return newStep(edited, s.anchors), nil
}
