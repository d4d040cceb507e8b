package pipeline

import (
	"cmp"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// ParseFlags reads mlir-opt's one-flag-per-pass form, as in
// []string{"--affine-loop-tile=tile-size=4", "--cse"}, and nests each pass as the
// tool would, under builtin.module or the [Anchor]. It also takes --pass-pipeline
// or -p alone. Any other argument is an error.
//
// Diagnostics point into the arguments joined by spaces.
func (reg *Registry) ParseFlags(args []string, with ...ParseOption) (*Pipeline, error) {
	r := newResolver(strings.Join(args, " "), model.TableOf(reg), with)
	var nodes []*model.Node
	if _, ok := r.whole(); ok {
		nodes = r.flags(r.splitFlags(args))
	}
	return r.result(nodes)
}

// passFlag is one flag, with its dashes left out of the name.
type passFlag struct{ name, value report.Span }

func (r *resolver) isPipelineFlag(f passFlag) bool {
	name := f.name.In(r.src)
	return name == "pass-pipeline" || name == "p"
}

func (r *resolver) splitFlags(args []string) []passFlag {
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
			r.list.Errorf(arg, report.BadFlag, "%s is not a flag", printable.Quote(text)).Hint = cmp.Or(oddCharacter(text),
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

func (r *resolver) flags(flags []passFlag) []*model.Node {
	root := &model.Node{Name: cmp.Or(r.anchor, "builtin.module"), Anchor: true, At: report.Nowhere}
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
func (r *resolver) flagPass(f passFlag, root string) *model.Node {
	name := f.name.In(r.src)
	entry := r.table.Lookup(name)
	if entry == nil && (!r.allowUnknown || !syntax.IsName(name)) {
		if !oddName(r.list, r.src, f.name) {
			r.unknownPass(name, f.name)
		}
		return nil
	}
	before := r.list.Errors()
	lexed := syntax.Lexer{Source: r.src, Report: r.list, Strict: r.strict}
	if !lexed.Options(f.value) {
		return nil
	}
	if entry == nil {
		return r.unknownFlagPass(f, lexed.Tokens)
	}
	if entry.NoFlagForm || entry.Anchor == model.AnyAnchor {
		d := r.list.Errorf(f.name, report.NoFlagForm, "as a flag, `%s` is nested in a way that no pipeline text can say", name)
		d.Pass, d.Hint = name, "write its passes out; the tool's --dump-pass-pipeline shows them"
		return nil
	}
	r.checkOptionless(entry, f.value, lexed.Tokens)
	anchor, depth := root, 1
	if !entry.Fits(root) {
		anchor, depth = entry.Anchor, 2
	}
	node := r.known(entry, f.name, lexed.Tokens, depth)
	r.place(node, anchor, depth, r.list.Errors() == before)
	if anchor == root {
		return node
	}
	return &model.Node{Name: anchor, Anchor: true, At: f.name, Children: []*model.Node{node}}
}

// unknownFlagPass keeps a pass that the registry lacks. The tool would nest it by
// an anchor that we do not know, so it stays at the top.
func (r *resolver) unknownFlagPass(f passFlag, options []syntax.Token) *model.Node {
	node := &model.Node{Name: f.name.In(r.src), At: f.name}
	if text := syntax.Join(r.src, options); !syntax.Balanced(text) {
		r.list.Errorf(f.value, report.Unprintable, "pipeline text has no way to write these options").Hint =
			"braces must balance, even inside quotes"
	} else if text != "" {
		node.Groups = "{" + text + "}"
	}
	return node
}
