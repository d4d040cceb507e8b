package llvm

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/resolve"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// flags reads -passes, a level such as -O2, or the flags for single passes that opt
// once had.
func (r *reader) flags(flags []resolve.Flag) resolve.Written {
	none := resolve.Written{At: report.Nowhere}
	for _, f := range flags {
		if f.Role == resolve.ToolFlag || f.Role == resolve.NoFlag {
			r.Report.Errorf(f.Span, report.BadFlag, "%s adds no pass", printable.Quote(f.In(r.Text))).Hint =
				"give -passes=TEXT or a level such as -O2; leave out files and opt's other flags"
		}
	}
	if len(flags) == 0 {
		r.Report.Errorf(report.Nowhere, report.Empty, "there are no flags").Hint = "give one such as -passes=sroa or -O2"
	}
	if r.Report.Errors() > 0 {
		return none
	}
	switch last := flags[len(flags)-1]; {
	case last.Role != resolve.WholePipeline:
		return resolve.Written{Nodes: r.passFlags(flags), At: report.Nowhere}
	case last.Value.Empty():
		return none // opt then runs no pass
	default:
		return r.text(last.Value)
	}
}

// passFlags returns the pipeline that flags stand for. opt still takes one level.
func (r *reader) passFlags(flags []resolve.Flag) []*model.Node {
	all := report.Span{Start: flags[0].Start, End: flags[len(flags)-1].End}
	flags = withOneLevel(flags)
	var nodes []*model.Node
	for _, f := range flags {
		if node := r.passFlag(f); node != nil {
			nodes = append(nodes, node)
		}
	}
	if r.Report.Errors() > 0 || len(flags) == 1 && flags[0].Role == resolve.Level {
		return nodes
	}
	isLegacy := func(node *model.Node) bool { return node.Entry == nil || node.Entry.LegacyFlag }
	if at := slices.IndexFunc(nodes, isLegacy); at >= 0 {
		d := r.Report.Errorf(flags[at].Span, report.NoFlagForm,
			"with %s, opt may use its legacy pass manager, whose order no -passes text can say", printable.Quote(flags[at].In(r.Text)))
		d.Pass = nodes[at].Name
		d.Hint = "give the passes after -passes="
		return nil
	}
	n := &nester{catalog: r.catalog}
	nodes = n.renest(nodes)
	pipeline, _ := text(n.shortest(nodes)) // the values are our own

	reportf := r.Report.Warnf
	if r.Strict {
		reportf = r.Report.Errorf
	}
	d := reportf(all, report.LegacyFlags, "opt no longer takes a flag for each pass")
	d.Hint = "write `-passes='" + pipeline + "'`"
	d.Edit = report.Replace(all, "-passes="+pipeline)
	return nodes
}

// withOneLevel returns the flags without any level but the first. opt runs a level
// once however often it is given.
func withOneLevel(flags []resolve.Flag) []resolve.Flag {
	first := slices.IndexFunc(flags, func(f resolve.Flag) bool { return f.Role == resolve.Level })
	return slices.DeleteFunc(slices.Clone(flags), func(f resolve.Flag) bool { return f.Role == resolve.Level && f != flags[first] })
}

// passFlag returns the pass of one flag, or nil after an error.
func (r *reader) passFlag(f resolve.Flag) *model.Node {
	name := f.Name.In(r.Text)
	isAliasAnalysis := strings.HasSuffix(name, "-aa") || name == "tbaa"
	spelt := name
	switch {
	case f.Role == resolve.Level:
		spelt = "default<" + name + ">"
	case r.Table.Lookup(name) != nil:
	case renamed(r.Table, name) != "":
		spelt = renamed(r.Table, name)
	case isAliasAnalysis && hasAnalysis(r.Table, name):
		r.Report.Errorf(f.Span, report.LegacyFlags, "opt no longer takes a flag for each alias analysis").Hint =
			"name it in `-aa-pipeline=" + name + "`"
		return nil
	case hasAnalysis(r.Table, name):
		spelt = "require<" + name + ">"
	}

	node := &model.Node{Name: spelt, Origin: r.Origin, At: f.Name, End: f.End}
	entry := r.Table.Lookup(spelt)
	group := ""
	if base, _, cut := strings.Cut(spelt, "<"); entry == nil && cut {
		entry = r.Table.Lookup(base)
		group = spelt[len(base):]
	}
	if entry == nil || entry.Holds != "" {
		if r.AllowUnknown || isTargetPass(name) {
			return node
		}
		r.unknownPass(&syntax.Element{Name: f.Name})
		return nil
	}
	node.Name = entry.Name
	node.Entry = entry
	node.Values = readOwnGroup(entry, group, f.Span, r.Report)
	r.warnTestOnly(node, f.Span, false)
	return node
}
