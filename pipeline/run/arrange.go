package run

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Root implements model.Layout.
func (l *layout) Root() string { return l.root.name }

// Arrange implements model.Layout.
func (l *layout) Arrange(nodes []*model.Node, refuse func(*model.Node, diag.Diagnostic)) []*model.Node {
	return arranger{layout: l, addAnchors: l.implicit, refuse: refuse}.nodes(nodes, l.root, true)
}

// Inside implements model.Layout.
func (l *layout) Inside(anchor string) []string {
	var names []string
	for name, k := range l.byName {
		if anchor == "" && k == l.root || l.leadsTo(anchor, func(inner *kind) bool { return inner == k }) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Takes implements model.Layout.
func (l *layout) Takes(anchor string, entry *model.Entry) bool {
	fits := func(k *kind) bool { return l.fits(entry, k) }
	on := l.byName[cmp.Or(anchor, l.root.name)]
	return on == nil || fits(on) || l.implicit && on.route(fits) != nil
}

// leadsTo reports whether the anchor of a wanted kind may stand under another anchor.
func (l *layout) leadsTo(anchor string, wanted func(*kind) bool) bool {
	on := l.byName[cmp.Or(anchor, l.root.name)]
	if on == nil { // it may be any operation
		return l.root.route(wanted) != nil
	}
	route := on.route(wanted)
	return len(route) == 1 || route != nil && l.implicit
}

// arranger holds a pipeline to the nesting of the IR.
type arranger struct {
	*layout
	addAnchors bool
	needsCode  bool // a pass must have a function
	inOption   bool // the nodes are a pipeline that a pass runs
	refuse     func(*model.Node, diag.Diagnostic)
}

// isItself reports whether an anchor stands for the operation at hand, and not for
// those inside it. As in MLIR, the outermost anchor of a pipeline does.
func isItself(anchor string, on *kind, outermost bool) bool {
	return outermost && (anchor == on.name || anchor == model.AnyAnchor)
}

// nodes returns copies of nodes, which run on operations of one kind.
func (a arranger) nodes(nodes []*model.Node, on *kind, outermost bool) []*model.Node {
	arranged := make([]*model.Node, 0, len(nodes))
	added := map[*model.Node]bool{}
	for _, original := range nodes {
		n := *original
		var missing []*kind
		if n.Anchor {
			missing = a.anchor(&n, on, outermost)
		} else {
			missing = a.pass(&n, on, outermost)
		}
		// Neighbours share the anchors that are added, so each operation gets them in turn.
		siblings := &arranged
		for _, k := range missing {
			last := len(*siblings) - 1
			if last < 0 || !added[(*siblings)[last]] || (*siblings)[last].Name != k.name {
				anchor := &model.Node{Name: k.name, Anchor: true, At: report.Nowhere}
				added[anchor] = true
				*siblings = append(*siblings, anchor)
				last++
			}
			siblings = &(*siblings)[last].Children
		}
		*siblings = append(*siblings, &n)
	}
	return arranged
}

// anchor arranges the contents of n, and returns the anchors to add around it.
func (a arranger) anchor(n *model.Node, on *kind, outermost bool) []*kind {
	if isItself(n.Name, on, outermost) {
		if a.inOption && on.inner(n.Name) != nil {
			a.refuse(n, diag.Diagnostic{
				Code: report.WrongAnchor, Message: "this anchor could mean the `" + on.name + "` at hand or those inside it",
				Hint: "leave it out for the one at hand, or write `any(" + on.name + "(...))` for those inside",
			})
		}
		n.Children = a.nodes(n.Children, on, false)
		return nil
	}
	target := a.byName[n.Name]
	if target == nil {
		names := slices.Sorted(maps.Keys(a.byName))
		a.refuse(n, diag.Diagnostic{
			Code: report.BadAnchor, Message: "there is no operation " + printable.Quote(n.Name),
			Hint: suggest.Hint(n.Name, names, "the operations are "+strings.Join(names, ", ")),
		})
		return nil
	}
	n.Children = a.nodes(n.Children, target, false)
	route := on.route(func(k *kind) bool { return k == target })
	if len(route) == 1 || route != nil && a.addAnchors {
		return route[:len(route)-1]
	}
	a.refuse(n, diag.Diagnostic{
		Code: report.WrongAnchor, Message: "a `" + on.name + "` holds no `" + n.Name + "`", Hint: wayOut(on, route, "..."),
	})
	return nil
}

// pass arranges what n holds and expands to, and returns the anchors to add around it.
func (a arranger) pass(n *model.Node, on *kind, outermost bool) []*kind {
	var route []*kind
	if !a.fits(n.Entry, on) {
		route = on.route(func(k *kind) bool { return a.fits(n.Entry, k) })
		if route == nil || !a.addAnchors {
			a.refuse(n, diag.Diagnostic{
				Code: report.WrongAnchor, Pass: n.Name, Message: "`" + n.Name + "` does not run on `" + on.name + "`",
				Hint: wayOut(on, route, n.Name),
			})
			return nil
		}
		on = route[len(route)-1]
		outermost = false
	}
	if n.Expanded {
		n.Children = a.nodes(n.Children, on, outermost && n.Entry.Anchor == "")
		return route
	}
	if a.needsCode && a.implementations(n.Entry) == nil {
		a.refuse(n, diag.Diagnostic{
			Code: report.NoImplementation, Pass: n.Name, Message: printable.Quote(n.Name) + " has no implementation",
			Hint: "leave it out, or give the runner a function for it with run.Pass",
		})
	}
	if n.Entry != nil {
		a.inOption = true
		n.Values = n.Entry.MapPipelines(n.Values, func(f *model.Field, held []*model.Node) []*model.Node {
			return a.nodes(held, cmp.Or(a.byName[f.Anchor], on), true)
		})
	}
	return route
}

// wayOut is the hint for something that belongs at the end of route, if there is one.
func wayOut(on *kind, route []*kind, inside string) string {
	if route == nil {
		return "move it out of `" + on.name + "`"
	}
	for _, k := range slices.Backward(route) {
		inside = k.name + "(" + inside + ")"
	}
	return "nest it: " + printable.Quote(inside)
}
