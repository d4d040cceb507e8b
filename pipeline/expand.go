package pipeline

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

// expander runs builders and checks what they add.
type expander struct {
	list    *report.List
	at      report.Span // of the element in the text that led here
	used    *budget
	running []*model.Node // the pipelines being expanded, outermost first
	endless bool          // a cycle or too deep a nesting was reported
}

func (x *expander) stopped() bool { return x.endless || x.used.spent }

// expand sets the children of node, a pipeline that nobody else holds yet.
func (x *expander) expand(node *model.Node, parent string, depth int) {
	if x.stopped() || x.closesCycle(node) {
		return
	}
	children := node.Children
	if !node.Expanded {
		var err error
		children, err = node.Entry.Build(node.Values)
		x.addErrors(err, "expanding `"+node.Name+"`: ")
	}
	x.running = append(x.running, node)
	node.Children, node.Expanded = x.adopt(children, cmp.Or(node.Entry.Anchor, parent, model.AnyAnchor), depth+1), true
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
	x.list.Errorf(x.at, report.Cycle, "`%s` expands to itself: %s", node.Name, strings.Join(append(names, node.Name), " -> ")).Hint =
		"mend the builder of one of these pipelines"
	x.endless = true
	return true
}

// adopt returns checked and expanded copies of nodes, which a builder has put
// under parent.
func (x *expander) adopt(nodes []*model.Node, parent string, depth int) []*model.Node {
	if x.stopped() {
		return nil
	}
	if depth > syntax.MaxDepth {
		syntax.TooDeep(x.list, x.at)
		x.endless = true
		return nil
	}
	if !x.used.addSteps(len(nodes), x.list, x.at) {
		return nil
	}
	copies := make([]model.Node, len(nodes))
	adopted := make([]*model.Node, len(nodes))
	for i, original := range nodes {
		copies[i] = *original
		node := &copies[i]
		adopted[i], node.At = node, x.at
		if node.Anchor {
			node.Children = x.adopt(node.Children, node.Name, depth+1)
		} else if node.Entry != nil {
			x.adoptPass(node, parent, depth)
		}
	}
	return dropHollow(adopted, parent == "")
}

func (x *expander) adoptPass(node *model.Node, parent string, depth int) {
	if x.stopped() {
		return
	}
	before := x.list.Errors()
	if !node.Entry.Fits(parent) {
		x.list.Add(x.at, wrongAnchor(node.Entry, parent))
	}
	if node.Unchecked {
		for _, d := range node.Entry.Check(node.Values) {
			if d.Severity != diag.SeverityWarning {
				d.Pass, d.Message = node.Name, node.Name+": "+d.Message
				x.list.Add(x.at, d)
			}
		}
		node.Unchecked = false
	}
	x.measure(node.Entry.Schema, node.Values, depth)
	if node.Entry.Build != nil && x.list.Errors() == before {
		x.expand(node, parent, depth)
	}
}

// measure holds values, which are finished, and all inside them to the limits.
func (x *expander) measure(schema *model.Schema, values []model.Value, depth int) {
	if !x.used.addOptions(schema, x.list, x.at) {
		return
	}
	for i, f := range schema.Fields {
		if !f.Nests() {
			continue
		}
		for _, item := range f.Each(values[i]) {
			x.adopt(item.Nodes, "", depth+1)
			if f.Kind == model.Struct {
				x.measure(f.Struct, item.Items, depth+1)
			}
		}
	}
}

// addErrors reports the errors that a builder met.
func (x *expander) addErrors(err error, prefix string) {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return
	}
	for _, each := range joined.Unwrap() {
		invalid := &diag.Error{Diagnostics: []diag.Diagnostic{{Code: report.Invalid, Message: each.Error()}}}
		errors.As(each, &invalid)
		for _, d := range invalid.Diagnostics {
			if d.File != "" {
				d.Pass, d.Message = d.File, d.File+": "+d.Message
			}
			d.Message = prefix + d.Message
			x.list.Add(x.at, d)
		}
	}
}

// flatten replaces each pipeline among nodes that has an expansion by its passes.
func flatten(into, nodes []*model.Node) []*model.Node {
	for _, n := range nodes {
		flat := *n
		switch {
		case n.Expanded:
			into = flatten(into, n.Children)
			continue
		case n.Anchor:
			flat.Children = dropHollow(flatten(nil, n.Children), false)
		case n.Entry != nil:
			flat.Values = flattenValues(n.Entry.Schema, n.Values)
		}
		into = append(into, &flat)
	}
	return into
}

func flattenValues(schema *model.Schema, values []model.Value) []model.Value {
	if !slices.ContainsFunc(schema.Fields, (*model.Field).Nests) {
		return values
	}
	values = slices.Clone(values)
	for i, f := range schema.Fields {
		if !f.Nests() || !values[i].Present {
			continue
		}
		items := values[i : i+1]
		if f.List {
			values[i].Items = slices.Clone(values[i].Items)
			items = values[i].Items
		}
		for j := range items {
			if f.Kind == model.Struct {
				items[j].Items = flattenValues(f.Struct, items[j].Items)
			} else {
				items[j].Nodes = dropHollow(flatten(nil, items[j].Nodes), true)
			}
		}
	}
	return values
}
