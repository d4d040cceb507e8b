package resolve

import (
	"cmp"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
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
type passFlag struct{ name, value report.Span }

func (r *Resolver) isPipelineFlag(f passFlag) bool {
	name := f.name.In(r.src)
	return name == "pass-pipeline" || name == "p"
}

func (r *Resolver) splitFlags(args []string) []passFlag {
	var flags []passFlag
	next := 0
	take := func() report.Span {
		span := report.Span{Start: next, End: next + len(args[0])}
		args, next = args[1:], span.End+1
		return span
	}
	for len(args) > 0 {
		arg := take()
		text := arg.In(r.src)
		bare := strings.TrimPrefix(strings.TrimPrefix(text, "-"), "-")
		name, _, hasValue := strings.Cut(bare, "=")
		if bare == text || name == "" {
			r.list.Errorf(arg, report.BadFlag, "%s is not a flag", printable.Quote(text)).Hint = cmp.Or(syntax.OddCharacter(text),
				`write --pass, or --pass="a=1 b=2" with the quotes; leave out files and the tool's other flags`)
			continue
		}
		f := passFlag{name: report.Span{Start: arg.End - len(bare), End: arg.End - len(bare) + len(name)}}
		f.value = report.Span{Start: min(f.name.End+1, arg.End), End: arg.End}
		if r.isPipelineFlag(f) && !hasValue && len(args) > 0 {
			f.value = take()
		}
		flags = append(flags, f)
	}
	return flags
}

func (r *Resolver) flags(flags []passFlag) []*model.Node {
	root := &model.Node{Name: cmp.Or(r.config.Anchor, "builtin.module"), Anchor: true, At: report.Nowhere}
	var whole *passFlag
	for i, f := range flags {
		if !r.isPipelineFlag(f) {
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
