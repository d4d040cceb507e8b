package llvm

import (
	"errors"
	"slices"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// checkBuilt does for nodes from a builder or an edit what the reader does for text,
// so that both lead to one key. It changes the nodes, which are the resolver's copies.
func (n *nester) checkBuilt(nodes []*model.Node) {
	for _, node := range nodes {
		switch {
		case node.Anchor:
			if node.Unchecked {
				n.checkAdaptor(node)
			}
			n.checkBuilt(node.Children)
		case node.Entry == nil || !node.Entry.FromCatalog():
		case node.Entry.Holds != "":
			n.report.Errorf(n.placeOf(node), report.Syntax, "`%s` is an adaptor, and no pass", node.Name).Hint = "add it with Builder.Nest"
		default:
			node.Values = withoutUnsaid(node.Entry.Schema, node.Values)
		}
	}
}

// checkAdaptor checks the name and the parameters that Builder.Nest was given.
func (n *nester) checkAdaptor(node *model.Node) {
	node.Unchecked = false
	entry := n.entryOf(node)
	if entry == nil {
		n.report.Errorf(n.placeOf(node), report.BadAnchor, "%s is no adaptor", printable.Quote(node.Name)).Hint = adaptorsHint(n.catalog)
		return
	}
	// What the reader has taken can be printed.
	node.Groups, _ = groupOf(entry.Schema, readOwnGroup(entry, node.Groups, n.placeOf(node), n.report))
}

// readOwnGroup is readGroup for brackets that are not in the list's text. It reports
// all errors at one place.
func readOwnGroup(entry *model.Entry, group string, at report.Span, list *report.List) []model.Value {
	own := &report.List{Source: group}
	whole := report.Span{End: len(group)}
	brackets := whole
	if group == "" {
		brackets = report.Nowhere
	}
	values := readGroup(entry, whole, brackets, own, true)
	var invalid *diag.Error
	if errors.As(own.Finish(nil), &invalid) {
		for _, d := range invalid.Diagnostics {
			list.Errorf(at, d.Code, "%s", d.Message).Hint = d.Hint
		}
	}
	return values
}

// isUnsaid reports whether a value is one that opt's text says by leaving it out:
// a switch that is off, or an empty list.
func isUnsaid(f *model.Field, v model.Value) bool {
	return v.Present && f.Optional && (f.OnlyOn && v.Text == "false" || f.List && len(v.Items) == 0)
}

func withoutUnsaid(schema *model.Schema, values []model.Value) []model.Value {
	for i, f := range schema.Fields {
		if isUnsaid(f, values[i]) {
			values = slices.Clone(values)
			values[i] = model.Value{}
		}
	}
	return values
}
