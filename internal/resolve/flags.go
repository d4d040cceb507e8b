package resolve

import (
	"cmp"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// Flags resolves the arguments that the text is made of. The caller has ruled out those
// that do not go together, such as a whole pipeline and a single pass.
func (r *Resolver) Flags(flags []Flag) []*model.Node {
	if _, ok := r.whole(); !ok {
		return nil
	}
	return r.language.Flags(r, flags)
}

// The rest of this file reads mlir-opt's one-flag-per-pass form.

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

// flags refuses all arguments that add no pass: to pass over one would give two commands one key.
func (r *Resolver) flags(flags []Flag) []*model.Node {
	root := &model.Node{Name: cmp.Or(r.config.Anchor, "builtin.module"), Anchor: true, At: report.Nowhere}
	var whole *Flag
	for i, f := range flags {
		switch f.Role {
		case WholePipeline:
			whole = &flags[i]
		case ToolFlag:
			r.ownFlag(f.Name.In(r.src), f.Name)
		case NoFlag:
			r.notAFlag(f.Span)
		default:
			root.Children = append(root.Children, r.flagPass(f, root.Name))
		}
	}
	switch {
	case whole != nil:
		return r.spec(whole.Value)
	case root.Children == nil && r.list.Errors() == 0:
		r.list.Errorf(report.Nowhere, report.Empty, "there are no flags").Hint = "give one for each pass, such as --cse"
	}
	return []*model.Node{root}
}

// flagPass returns the node for one flag, which is nil after some errors.
func (r *Resolver) flagPass(f Flag, root string) *model.Node {
	name := f.Name.In(r.src)
	entry := r.table.Lookup(name)
	e := &syntax.Element{Name: f.Name}
	if catalog := r.lacks(name, entry); catalog != nil {
		return r.doubtfulFlag(catalog, f)
	}
	if entry == nil && (!r.config.AllowUnknown || !syntax.IsName(name)) {
		if !syntax.OddName(r.list, f.Name) {
			r.unknownPass(e, "")
		}
		return nil
	}
	before := r.list.Errors()
	parser := r.parser
	parser.NoComments = true
	group := parser.Options(f.Value)
	if group == nil {
		return nil
	}
	e.Groups = []syntax.Group{*group}
	if entry == nil {
		return r.unknownFlagPass(e)
	}
	if (entry.NoFlagForm || entry.Anchor == model.AnyAnchor) && !r.config.ToolNests {
		d := r.list.Errorf(f.Name, report.NoFlagForm, "as a flag, `%s` is nested in a way that no pipeline text can say", name)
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
	if r.checkPlace(entry, f.Name, report.Nowhere, parent{anchor, report.Nowhere}) && valid {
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
func (r *Resolver) doubtfulFlag(catalog toolCatalog, f Flag) *model.Node {
	name := f.Name.In(r.src)
	r.warnLacking(f.Name, name, "", "the flag "+printable.Quote(name), catalog.Names)
	node := r.newNode(&syntax.Element{Name: f.Name})
	node.Doubtful = true
	if !f.Value.Empty() {
		node.Groups = "{" + f.Value.In(r.src) + "}"
	}
	return node
}
