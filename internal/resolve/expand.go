package resolve

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Adopt returns checked and expanded copies of nodes that a builder or an edit has
// put together. err holds the errors that it met on the way, joined.
func (r *Resolver) Adopt(nodes []*model.Node, err error) []*model.Node {
	x := expander{Resolver: r, language: LanguageOf(nil)}
	x.addErrors(err, "", report.Nowhere)
	return x.adoptIn(nodes, nil, "", 0)
}

// expand sets the children of node, if it is a pipeline with a builder.
func (r *Resolver) expand(node *model.Node, anchor string, depth int) {
	if node.Entry.Build != nil {
		x := expander{Resolver: r, language: LanguageOf(nil)}
		x.expand(node, anchor, depth)
	}
}

// expander runs builders and checks what they add.
type expander struct {
	*Resolver
	language Language // of the nodes at hand, which checks their places

	running []*model.Node // the pipelines being expanded, outermost first
	endless bool          // a cycle or too deep a nesting was reported
}

func (x *expander) stopped() bool { return x.endless || x.used.spent }

// placeOf returns where to report on a node, which may have come from another text.
func (x *expander) placeOf(node *model.Node) report.Span {
	if node.Origin == nil || node.Origin.Text != x.src {
		return report.Nowhere
	}
	return node.At
}

// expand sets the children of node, a pipeline that nobody else holds yet.
func (x *expander) expand(node *model.Node, anchor string, depth int) {
	if x.stopped() || x.closesCycle(node) {
		return
	}
	children := node.Children
	if !node.Expanded {
		var err error
		children, err = node.Entry.Build(node.Values)
		x.addErrors(err, "expanding `"+node.Name+"`: ", x.placeOf(node))
	}
	x.running = append(x.running, node)
	node.Children = x.adoptIn(children, node.Entry, cmp.Or(node.Entry.Anchor, anchor, model.AnyAnchor), depth+1)
	node.Expanded = true
	x.running = x.running[:len(x.running)-1]
}

// closesCycle allows a pipeline to add itself, but not with the same options.
func (x *expander) closesCycle(node *model.Node) bool {
	start := slices.IndexFunc(x.running, func(n *model.Node) bool {
		return n.Entry == node.Entry && slices.EqualFunc(n.Values, node.Values, model.Value.Equal)
	})
	if start < 0 {
		return false
	}
	var names []string
	for _, n := range x.running[start:] {
		names = append(names, n.Name)
	}
	names = append(names, node.Name)
	x.list.Errorf(x.placeOf(node), report.Cycle, "`%s` expands to itself: %s", node.Name, strings.Join(names, " -> ")).Hint =
		"mend the builder of one of these pipelines"
	x.endless = true
	return true
}

// adoptIn is adopt for the whole of what a builder has made, whose passes tell its language.
func (x *expander) adoptIn(nodes []*model.Node, pipeline *model.Entry, anchor string, depth int) []*model.Node {
	outer := x.language
	defer func() { x.language = outer }()
	// Go declarations start in the language of a table without a catalog, and may add
	// the passes of any other. From there on they must keep to it.
	if outer == LanguageOf(nil) {
		x.language = LanguageOf(model.CatalogIn(nodes))
	}
	under := ""
	if pipeline != nil {
		under = cmp.Or(pipeline.Anchor, model.AnyAnchor)
	}
	return x.language.Nest(Written{Nodes: x.adopt(nodes, anchor, depth), At: report.Nowhere}, under, x.list)
}

// adopt returns checked and expanded copies of nodes, which stand under the anchor.
func (x *expander) adopt(nodes []*model.Node, anchor string, depth int) []*model.Node {
	at := report.Nowhere
	if len(x.running) > 0 {
		at = x.placeOf(x.running[0])
	}
	if x.stopped() {
		return nil
	}
	if depth > syntax.MaxDepth {
		syntax.TooDeep(x.list, at)
		x.endless = true
		return nil
	}
	if !x.used.addSteps(len(nodes), x.list, at) {
		return nil
	}
	copies := make([]model.Node, len(nodes))
	adopted := make([]*model.Node, len(nodes))
	for i, original := range nodes {
		copies[i] = *original
		adopted[i] = &copies[i]
		x.adoptNode(adopted[i], anchor, depth)
	}
	return model.DropEmptyAnchors(adopted, anchor == "")
}

