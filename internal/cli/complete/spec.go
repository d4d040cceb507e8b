// Package complete completes an argument that holds a spec or a flag for passes, and
// speaks to bash, zsh and fish.
package complete

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/front"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/offer"
	"github.com/pipeopt/pipeopt/internal/resolve"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// Candidate is one way to go on. Its Text is the whole argument.
type Candidate = offer.Offer

// Passes completes with the passes of a table.
type Passes struct {
	Grammar syntax.Grammar
	Table   model.Table
}

func (p Passes) at(text string) offer.Cursor { return offer.At(p.Grammar, p.Table, text) }

// Spec completes a spec that stands under the anchor, which may be empty.
func (p Passes) Spec(text, anchor string) []Candidate {
	return resolve.LanguageOf(p.Table).Complete(p.at(text), 0, anchor)
}

// Flag completes an argument such as --pass=options or --pass-pipeline=spec.
func (p Passes) Flag(text string) []Candidate {
	language := resolve.LanguageOf(p.Table)
	dashed, _, hasValue := strings.Cut(text, "=")
	name := strings.TrimLeft(dashed, "-")
	if !hasValue {
		return p.at(text).Matching(name, language.FlagOffers(p.at(text), name))
	}
	switch role, _ := front.ToolOf(p.Table).Lookup(name); {
	case role == cmdline.Pipeline:
		return language.Complete(p.at(text), len(dashed)+1, "")
	case cmdline.FamilyFor(language.Name()).PassFlagsTakeOptions():
		return p.options(name, text, len(dashed)+1)
	}
	return nil
}

// Option completes an argument of the form --option=value for one pass or pipeline.
func (p Passes) Option(name, text string) []Candidate {
	return p.options(name, text, len(text)-len(strings.TrimLeft(text, "-")))
}

func (p Passes) options(pass, text string, start int) []Candidate {
	cursor := p.at(text)
	return cursor.InOptions(start, cursor.SchemaOf(pass), 0)
}

// Anchor completes the name of an anchor.
func (p Passes) Anchor(text string) []Candidate {
	var words []Candidate
	for _, name := range resolve.LanguageOf(p.Table).Anchors(p.Table) {
		words = append(words, Candidate{Text: name})
	}
	return p.at(text).Matching(text, words)
}

// Name completes the name of a pass or pipeline.
func (p Passes) Name(text string) []Candidate {
	return p.at(text).Matching(text, p.at(text).Passes(text, ""))
}
