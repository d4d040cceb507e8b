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

// reader turns a syntax tree into nodes, one for each element. An element with a
// mistake in its name becomes an unknown pass, which the nester leaves alone.
type reader struct {
	resolve.Reading
	catalog model.Table
}

func (r *reader) text(in report.Span) resolve.Written {
	spec := r.Tree(in)
	if spec == nil {
		return resolve.Written{At: report.Nowhere}
	}
	if r.Strict && r.Report.Errors() == 0 {
		r.refuseRelaxations(spec.Elements, in)
	}
	last := &spec.Elements[len(spec.Elements)-1]
	return resolve.Written{
		Nodes: r.elements(spec.Elements),
		At:    report.Span{Start: spec.Elements[0].Name.Start, End: last.Span().End},
	}
}

// refuseRelaxations reports all in a span but its elements and the commas between them.
func (r *reader) refuseRelaxations(elements []syntax.Element, in report.Span) {
	end := in.Start
	follow := func(next report.Span) {
		refuseLayout(r.Report, report.Span{Start: end, End: next.Start})
		end = next.End
	}
	for i := range elements {
		e := &elements[i]
		follow(e.Name)
		for j := range e.Groups {
			follow(e.Groups[j].Span())
		}
		if e.Body != nil {
			follow(report.Span{Start: e.Body.Open.Start, End: e.Body.Close.End})
			r.refuseRelaxations(e.Body.Elements, e.Body.Inner())
		}
		if e.Comma.Empty() {
			continue
		}
		follow(e.Comma)
		if i == len(elements)-1 {
			d := r.Report.Errorf(e.Comma, report.NotOpt, "opt takes no trailing comma")
			d.Hint = "remove it"
			d.Edit = report.Replace(e.Comma, "")
		}
	}
	follow(syntax.At(in.End))
}

func (r *reader) elements(elements []syntax.Element) []*model.Node {
	nodes := make([]*model.Node, len(elements))
	for i := range elements {
		e := &elements[i]
		node := &model.Node{Name: e.Name.In(r.Text), Origin: r.Origin, At: e.Name, End: e.Span().End}
		nodes[i] = node
		isBroken := e.Broken || slices.ContainsFunc(e.Groups, func(group syntax.Group) bool { return group.Broken })
		switch {
		case isBroken:
		case e.Body != nil:
			r.adaptor(node, e)
		default:
			r.pass(node, e)
		}
	}
	return nodes
}

func (r *reader) adaptor(node *model.Node, e *syntax.Element) {
	node.Anchor = true
	switch entry := r.catalog.Lookup(node.Name); {
	case entry != nil && entry.Holds != "":
		group, ok := r.oneGroup(entry, e.Groups)
		if ok {
			// What the reader has taken can be printed.
			node.Groups, _ = groupOf(entry.Schema, readGroup(entry, e.Name, group, r.Report, r.Strict))
		}
		if node.Groups == "" && len(e.Groups) > 0 && len(entry.Fields) > 0 {
			node.Groups = "<>" // it means nothing, but not every level takes it
		}
	case entry == nil && r.AllowUnknown && node.Name != "":
		node.Groups = r.keep(e)
	default:
		r.unknownAdaptor(e, entry)
	}
	if len(e.Body.Elements) == 0 {
		r.Report.Errorf(e.Span(), report.Empty, "opt takes no empty adaptor").Hint = "remove it, or put a pass inside"
	}
	node.Children = r.elements(e.Body.Elements)
}

func (r *reader) pass(node *model.Node, e *syntax.Element) {
	entry, groups := lookup(r.Table, r.Text, e)
	switch {
	case entry == nil && r.AllowUnknown:
		node.Groups = r.keep(e)
		r.warnRenamed(e)
		return
	case entry == nil:
		r.unknownPass(e)
		return
	case entry.Holds != "":
		d := r.Report.Errorf(e.Name, report.Syntax, "`%s` is an adaptor, and needs passes to run", entry.Name)
		d.Hint = "write `" + entry.Name + "(...)` with the passes inside"
		return
	}
	node.Name = entry.Name
	node.Entry = entry
	node.Values = entry.Defaults
	if entry.Deprecated != "" {
		d := r.Report.Warnf(e.Name, report.Deprecated, "`%s` is deprecated", entry.Name)
		d.Pass = entry.Name
		d.Hint = entry.Deprecated
	}
	before := r.Report.Errors()
	if group, ok := r.oneGroup(entry, groups); ok {
		node.Values = readGroup(entry, e.Span(), group, r.Report, r.Strict)
	}
	if r.Report.Errors() == before {
		node.Unchecked = !entry.FromCatalog() // the rules of a Go declaration are the resolver's to apply
		r.warnTestOnly(node, e.Span(), true)
	}
}