func (x *expander) adoptNode(node *model.Node, anchor string, depth int) {
	inExpansion := len(x.running) > 0
	if inExpansion {
		node.Origin = x.running[0].Origin
		node.At = x.running[0].At
		node.End = x.running[0].End
	}
	if x.stopped() || x.isForeign(node) {
		return
	}
	before := x.list.Errors()
	x.language.CheckPlace(x.Resolver, node, Place{At: x.placeOf(node), Anchor: anchor, Lint: !inExpansion && x.config.Warn != nil})
	switch {
	case node.Anchor:
		node.Children = x.adopt(node.Children, node.Name, depth+1)
	case node.Entry != nil:
		x.adoptOptions(node, depth)
		if node.Entry.Build != nil && x.list.Errors() == before {
			x.expand(node, anchor, depth)
		}
	}
}

// isForeign reports a pass of another language than that of the nodes at hand.
func (x *expander) isForeign(node *model.Node) bool {
	if node.Entry == nil || !node.Entry.FromCatalog() {
		return false
	}
	own, others := LanguageOf(node.Entry.Home).Name(), x.language.Name()
	if own != others {
		x.list.Errorf(x.placeOf(node), report.UnknownPass, "`%s` is a pass of %s, among passes of %s", node.Name, own, others).Hint =
			"take all passes of a pipeline from catalogs of one language"
	}
	return own != others
}

func (x *expander) adoptOptions(node *model.Node, depth int) {
	at := x.placeOf(node)
	if node.Unchecked {
		for _, d := range node.Entry.Check(node.Values) {
			if d.Severity != diag.SeverityWarning {
				d.Pass = node.Name
				d.Message = node.Name + ": " + d.Message
				x.list.Add(at, d)
			}
		}
		node.Unchecked = false
	}
	if !x.used.addOptions(node.Entry.Schema, x.list, at) {
		return
	}
	node.Values = node.Entry.MapPipelines(node.Values, func(_ *model.Field, nodes []*model.Node) []*model.Node {
		return x.adopt(nodes, "", depth+1)
	})
}

// addErrors reports the errors that a builder met.
func (x *expander) addErrors(err error, prefix string, at report.Span) {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return
	}
	for _, each := range joined.Unwrap() {
		var invalid *diag.Error
		if !errors.As(each, &invalid) {
			x.list.Add(at, diag.Diagnostic{Code: report.Invalid, Message: prefix + each.Error()})
			continue
		}
		for _, d := range invalid.Diagnostics {
			if d.File != "" {
				d.Pass = d.File
				d.Message = d.File + ": " + d.Message
			}
			d.Message = prefix + d.Message
			x.list.Add(at, d)
		}
	}
}

// Flatten returns nodes with each pipeline that has an expansion replaced by its passes.
func Flatten(nodes []*model.Node) []*model.Node {
	return model.DropEmptyAnchors(appendFlat(nil, nodes), true)
}

func appendFlat(flat, nodes []*model.Node) []*model.Node {
	for _, n := range nodes {
		if n.Expanded {
			flat = appendFlat(flat, n.Children)
			continue
		}
		copied := *n
		if n.Anchor {
			copied.Children = model.DropEmptyAnchors(appendFlat(nil, n.Children), false)
		} else if n.Entry != nil {
			copied.Values = n.Entry.MapPipelines(n.Values, func(_ *model.Field, inner []*model.Node) []*model.Node { return Flatten(inner) })
		}
		flat = append(flat, &copied)
	}
	return flat
}
