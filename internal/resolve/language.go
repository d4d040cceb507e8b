package resolve

import (
	"cmp"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/render/canon"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// This file hands a text to the language that its catalog has selected. The rest of
// the package is MLIR's language, and the limits and expansion that all share.

// Text returns the canonical text of nodes, in their language.
func Text(nodes []*model.Node) (string, error) {
	if language := model.LanguageIn(nodes); language != nil {
		return language.Text(nodes)
	}
	return canon.Nodes(nodes)
}

func (r *Resolver) reading() model.Reading {
	return model.Reading{
		Origin:  r.origin,
		Report:  r.list,
		Strict:  r.config.Strict,
		AtShell: r.config.AtShell,
		Tree:    func(in report.Span) *syntax.Spec { return r.tree(in, 0) },
	}
}

// nest expands and nests what a language has read.
func (r *Resolver) nest(w model.Written) []*model.Node {
	anchor := r.config.Anchor
	wrapped := len(w.Nodes) == 1 && w.Nodes[0].Anchor && w.Nodes[0].Name == anchor
	if anchor != "" && !wrapped {
		outer := &model.Node{Name: anchor, Anchor: true, Children: w.Nodes, At: report.Nowhere, Unchecked: true}
		w = model.Written{Nodes: []*model.Node{outer}, At: report.Nowhere}
	}
	x := expander{Resolver: r, language: r.language}
	w.Nodes = x.adopt(w.Nodes, "", 0)
	return r.language.Nest(w, "", r.list)
}

// singleIn is Single for an entry of a language.
func (r *Resolver) singleIn(language model.Language, entry *model.Entry) *model.Node {
	in, ok := r.whole()
	if !ok {
		return nil
	}
	r.parser.Strict = false // its strictness is mlir-opt's
	r.origin.Table = entry.Home
	nodes := language.Read(r.reading(), in).Nodes
	switch {
	case r.list.Errors() > 0:
		return nil
	case len(nodes) != 1 || nodes[0].Entry != entry:
		r.list.Errorf(in, report.UnknownPass, "the text must be `%s` alone, with its parameters", entry.Name).Hint =
			"a Registry parses whole pipelines"
		return nil
	}
	return nodes[0]
}

// warnOfChangedValue reports the first pass to which a layout of the text gives
// another meaning, because the language keeps white space that a layout drops.
func (r *Resolver) warnOfChangedValue(in report.Span, formatted string) {
	read := func(text string, in report.Span) []*model.Node {
		trial := r.trial(text)
		trial.origin.AllowUnknown = true
		return r.language.Read(trial.reading(), in).Nodes
	}
	if changed := firstChanged(read(r.src, in), read(formatted, syntax.Whole(formatted))); changed != nil {
		r.list.Warnf(changed.At, report.NoSpace, "the layout drops white space that opt would keep in a parameter of %s",
			printable.Quote(changed.Name)).Hint = "if it is meant, keep this text as it is"
	}
}

// firstChanged compares two trees of the same shape.
func firstChanged(before, after []*model.Node) *model.Node {
	for i, n := range before {
		if n.Equal(after[i]) {
			continue
		}
		return cmp.Or(firstChanged(n.Children, after[i].Children), n)
	}
	return nil
}

// asPass returns the options of an anchor as those of a pass, if its language knows them.
func asPass(n *model.Node) *model.Node {
	if !n.Anchor {
		return nil
	}
	language := model.LanguageIn([]*model.Node{n})
	if language == nil {
		return nil
	}
	return language.AsPass(n)
}

// withOptionsOf returns a copy of an anchor with the options of its edited asPass.
func (r *Resolver) withOptionsOf(anchor, pass *model.Node) *model.Node {
	if r.list.Errors() > 0 {
		return nil
	}
	text, _ := Text([]*model.Node{pass}) // an anchor has only numbers and switches
	changed := *anchor
	changed.Groups = strings.TrimPrefix(text, pass.Name)
	changed.Unchecked = true
	return &changed
}

// checkMLIRNode reports what a builder may only add to a pipeline of another language.
func (x *expander) checkMLIRNode(node *model.Node) {
	switch {
	case node.Anchor && node.Unchecked && node.Groups != "":
		x.badAnchor(node.Name+node.Groups, x.placeOf(node))
	case node.Entry != nil && model.LanguageOf(node.Entry.Home) != nil:
		x.list.Errorf(x.placeOf(node), report.UnknownPass, "`%s` is a pass of LLVM, among passes of MLIR", node.Name).Hint =
			"take all passes of a pipeline from catalogs of one language"
	}
}

// adoptIn is adopt for the whole of what a builder has made, whose passes tell its language.
func (x *expander) adoptIn(nodes []*model.Node, pipeline *model.Entry, anchor string, depth int) []*model.Node {
	outer := x.language
	defer func() { x.language = outer }()
	if language := model.LanguageIn(nodes); language != nil {
		x.language = language
	}
	adopted := x.adopt(nodes, anchor, depth)
	if x.language == nil {
		return adopted
	}
	under := ""
	if pipeline != nil {
		under = cmp.Or(pipeline.Anchor, model.AnyAnchor)
	}
	return x.language.Nest(model.Written{Nodes: adopted, At: report.Nowhere}, under, x.list)
}
