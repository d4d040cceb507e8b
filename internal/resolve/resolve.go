// Package resolve gives meaning to syntax trees. It looks names up in a table, reads
// and checks values, warns of likely mistakes, and expands pipelines.
package resolve

import (
	"cmp"
	"slices"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Config says how a text is read. It is what a pipeline.ParseOption sets, so this
// module can write options of its own.
type Config struct {
	AllowUnknown bool
	Strict       bool
	Anchor       string
	Filename     string
	Warn         func(diag.Diagnostic)
	Using        model.Table

	// MoreEdits says that an edit is not the last, so the rules across options must wait.
	MoreEdits bool
	// ToolNests says that the nodes are only to be checked, so a flag's nesting need not be known.
	ToolNests bool
	// AtShell says that a command reads the text, so that hints may name its flags.
	AtShell bool

	// OtherRelease names a tool that reads values by other rules than the catalog's, or is empty.
	OtherRelease string

	// PassAdvice is the command's hint for an unknown pass that resembles no other.
	PassAdvice string
}

// Resolver reads one text. It carries on after an error, so that one run reports
// them all.
type Resolver struct {
	config  Config
	parser  syntax.Parser
	src     string
	list    *report.List
	table   model.Table
	nesting model.Layout // nil for MLIR's own nesting
	origin  *model.Origin

	language Language // of the table

	entry *model.Entry // whose options are being read
	used  *budget
}

// New returns a resolver for list.Source that reports to list.
func New(grammar syntax.Grammar, table model.Table, list *report.List, config Config) *Resolver {
	language := LanguageOf(table)
	return &Resolver{
		language: language,
		config:   config,
		parser:   syntax.Parser{Grammar: grammar, Report: list, Strict: config.Strict && language.StrictSyntax()},
		src:      list.Source,
		list:     list,
		table:    table,
		nesting:  model.LayoutOf(table),
		origin:   &model.Origin{File: list.File, Text: list.Source, Table: table, AllowUnknown: config.AllowUnknown},
		used:     &budget{},
	}
}

// Finish hands on the warnings and returns the errors.
func (r *Resolver) Finish() error { return r.list.Finish(r.config.Warn) }

// Spec resolves the whole text.
func (r *Resolver) Spec() []*model.Node {
	in, ok := r.whole()
	if !ok {
		return nil
	}
	return r.language.Spec(r, in)
}

// whole returns the span of the text, or false if none of it can be read.
func (r *Resolver) whole() (report.Span, bool) {
	in, ok := r.parser.Whole()
	if ok && r.config.Anchor != "" && !syntax.IsOperation(r.config.Anchor) {
		r.badAnchor(r.config.Anchor, report.Nowhere)
		return in, false
	}
	return in, ok
}

// tree parses a span that must hold at least one element. It returns nil otherwise.
func (r *Resolver) tree(in report.Span, depth int) *syntax.Spec {
	before := r.list.Errors()
	spec := r.parser.Spec(in, depth)
	if spec == nil {
		return nil
	}
	if len(spec.Elements) > 0 {
		r.refuseSpaceAfterBrackets(spec, in)
		return spec
	}
	if r.list.Errors() == before {
		r.empty(syntax.At(in.Start))
	}
	return nil
}

// spec resolves a span that holds a whole spec.
func (r *Resolver) spec(in report.Span) []*model.Node {
	spec := r.tree(in, 0)
	if spec == nil {
		return nil
	}
	if anchor := r.config.Anchor; anchor != "" && spec.OuterAnchor() != anchor {
		children := r.elements(spec, spec.Elements, parent{name: anchor, at: report.Nowhere}, 1)
		return []*model.Node{{Name: anchor, Anchor: true, At: report.Nowhere, Children: children}}
	}
	r.parser.NeedOuterAnchor(spec)
	return r.elements(spec, spec.Elements, top, 0)
}

// Single resolves a text that is one element, which names entry. It returns nil
// after some errors.
func (r *Resolver) Single(entry *model.Entry) *model.Node {
	in, ok := r.whole()
	if !ok {
		return nil
	}
	language := LanguageOf(entry.Home)
	r.parser.Strict = r.config.Strict && language.StrictSyntax()
	return language.Single(r, in, entry)
}

func (r *Resolver) single(in report.Span, entry *model.Entry) *syntax.Element {
	spec := r.tree(in, 0)
	if spec == nil || slices.ContainsFunc(spec.Elements, func(e syntax.Element) bool { return e.Broken }) {
		return nil
	}
	e := &spec.Elements[0]
	name := e.Name.In(r.src)
	named := name == entry.Name || slices.Contains(entry.Aliases, name)
	if len(spec.Elements) > 1 || e.Body != nil || !named {
		r.list.Errorf(e.Name, report.UnknownPass, "the text must be `%s` alone, with its options", entry.Name).Hint =
			"write `" + entry.Name + "{name=value}`"
		return nil
	}
	return e
}

// parent is the anchor directly around an element.
type parent struct {
	name string
	at   report.Span
}

// top is the parent of the outermost elements of a text.
var top = parent{at: report.Nowhere}

func (r *Resolver) elements(spec *syntax.Spec, elements []syntax.Element, in parent, depth int) []*model.Node {
	nodes := make([]*model.Node, 0, len(elements))
	for i := range elements {
		e := &elements[i]
		var node *model.Node
		switch {
		case e.Body != nil:
			node = r.anchor(spec, e, in, depth)
		case !e.Broken:
			node = r.pass(spec, e, in, depth)
		}
		if node != nil {
			nodes = append(nodes, node)
		}
	}
	return model.DropEmptyAnchors(nodes, in == top)
}

// newNode returns a node that has only the name and the place of e.
func (r *Resolver) newNode(e *syntax.Element) *model.Node {
	return &model.Node{Name: e.Name.In(r.src), Origin: r.origin, At: e.Name, End: e.Span().End}
}

func (r *Resolver) anchor(spec *syntax.Spec, e *syntax.Element, in parent, depth int) *model.Node {
	node := r.newNode(e)
	node.Name = cmp.Or(node.Name, model.AnyAnchor)
	node.Anchor = true
	switch {
	case depth >= syntax.MaxDepth:
		syntax.TooDeep(r.list, node.At)
		return nil
	case e.Broken:
		node.Name = model.AnyAnchor
	case !syntax.IsOperation(node.Name):
		r.badAnchor(node.Name, node.At)
		node.Name = model.AnyAnchor
	case len(e.Groups) > 0 && r.config.AllowUnknown:
		node.Groups = r.keptGroups(spec, e)
	case len(e.Groups) > 0:
		d := syntax.AnchorWithOptions(r.list, &e.Groups[0])
		if r.config.AtShell {
			d.Hint += "; LLVM's -passes text needs an LLVM catalog, or --allow-unknown"
		}
	default:
		r.lintAnchor(node.Name, node.At, in.name)
	}
	// The tool takes `builtin.module()` as its whole pipeline, and no other empty anchor.
	isWhole := in == top && len(spec.Elements) == 1 && e.Body.Inner().Empty()
	if r.parser.Strict && len(e.Body.Elements) == 0 && !isWhole {
		r.list.Errorf(node.At, report.NotMLIR, "mlir-opt does not take an empty anchor").Hint = "remove it"
	}
	node.Children = r.elements(spec, e.Body.Elements, parent{node.Name, node.At}, depth+1)
	return node
}

func (r *Resolver) badAnchor(name string, at report.Span) {
	r.list.Errorf(at, report.BadAnchor, "%s is not the name of an operation", printable.Quote(name)).Hint =
		"an anchor looks like `func.func`; options go in braces"
}

func (r *Resolver) pass(spec *syntax.Spec, e *syntax.Element, in parent, depth int) *model.Node {
	entry := r.table.Lookup(e.Name.In(r.src))
	if catalog := r.lacks(e.Name.In(r.src), entry); catalog != nil {
		entry = r.assumePass(catalog, e.Name)
	}
	if r.config.AllowUnknown && (entry == nil || r.isNamesake(entry, e)) {
		node := r.newNode(e)
		node.Groups = r.keptGroups(spec, e)
		return node
	}
	if entry == nil {
		r.unknownPass(e, in.name)
		return nil
	}
	before := r.list.Errors()
	node := r.known(entry, e, depth)
	valid := r.list.Errors() == before && !hasBrokenGroup(e)
	if r.checkPlace(entry, e.Name, e.Span(), in) && valid {
		r.expand(node, in.name, depth)
	}
	return node
}

func hasBrokenGroup(e *syntax.Element) bool {
	return slices.ContainsFunc(e.Groups, func(group syntax.Group) bool { return group.Broken })
}

// keptGroups returns the options of an element that the table lacks, as they are kept.
func (r *Resolver) keptGroups(spec *syntax.Spec, e *syntax.Element) string {
	for i := range e.Groups {
		r.lintDroppedSpace(spec, &e.Groups[i])
	}
	return syntax.GroupsText(r.src, e.Groups...)
}

// isNamesake tells LLVM's `sroa<modify-cfg>` from a mistake in MLIR's `sroa`: it
// has angle brackets, and none of its options is, or is nearly, one of entry's.
func (r *Resolver) isNamesake(entry *model.Entry, e *syntax.Element) bool {
	if !entry.FromCatalog() || len(e.Groups) == 0 || !e.Groups[0].Angled(r.src) {
		return false
	}
	if len(e.Groups) == 1 && len(e.Groups[0].Options) == 0 {
		return false
	}
	for _, group := range e.Groups {
		for _, option := range group.Options {
			key := r.keyOf(option)
			isNear := func(f *model.Field) bool { return suggest.Distance(key, f.Name, 2) <= min(2, len(f.Name)/4) }
			if slices.ContainsFunc(entry.Fields, isNear) {
				return false
			}
		}
	}
	return true
}

// known resolves the options of a registered pass or pipeline.
func (r *Resolver) known(entry *model.Entry, e *syntax.Element, depth int) *model.Node {
	entry = r.assumeOptions(entry, e)
	node := r.newNode(e)
	node.Name = entry.Name
	node.Entry = entry
	node.Values = entry.Defaults
	r.lintPassName(entry, e.Name)
	if hasBrokenGroup(e) {
		return node
	}
	outer := r.entry
	r.entry = entry
	node.Values = r.checkedOptions(entry.Schema, r.groupOf(entry, e), e.Name, depth)
	r.entry = outer
	return node
}

// groupOf returns the one group that a known pass may have.
func (r *Resolver) groupOf(entry *model.Entry, e *syntax.Element) *syntax.Group {
	if len(e.Groups) == 0 {
		return &noOptions
	}
	if len(e.Groups) > 1 {
		r.list.Errorf(e.Groups[1].Open, report.Syntax, "`%s` takes one pair of brackets", entry.Name).Hint = "join the options: `pass<a=1 b=2>`"
	}
	r.checkOptionless(entry, &e.Groups[0])
	return &e.Groups[0]
}

var noOptions syntax.Group
