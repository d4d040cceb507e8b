package llvm

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// flag is one of opt's flags, as places in the arguments joined by spaces.
type flag struct {
	report.Span
	name, value report.Span
}

// IsLevelFlag reports whether a flag, such as O2, stands for `default<O2>` or the like.
func IsLevelFlag(name string) bool {
	role, _ := cmdline.Tool{Family: cmdline.Opt}.Lookup(name)
	return role == cmdline.Pass
}

// IsPassFlag reports whether a flag of that name adds a pass, or did so before
// -passes. The caller must rule out opt's own flags first.
func IsPassFlag(table model.Table, name string) bool {
	entry := table.Lookup(name)
	return entry != nil && entry.Holds == "" || Renamed(table, name) != "" || retiredAdvice(table, name) != "" || table.Lookup("require<"+name+">") != nil
}

// flags reads -passes, a level such as -O2, or the flags for single passes that opt
// once had.
func (r *reader) flags(args []string) model.Written {
	texts, passes := r.splitFlags(args)
	none := model.Written{At: report.Nowhere}
	for _, dropped := range texts[:max(len(texts)-1, 0)] {
		r.Report.Warnf(dropped.name, report.DroppedPipeline, "a later -passes replaces this one").Hint = "join them into one pipeline"
	}
	switch {
	case r.Report.Errors() > 0:
		return none
	case len(texts) > 0 && len(passes) > 0:
		d := r.Report.Errorf(passes[0].Span, report.BadFlag, "%s cannot be mixed with -passes", printable.Quote(passes[0].In(r.Text)))
		d.Hint = "move it into the pipeline"
		if name := passes[0].name.In(r.Text); IsLevelFlag(name) {
			d.Hint += ", as `default<" + name + ">`"
		}
		return none
	case len(passes) > 0:
		return model.Written{Nodes: r.passFlags(passes), At: report.Nowhere}
	case len(texts) == 0:
		r.Report.Errorf(report.Nowhere, report.Empty, "there are no flags").Hint = "give one such as -passes=sroa or -O2"
		return none
	}
	last := texts[len(texts)-1]
	if last.value.Empty() {
		return none // opt then runs no pass
	}
	return r.text(last.value)
}

// splitFlags returns the flags that hold a pipeline, and the others.
func (r *reader) splitFlags(args []string) (texts, passes []flag) {
	starts := make([]int, len(args)+1)
	for i, arg := range args {
		starts[i+1] = starts[i] + len(arg) + 1
	}
	for _, arg := range r.readArguments(args).Args {
		nameStart := starts[arg.Index] + arg.NameOffset
		f := flag{
			Span: report.Span{Start: starts[arg.Index], End: starts[arg.ValueIndex+1] - 1},
			name: report.Span{Start: nameStart, End: nameStart + len(arg.Name)},
		}
		f.value = report.Span{Start: starts[arg.ValueIndex] + arg.ValueOffset, End: f.End}
		switch {
		case arg.Unfinished:
			r.Report.Errorf(f.Span, report.BadFlag, "%s needs a value", printable.Quote(f.In(r.Text))).Hint = "write it like -passes=sroa"
		case arg.Role == cmdline.Pipeline:
			texts = append(texts, f)
		case (arg.Role == cmdline.Pass || arg.Role == cmdline.Unknown) && !arg.HasValue:
			passes = append(passes, f)
		default:
			r.Report.Errorf(f.Span, report.BadFlag, "%s adds no pass", printable.Quote(f.In(r.Text))).Hint =
				"give -passes=TEXT or a level such as -O2; leave out files and opt's other flags"
		}
	}
	return texts, passes
}

// readArguments asks the catalog for its thousands of flags only if an argument needs that.
func (r *reader) readArguments(args []string) *cmdline.Invocation {
	tool := cmdline.Tool{Family: cmdline.Opt}
	invocation := tool.Read("opt", args)
	catalog, listsFlags := r.catalog.(interface {
		FlagKinds() map[string]cmdline.Kind
	})
	if _, hasUnknown := invocation.Last(cmdline.Unknown); !hasUnknown || !listsFlags {
		return invocation
	}
	tool.Kinds = catalog.FlagKinds()
	return tool.Read("opt", args)
}

// passFlags returns the pipeline that flags stand for. opt still takes one level.
func (r *reader) passFlags(flags []flag) []*model.Node {
	all := report.Span{Start: flags[0].Start, End: flags[len(flags)-1].End}
	flags = r.withOneLevel(flags)
	var nodes []*model.Node
	for _, f := range flags {
		if node := r.passFlag(f); node != nil {
			nodes = append(nodes, node)
		}
	}
	if r.Report.Errors() > 0 || len(flags) == 1 && IsLevelFlag(flags[0].name.In(r.Text)) {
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
// once however often it is given, and refuses two that differ.
func (r *reader) withOneLevel(flags []flag) []flag {
	var kept []flag
	level := ""
	for _, f := range flags {
		switch name := f.name.In(r.Text); {
		case !IsLevelFlag(name):
			kept = append(kept, f)
		case level == "":
			level = name
			kept = append(kept, f)
		case name != level:
			d := r.Report.Errorf(f.Span, report.BadFlag, "opt takes only one level, but is given `-%s` and `-%s`", level, name)
			d.Hint = "remove one of them, or run both with `-passes='default<" + level + ">,default<" + name + ">'`"
		}
	}
	return kept
}

// passFlag returns the pass of one flag, or nil after an error.
func (r *reader) passFlag(f flag) *model.Node {
	name := f.name.In(r.Text)
	isAliasAnalysis := strings.HasSuffix(name, "-aa") || name == "tbaa"
	spelt := name
	switch {
	case IsLevelFlag(name):
		spelt = "default<" + name + ">"
	case r.Table.Lookup(name) != nil:
	case Renamed(r.Table, name) != "":
		spelt = Renamed(r.Table, name)
	case isAliasAnalysis && r.Table.Lookup("require<"+name+">") != nil:
		r.Report.Errorf(f.Span, report.LegacyFlags, "opt no longer takes a flag for each alias analysis").Hint =
			"name it in `-aa-pipeline=" + name + "`"
		return nil
	case r.Table.Lookup("require<"+name+">") != nil:
		spelt = "require<" + name + ">"
	}

	node := &model.Node{Name: spelt, Origin: r.Origin, At: f.name, End: f.End}
	entry := r.Table.Lookup(spelt)
	group := ""
	if base, _, cut := strings.Cut(spelt, "<"); entry == nil && cut {
		entry = r.Table.Lookup(base)
		group = spelt[len(base):]
	}
	if entry == nil || entry.Holds != "" {
		if r.AllowUnknown || IsTargetPass(name) {
			return node
		}
		r.unknownPass(&syntax.Element{Name: f.name})
		return nil
	}
	node.Name = entry.Name
	node.Entry = entry
	node.Values = readOwnGroup(entry, group, f.Span, r.Report)
	r.warnTestOnly(node, f.Span, false)
	return node
}
