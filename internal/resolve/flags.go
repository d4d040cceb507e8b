package resolve

import (
	"cmp"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// Flags resolves mlir-opt's one-flag-per-pass form. The text is args joined by spaces.
func (r *Resolver) Flags(args []string) []*model.Node {
	if _, ok := r.whole(); !ok {
		return nil
	}
	if r.language != nil {
		return r.nest(r.language.ReadFlags(r.reading(), args))
	}
	return r.flags(r.splitFlags(args))
}

// passFlag is one flag, with its dashes left out of the name.
type passFlag struct {
	name, value report.Span
	isPipeline  bool
}

// splitFlags returns the flags that make the pipeline, and refuses all other
// arguments: to pass over one would give two commands one key.
func (r *Resolver) splitFlags(args []string) []passFlag {
	starts := make([]int, len(args))
	for i := 1; i < len(args); i++ {
		starts[i] = starts[i-1] + len(args[i-1]) + 1
	}
	var flags []passFlag
	for _, arg := range r.read(args).Args {
		start := starts[arg.Index]
		word := report.Span{Start: start, End: start + len(args[arg.Index])}
		name := report.Span{Start: start + arg.NameOffset, End: start + arg.NameOffset + len(arg.Name)}
		valueStart := starts[arg.ValueIndex] + arg.ValueOffset
		value := report.Span{Start: valueStart, End: valueStart + len(arg.Value)}
		switch {
		case arg.Role == cmdline.Own || arg.Role == cmdline.Output:
			r.ownFlag(arg.Name, name)
		case arg.Name == "":
			r.notAFlag(word)
		case arg.Role == cmdline.Unknown && arg.ValueIndex != arg.Index: // no pass takes the next word
			flags = append(flags, passFlag{name: name, value: syntax.At(word.End)})
			r.notAFlag(value)
		default:
			flags = append(flags, passFlag{name: name, value: value, isPipeline: arg.Role == cmdline.Pipeline})
		}
	}
	return flags
}

// read sorts the arguments. A catalog has thousands of flags that are no passes, and
// is asked for them only if an argument needs that.
func (r *Resolver) read(args []string) *cmdline.Invocation {
	tool := cmdline.Tool{Family: cmdline.MLIROpt, IsPass: func(name string) bool { return r.table.Lookup(name) != nil }}
	invocation := tool.Read("", args)
	if _, hasUnknown := invocation.Last(cmdline.Unknown); !hasUnknown {
		return invocation
	}
	for _, layer := range model.Tables(r.table) {
		if catalog, ok := layer.(toolCatalog); ok {
			tool.Kinds = catalog.FlagKinds()
			return tool.Read("", args)
		}
	}
	return invocation
}

func (r *Resolver) ownFlag(name string, at report.Span) {
	d := r.list.Errorf(at, report.UnknownPass, "unknown pass %s: it is one of the tool's own flags", printable.Quote(name))
	d.Hint = "leave it out; a key covers it only as a part"
	if r.config.AtShell {
		d.Hint = "leave it out, or give the whole command, with its program first"
	}
}

func (r *Resolver) notAFlag(at report.Span) {
	word := at.In(r.src)
	if strings.HasPrefix(word, "@") {
		r.list.Errorf(at, report.BadFlag, "response files such as %s are not read", printable.Quote(word)).Hint = "give its flags directly"
		return
	}
	r.list.Errorf(at, report.BadFlag, "%s is not a flag", printable.Quote(word)).Hint = cmp.Or(syntax.OddCharacter(word),
		`write --pass, or --pass="a=1 b=2" with the quotes; leave out files and the tool's other flags`)
}

func (r *Resolver) flags(flags []passFlag) []*model.Node {
	root := &model.Node{Name: cmp.Or(r.config.Anchor, "builtin.module"), Anchor: true, At: report.Nowhere}
	var whole *passFlag
	for i, f := range flags {
		if !f.isPipeline {
			root.Children = append(root.Children, r.flagPass(f, root.Name))
			continue
		}
		if whole != nil {
			r.list.Warnf(whole.name, report.DroppedPipeline, "a later --pass-pipeline replaces this one").Hint = "join them into one pipeline"
		}
		whole = &flags[i]
	}
	switch {
	case whole != nil && root.Children != nil:
		r.list.Errorf(whole.name, report.BadFlag, "--pass-pipeline cannot be mixed with flags for single passes").Hint =
			"move those passes into the pipeline"
	case whole != nil:
		return r.spec(whole.value)
	case root.Children == nil && r.list.Errors() == 0:
		r.list.Errorf(report.Nowhere, report.Empty, "there are no flags").Hint = "give one for each pass, such as --cse"
	}
	return []*model.Node{root}
}

// flagPass returns the node for one flag, which is nil after some errors.
func (r *Resolver) flagPass(f passFlag, root string) *model.Node {
	name := f.name.In(r.src)
	entry := r.table.Lookup(name)
	e := &syntax.Element{Name: f.name}
	if catalog := r.lacks(name, entry); catalog != nil {
		return r.doubtfulFlag(catalog, f)
	}
	if entry == nil && (!r.config.AllowUnknown || !syntax.IsName(name)) {
		if !syntax.OddName(r.list, f.name) {
			r.unknownPass(e, "")
		}
		return nil
	}
	before := r.list.Errors()
	parser := r.parser
	parser.NoComments = true
	group := parser.Options(f.value)
	if group == nil {
		return nil
	}
	e.Groups = []syntax.Group{*group}
	if entry == nil {
		return r.unknownFlagPass(e)
	}
	if entry.NoFlagForm || entry.Anchor == model.AnyAnchor {
		d := r.list.Errorf(f.name, report.NoFlagForm, "as a flag, `%s` is nested in a way that no pipeline text can say", name)
		d.Pass = name
		d.Hint = "write its passes out; the tool's --dump-pass-pipeline shows them"
		return nil
	}
	anchor, depth := root, 1
	if !entry.Fits(root) {
		anchor, depth = entry.Anchor, 2
	}
	node := r.known(entry, e, depth)
	valid := r.list.Errors() == before
	if r.checkPlace(entry, f.name, report.Nowhere, parent{anchor, report.Nowhere}) && valid {
		r.expand(node, anchor, depth)
	}
	if anchor == root {
		return node
	}
	return &model.Node{Name: anchor, Anchor: true, Children: []*model.Node{node}, Origin: node.Origin, At: node.At, End: node.End}
}

// unknownFlagPass keeps a pass that the registry lacks. The tool would nest it by
// an anchor that we do not know, so it stays at the top.
func (r *Resolver) unknownFlagPass(e *syntax.Element) *model.Node {
	node := r.newNode(e)
	group := &e.Groups[0]
	text := r.keptGroups(&syntax.Spec{}, e)
	options := make([]string, len(group.Options))
	for i, option := range group.Options {
		options[i] = option.Span().In(r.src)
	}
	switch {
	case !syntax.Balanced(text) || !syntax.SplitsInto(options):
		r.list.Errorf(group.Inner(), report.Unprintable, "pipeline text has no way to write these options").Hint =
			"braces must balance, even inside quotes, and there `//` starts a comment"
	case text != "":
		node.Groups = "{" + text + "}"
	}
	return node
}

// doubtfulFlag keeps a flag that an incomplete catalog lacks. Its value may be any text.
func (r *Resolver) doubtfulFlag(catalog toolCatalog, f passFlag) *model.Node {
	name := f.name.In(r.src)
	r.warnLacking(f.name, name, "", "the flag "+printable.Quote(name), catalog.Names)
	node := r.newNode(&syntax.Element{Name: f.name})
	node.Doubtful = true
	if !f.value.Empty() {
		node.Groups = "{" + f.value.In(r.src) + "}"
	}
	return node
}
