package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// resolver gives meaning to the syntax trees of one text. It carries on after an
// error, so that one run reports them all.
type resolver struct {
	parseConfig
	src   string
	list  *report.List
	table model.Table
	entry *model.Entry // whose options are being read
	used  budget
}

func newResolver(text string, table model.Table, with []ParseOption) *resolver {
	r := &resolver{src: text, table: table}
	for _, apply := range with {
		if apply != nil {
			apply(&r.parseConfig)
		}
	}
	r.list = &report.List{File: r.filename, Source: text}
	return r
}

func (r *resolver) finish() error { return r.list.Finish(r.warn) }

// whole returns the span of the text, or false if none of it can be read.
func (r *resolver) whole() (report.Span, bool) {
	if len(r.src) > syntax.MaxSize {
		r.list.Errorf(report.Nowhere, report.Limit, "the input is larger than the limit of %d MiB", syntax.MaxSize>>20)
		return report.Span{}, false
	}
	if at := strings.IndexByte(r.src, 0); at >= 0 {
		r.list.Errorf(report.Span{Start: at, End: at + 1}, report.Encoding, "the input holds a NUL byte").Hint =
			"if it is UTF-16, decode it first"
		return report.Span{}, false
	}
	if r.anchor != "" && !syntax.IsOperation(r.anchor) {
		r.badAnchor(r.anchor, report.Nowhere)
		return report.Span{}, false
	}
	return report.Span{Start: len(r.src) - len(strings.TrimPrefix(r.src, "\ufeff")), End: len(r.src)}, true
}

// syntaxOf parses a span. The result is nil after an error, or if mayBeEmpty and
// there is nothing in it.
func (r *resolver) syntaxOf(in report.Span, depth int, mayBeEmpty bool) (*syntax.Lexer, []syntax.Element) {
	lexed := &syntax.Lexer{Source: r.src, Report: r.list, Strict: r.strict}
	if depth == 0 { // deeper text may be one long token, at each of many levels
		lexed.Tokens = make([]syntax.Token, 0, (in.End-in.Start)/8+4)
	}
	if !lexed.Spec(in, depth) {
		return lexed, nil
	}
	if len(lexed.Tokens) == 0 {
		if !mayBeEmpty {
			r.list.Errorf(report.Span{Start: in.Start, End: in.Start}, report.Empty, "the pipeline is empty").Hint =
				"write one such as `builtin.module(cse)`"
		}
		return lexed, nil
	}
	return lexed, parse(lexed)
}

// spec resolves a span that holds a whole spec.
func (r *resolver) spec(in report.Span) []*model.Node {
	_, elements := r.syntaxOf(in, 0, false)
	if elements == nil {
		return nil
	}
	outer := r.outerAnchor(elements)
	if r.anchor != "" && outer != r.anchor {
		return []*model.Node{{Name: r.anchor, Anchor: true, At: report.Nowhere, Children: r.elements(elements, r.anchor, 1)}}
	}
	r.checkOuterAnchor(elements)
	return r.elements(elements, "", 0)
}

func (r *resolver) outerAnchor(elements []syntax.Element) string {
	if len(elements) != 1 || elements[0].Body == nil {
		return ""
	}
	return elements[0].Name().In(r.src)
}

func (r *resolver) checkOuterAnchor(elements []syntax.Element) {
	if r.strict && r.outerAnchor(elements) == "" {
		r.list.Errorf(elements[0].Name(), report.NotMLIR, "mlir-opt needs one anchor around the whole pipeline").Hint =
			"wrap it in `builtin.module(...)`"
	}
}

// single parses a text that is one element, which names entry.
func (r *resolver) single(entry *model.Entry) (groups []syntax.Token, name report.Span, ok bool) {
	in, ok := r.whole()
	if !ok {
		return nil, name, false
	}
	_, elements := r.syntaxOf(in, 0, false)
	if elements == nil {
		return nil, name, false
	}
	e := elements[0]
	if written := e.Name().In(r.src); len(elements) > 1 || e.Body != nil || written != entry.Name && !slices.Contains(entry.Aliases, written) {
		r.list.Errorf(e.Name(), report.UnknownPass, "the text must be `%s` alone, with its options", entry.Name).Hint =
			"write `" + entry.Name + "{name=value}`; a Registry parses whole pipelines"
		return nil, name, false
	}
	return e.Groups(), e.Name(), true
}

// elements resolves the contents of parent, which is empty at the top of a text.
func (r *resolver) elements(elements []syntax.Element, parent string, depth int) []*model.Node {
	nodes := make([]*model.Node, 0, len(elements))
	for _, e := range elements {
		var node *model.Node
		if e.Body != nil {
			node = r.nest(e, parent, depth, len(elements) == 1)
		} else {
			node = r.pass(e, parent, depth)
		}
		if node != nil {
			nodes = append(nodes, node)
		}
	}
	return dropHollow(nodes, parent == "")
}

// dropHollow removes empty anchors. At the top one stays if nothing else would,
// since no text is empty.
func dropHollow(nodes []*model.Node, top bool) []*model.Node {
	if top && len(nodes) > 0 && !slices.ContainsFunc(nodes, func(n *model.Node) bool { return !n.Hollow() }) {
		return nodes[:1]
	}
	return slices.DeleteFunc(nodes, (*model.Node).Hollow)
}

