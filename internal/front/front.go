// Package front leads from what people write to checked nodes. It hands a spec, or a
// tool's flags once they are sorted, to the resolver.
package front

import (
	"cmp"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/resolve"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// Reader reads with the passes of a table.
type Reader struct {
	Grammar syntax.Grammar
	Table   model.Table
	Config  resolve.Config
}

// Spec reads a spec. The error is a *diag.Error.
func (r Reader) Spec(text string) ([]*model.Node, error) {
	resolver := resolve.New(r.Grammar, r.Table, &report.List{File: r.Config.Filename, Source: text}, r.Config)
	return resolver.Conclude(resolver.Spec())
}

// Flags reads flags that add passes. Any other argument is an error. Diagnostics point
// into the arguments joined by spaces.
func (r Reader) Flags(args []string) ([]*model.Node, error) {
	if layout := model.LayoutOf(r.Table); layout != nil {
		r.Config.Anchor = cmp.Or(r.Config.Anchor, layout.Root())
	}
	list := &report.List{File: r.Config.Filename, Source: strings.Join(args, " ")}
	resolver := resolve.New(r.Grammar, r.Table, list, r.Config)
	var flags []resolve.Flag
	if len(list.Source) <= syntax.MaxSize { // else the resolver says so
		flags = sortFlags(ToolOf(r.Table).Read("", args), list)
	}
	if list.Errors() > 0 {
		return resolver.Conclude(nil)
	}
	return resolver.Conclude(resolver.Flags(flags))
}

// ToolOf returns what a table says of its tool's command line.
func ToolOf(table model.Table) cmdline.Tool {
	language := resolve.LanguageOf(table)
	tool := cmdline.Tool{
		Family: cmdline.FamilyFor(language.Name()),
		IsPass: func(name string) bool { return language.HasFlag(table, name) },
		Passes: table,
	}
	for _, layer := range model.Tables(table) {
		if catalog, ok := layer.(interface {
			FlagKinds() map[string]cmdline.Kind
		}); ok {
			tool.Flags = catalog.FlagKinds
			break
		}
	}
	return tool
}

var roles = map[cmdline.Role]resolve.FlagRole{
	cmdline.Pipeline: resolve.WholePipeline, cmdline.Level: resolve.Level,
	cmdline.Pass: resolve.OnePass, cmdline.Unknown: resolve.OnePass,
	cmdline.Own: resolve.ToolFlag, cmdline.Output: resolve.ToolFlag,
	cmdline.Input: resolve.NoFlag, cmdline.Separator: resolve.NoFlag,
}

// sortFlags returns the arguments as places in their words joined by spaces, and
// reports those that do not go together.
func sortFlags(inv *cmdline.Invocation, list *report.List) []resolve.Flag {
	starts := make([]int, len(inv.Words)+1)
	for i, word := range inv.Words {
		starts[i+1] = starts[i] + len(word) + 1
	}
	word := func(index int) report.Span { return report.Span{Start: starts[index], End: starts[index+1] - 1} }
	name := func(arg cmdline.Arg) report.Span {
		start := starts[arg.Index] + arg.NameOffset
		return report.Span{Start: start, End: start + len(arg.Name)}
	}

	for _, fault := range inv.PassFaults() {
		at := word(fault.Arg.Index)
		if fault.Arg.Role == cmdline.Pipeline { // its value is not at fault, and may be long
			at = name(fault.Arg)
		}
		list.Errorf(at, report.BadFlag, "%s", fault.Message).Hint = fault.Hint
	}
	pipelines := inv.All(cmdline.Pipeline)
	for _, dropped := range pipelines[:max(len(pipelines)-1, 0)] {
		list.Warnf(name(dropped), report.DroppedPipeline, "a later %s replaces this one", inv.Family.PipelineFlag()).Hint = "join them into one pipeline"
	}

	var flags []resolve.Flag
	for _, arg := range inv.Args {
		last := word(arg.ValueIndex)
		flag := resolve.Flag{Span: report.Span{Start: starts[arg.Index], End: last.End}, Name: name(arg), Role: roles[arg.Role]}
		flag.Value = report.Span{Start: last.Start + arg.ValueOffset, End: last.End}
		switch {
		case arg.Name == "":
			flag.Role = resolve.NoFlag
		case flag.Role == resolve.OnePass && arg.ValueIndex != arg.Index: // no pass takes the next word
			flag.Span = word(arg.Index)
			flag.Value = syntax.At(flag.End)
			flags = append(flags, flag)
			flag = resolve.Flag{Span: last, Role: resolve.NoFlag}
		}
		flags = append(flags, flag)
	}
	return flags
}
