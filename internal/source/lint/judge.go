package lint

import (
	"errors"
	"slices"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/source/extract"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// subject is one pipeline that can be judged.
type subject struct {
	releases
	text   extract.Text
	strict bool // it is bound for the tool as it stands

	// Of a command.
	flags         []string // text is these, joined by spaces
	nested        bool     // they are flags for single passes, which the tool nests
	ownRoot       bool     // the tool may not put a module around its input
	expectsErrors bool
}

// parse returns the nodes of s, or nil if it is not valid.
func (s subject) parse(registry *pipeline.Registry, with ...pipeline.ParseOption) ([]*model.Node, error) {
	if s.strict {
		with = append(with, pipeline.Strict())
	}
	var p *pipeline.Pipeline
	var err error
	if s.flags != nil {
		p, err = registry.ParseFlags(s.flags, with...)
	} else {
		p, err = registry.Parse(s.text.String(), with...)
	}
	if err != nil {
		return nil, err
	}
	return model.NodesOf(p)
}

func errorsOf(err error) []diag.Diagnostic {
	var invalid *diag.Error
	if errors.As(err, &invalid) {
		return invalid.Diagnostics
	}
	if err != nil {
		return []diag.Diagnostic{{Severity: diag.SeverityError, Code: report.Invalid, Message: err.Error()}}
	}
	return nil
}

func (f *file) judge(s subject) {
	var found []diag.Diagnostic
	with := []pipeline.ParseOption{pipeline.OnWarning(func(d diag.Diagnostic) {
		rootless := s.nested && s.ownRoot && d.Code == report.Unschedulable
		moreOfNothing := d.Code == report.TooMany && found == nil
		meant := d.Code == report.RepeatedAnchor && f.facts.Nests && s.text.String()[d.Start.Offset:d.End.Offset] == "builtin.module"
		if !rootless && !moreOfNothing && !meant && !f.silenced(d) {
			found = append(found, d)
		}
	})}
	if f.config.AllowUnknown {
		with = append(with, pipeline.AllowUnknown())
	}
	nodes, err := s.parse(s.to, with...)

	var why *doubt
	for _, d := range errorsOf(err) {
		if d.Code == report.NoFlagForm { // the tool takes it
			why = &doubt{Unsupported, d.Message}
		} else {
			found = append(found, d)
		}
	}
	if f.config.AllowUnknown {
		walk(nodes, "", func(n *model.Node, _ string) {
			if why == nil && !n.Anchor && n.Entry == nil {
				why = &doubt{UnknownPass, printable.Quote(n.Name) + " is not in " + f.config.Name}
			}
		})
	}
	if d, due := s.outerAnchor(nodes); due && !hasAt(found, d.Start.Offset) {
		found = append(found, d)
	}
	if f.upgrade != nil {
		found = f.upgrade.review(s, nodes, found)
	}
	// What has no place, such as the count of those not shown, stays last.
	slices.SortStableFunc(found, func(a, b diag.Diagnostic) int { return s.order(a) - s.order(b) })
	f.conclude(s.text, found, why)
}

func (s subject) order(d diag.Diagnostic) int {
	if d.Code == report.TooMany {
		return len(s.text.String()) + 1
	}
	return d.Start.Offset
}

func hasAt(found []diag.Diagnostic, offset int) bool {
	return slices.ContainsFunc(found, func(d diag.Diagnostic) bool { return d.Start.Offset == offset })
}

// outerAnchor warns of a --pass-pipeline that the tool takes and then cannot run.
func (s subject) outerAnchor(nodes []*model.Node) (d diag.Diagnostic, due bool) {
	if s.flags == nil || s.ownRoot || s.expectsErrors || len(nodes) != 1 {
		return d, false
	}
	root := nodes[0]
	d = warning(root.At, report.OuterAnchor, "the tool starts at `builtin.module`, so it cannot run a pipeline for "+printable.Quote(root.Name))
	d.Hint = "wrap it in `builtin.module(...)`, or add --no-implicit-module"
	return d, root.Name != "builtin.module" && root.Name != model.AnyAnchor
}

func warning(at report.Span, code report.Code, message string) diag.Diagnostic {
	return diag.Diagnostic{
		Severity: diag.SeverityWarning, Code: code, Message: message,
		Start: diag.Position{Offset: at.Start}, End: diag.Position{Offset: at.End},
	}
}

// walk visits what a text spells out, with its parent: not expansions, but the
// passes inside option values.
func walk(nodes []*model.Node, parent string, visit func(n *model.Node, parent string)) {
	for _, n := range nodes {
		visit(n, parent)
		if n.Anchor {
			walk(n.Children, n.Name, visit)
		}
		for _, v := range n.Values {
			if v.Given {
				walkValue(v, visit)
			}
		}
	}
}

func walkValue(v model.Value, visit func(*model.Node, string)) {
	walk(v.Nodes, model.AnyAnchor, visit)
	for _, item := range v.Items {
		walkValue(item, visit)
	}
}