// lookup returns the entry that an element names, with the groups that hold its
// parameters. In `print<da><normalized-results>` the first is part of the name.
func lookup(table model.Table, src string, e *syntax.Element) (*model.Entry, []syntax.Group) {
	name := e.Name.In(src)
	if len(e.Groups) == 0 || !e.Groups[0].Angled(src) {
		return table.Lookup(name), e.Groups
	}
	if entry := table.Lookup(name + e.Groups[0].Span().In(src)); entry != nil {
		return entry, e.Groups[1:]
	}
	if isFamily(name) {
		return nil, nil
	}
	return table.Lookup(name), e.Groups
}

// oneGroup returns the brackets of an entry's parameters, or report.Nowhere if there
// are none. It reports false if there are others.
func (r *reader) oneGroup(entry *model.Entry, groups []syntax.Group) (report.Span, bool) {
	switch {
	case len(groups) == 0:
		return report.Nowhere, true
	case len(groups) > 1:
		r.Report.Errorf(groups[1].Open, report.Syntax, "`%s` takes one pair of brackets", entry.Name).Hint = "join the parameters: `pass<a;b>`"
		return report.Nowhere, false
	case !groups[0].Angled(r.Text):
		r.refuseBraces(entry, &groups[0])
		return report.Nowhere, false
	}
	return groups[0].Span(), true
}

// refuseBraces reports options in MLIR's spelling, and proposes LLVM's.
func (r *reader) refuseBraces(entry *model.Entry, group *syntax.Group) {
	d := r.Report.Errorf(group.Open, report.Syntax, "opt takes parameters in angle brackets, not in braces")
	d.Hint = "write them like `gvn<pre;no-load-pre>`"
	if entry == nil || len(group.Options) == 0 || len(group.Options) > len(entry.Fields) {
		return
	}
	var words []string
	for _, option := range group.Options {
		word := option.Span().In(r.Text)
		if f := entry.Lookup(option.Key.In(r.Text)); f != nil && !option.Bare() {
			word = respell(f, option.Value.In(r.Text))
		}
		if !takes(entry.Schema, word) {
			return
		}
		words = append(words, word)
	}
	mended := "<" + strings.Join(words, ";") + ">"
	d.Hint = "write " + printable.Quote(entry.Name+mended)
	d.Guess = report.Replace(group.Span(), mended)
}

// keep returns the groups of an unknown element as they are, but for line breaks
// and comments with the white space around them.
func (r *reader) keep(e *syntax.Element) string {
	var kept strings.Builder
	for i := range e.Groups {
		group := &e.Groups[i]
		if !group.Angled(r.Text) {
			r.refuseBraces(nil, group)
			continue
		}
		words, _ := checkedWords(r.Report, group.Inner())
		texts := make([]string, len(words))
		for j, w := range words {
			texts[j] = w.room.In(r.Text)
			if strings.ContainsAny(texts[j], "\r\n") && !r.Strict {
				texts[j] = w.In(r.Text)
			}
		}
		kept.WriteString("<" + strings.Join(texts, ";") + ">")
	}
	return kept.String()
}

// warnTestOnly reports a check that opt turns on for the sake of LLVM's own tests.
// inText says that the pass stands in pipeline text, where it can be mended.
func (r *reader) warnTestOnly(node *model.Node, at report.Span, inText bool) {
	f := node.Entry.Lookup("verify-fixpoint")
	if f == nil || f.ToolDefault.Text != "true" || node.Values[f.Index].Present {
		return
	}
	values := slices.Clone(node.Values)
	values[f.Index] = model.Scalar("false")
	group, _ := groupOf(node.Entry.Schema, values)
	d := r.Report.Warnf(at, report.TestOnly, "`%s` turns on `%s`, a check for LLVM's tests that can abort on valid code", node.Name, f.Name)
	d.Pass = node.Name
	d.Option = f.Name
	d.Hint = "write `" + node.Name + group + "`, as `default<O2>` does"
	if inText {
		d.Guess = report.Replace(at, node.Name+group)
	}
}