func (r *resolver) nest(e syntax.Element, parent string, depth int, alone bool) *model.Node {
	node := &model.Node{Name: cmp.Or(e.Name().In(r.src), model.AnyAnchor), Anchor: true, At: e.Name()}
	switch {
	case depth >= syntax.MaxDepth:
		syntax.TooDeep(r.list, node.At)
		return nil
	case !syntax.IsOperation(node.Name):
		r.badAnchor(node.Name, node.At)
		node.Name = model.AnyAnchor
	case len(e.Groups()) > 0 && r.allowUnknown:
		node.Groups = syntax.Join(r.src, e.Groups())
	case len(e.Groups()) > 0:
		r.list.Errorf(e.Groups()[0].Span, report.Syntax, "an anchor takes no options").Hint =
			"put them on a pass inside it; LLVM's -passes text needs --allow-unknown"
	default:
		r.lintAnchor(node, parent)
	}
	if outer := parent == "" && alone; r.strict && len(e.Body.Elements) == 0 && (!outer || e.Body.Start < e.Body.End) {
		r.list.Errorf(node.At, report.NotMLIR, "mlir-opt does not take an empty anchor").Hint = "remove it"
	}
	node.Children = r.elements(e.Body.Elements, node.Name, depth+1)
	return node
}

func (r *resolver) badAnchor(name string, at report.Span) {
	r.list.Errorf(at, report.BadAnchor, "%s is not the name of an operation", printable.Quote(name)).Hint =
		"an anchor looks like `func.func`; options go in braces"
}

func (r *resolver) pass(e syntax.Element, parent string, depth int) *model.Node {
	name := e.Name().In(r.src)
	entry := r.table.Lookup(name)
	if r.allowUnknown && (entry == nil || r.isNamesake(entry, e.Groups())) {
		return &model.Node{Name: name, Groups: syntax.Join(r.src, e.Groups()), At: e.Name()}
	}
	if entry == nil {
		r.unknownPass(name, e.Name())
		return nil
	}
	before := r.list.Errors()
	node := r.known(entry, e.Name(), e.Groups(), depth)
	r.place(node, parent, depth, r.list.Errors() == before)
	return node
}

// place checks a known pass against its anchor and, if it is valid, expands it.
func (r *resolver) place(node *model.Node, parent string, depth int, valid bool) {
	if !node.Entry.Fits(parent) {
		r.list.Add(node.At, wrongAnchor(node.Entry, parent))
		return
	}
	if slices.Contains(node.Entry.Unschedulable, parent) {
		d := r.list.Warnf(node.At, report.Unschedulable, "`%s` cannot be scheduled on `%s`", node.Name, parent)
		d.Pass, d.Hint = node.Name, "nest it under an operation that it can run on"
		if !slices.Contains(node.Entry.Unschedulable, "func.func") {
			d.Hint += ", such as `func.func(" + node.Name + ")`"
		}
	}
	if valid && node.Entry.Build != nil {
		x := expander{list: r.list, at: node.At, used: &r.used}
		x.expand(node, parent, depth)
	}
}

// isNamesake tells LLVM's `sroa<modify-cfg>` from a mistake in MLIR's `sroa`: it
// has angle brackets, and none of its options is, or is nearly, one of entry's.
func (r *resolver) isNamesake(entry *model.Entry, groups []syntax.Token) bool {
	if entry.Home == nil || len(groups) < 3 || r.src[groups[0].Start] != '<' {
		return false
	}
	return !slices.ContainsFunc(groups, func(t syntax.Token) bool {
		return t.Kind == syntax.Option && slices.ContainsFunc(entry.Fields, func(f *model.Field) bool {
			return suggest.Distance(syntax.Unwrap(r.src, t.Key()).In(r.src), f.Name, 2) <= min(2, len(f.Name)/4)
		})
	})
}

func (r *resolver) unknownPass(name string, at report.Span) {
	d := r.list.Errorf(at, report.UnknownPass, "unknown pass %s", printable.Quote(name))
	if !r.list.Kept(d) {
		return
	}
	d.Pass = name
	switch pass, options, ok := strings.Cut(name, "="); {
	case ok && r.table.Lookup(pass) != nil:
		d.Hint = "options go in braces: " + printable.Quote(pass+"{"+options+"}")
	case ok:
		d.Hint = "an option goes inside the braces of its pass, where spaces separate options"
	case slices.Contains(upstreamAnchors, name):
		d.Hint = "an anchor holds passes in parentheses: `" + name + "(cse)`"
	default:
		d.Hint = suggest.Hint(name, r.table.Names(), report.NoNearPass)
	}
}

// known resolves the options of a registered pass or pipeline.
func (r *resolver) known(entry *model.Entry, at report.Span, tokens []syntax.Token, depth int) *model.Node {
	if name := at.In(r.src); r.strict && name != entry.Name {
		r.list.Errorf(at, report.NotMLIR, "mlir-opt does not take the alias `%s`", name).Hint = "write `" + entry.Name + "`"
	}
	if entry.Deprecated != "" {
		d := r.list.Warnf(at, report.Deprecated, "`%s` is deprecated", entry.Name)
		d.Pass, d.Hint = entry.Name, entry.Deprecated
	}
	for _, t := range tokens[min(1, len(tokens)):] {
		if t.Kind == syntax.Open {
			r.list.Errorf(t.Span, report.Syntax, "`%s` takes one pair of brackets", entry.Name).Hint = "join the options: `pass<a=1 b=2>`"
			break
		}
	}
	if last := len(tokens) - 1; last > 0 && tokens[0].Kind == syntax.Open {
		r.checkOptionless(entry, report.Span{Start: tokens[0].End, End: tokens[last].Start}, tokens)
	}
	outer := r.entry
	r.entry = entry
	values := r.checkedOptions(entry.Schema, tokens, at, depth)
	r.entry = outer
	return &model.Node{Name: entry.Name, Entry: entry, Values: values, At: at}
}
