// Package complete completes the word at the end of an unfinished spec, and
// speaks to bash, zsh and fish.
package complete

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/model"
)

// Candidate is one way to go on.
type Candidate struct {
	Text string // the whole argument
	Help string
}

// Spec completes a spec that stands under the anchor, which may be empty.
func Spec(table model.Table, text, anchor string) []Candidate {
	if language := model.LanguageOf(table); language != nil {
		return newCursor(table, text).inLanguage(language, 0)
	}
	return newCursor(table, text).inSpec(0, anchor, 0)
}

// Flag completes an argument of the form --pass=options or --pass-pipeline=spec.
func Flag(table model.Table, text string) []Candidate {
	if language := model.LanguageOf(table); language != nil {
		return newCursor(table, text).optFlag(language)
	}
	name, _, hasValue := strings.Cut(text, "=")
	start := len(name) + 1
	name = strings.TrimLeft(name, "-")
	switch {
	case !hasValue:
		return matching(text, name, passNames(table, name, ""))
	case name == "pass-pipeline" || name == "p":
		return newCursor(table, text).inSpec(start, "", 0)
	}
	return newCursor(table, text).inOptions(start, schemaOf(table, name), 0)
}

// Option completes an argument of the form --option=value for one pass or pipeline.
func Option(table model.Table, name, text string) []Candidate {
	start := len(text) - len(strings.TrimLeft(text, "-"))
	return newCursor(table, text).inOptions(start, schemaOf(table, name), 0)
}

// Anchor completes the name of an operation.
func Anchor(table model.Table, text string) []Candidate {
	words := anchors(table, "")
	for i := range words {
		words[i] = Candidate{Text: strings.TrimSuffix(words[i].Text, "(")}
	}
	return matching(text, text, words)
}

// Name completes the name of a pass or pipeline.
func Name(table model.Table, text string) []Candidate {
	return matching(text, text, passNames(table, text, ""))
}

func schemaOf(table model.Table, name string) *model.Schema {
	if e := table.Lookup(name); e != nil {
		return e.Schema
	}
	return nil
}

func optionName(f *model.Field) Candidate {
	c := Candidate{Text: f.Name + "=", Help: f.Help}
	if f.Kind == model.Bool && !f.List {
		c.Text = f.Name
	}
	if c.Help == "" {
		c.Help = f.Type()
	}
	return c
}

// passNames returns the entries that start with word and may stand under the
// anchor. Upstream's many test passes come only when they are asked for.
func passNames(table model.Table, word, anchor string) (words []Candidate) {
	for _, name := range model.Offered(table) {
		if strings.HasPrefix(name, "test-") && !strings.HasPrefix(word, "tes") {
			continue
		}
		e := table.Lookup(name)
		help := e.Help
		if help == "" && e.Anchor != "" {
			help = "on " + e.RunsOn()
		}
		for _, spelling := range append([]string{name}, e.Aliases...) {
			if strings.HasPrefix(spelling, word) && e.Fits(anchor) && e.Deprecated == "" && table.Lookup(spelling) == e {
				words = append(words, Candidate{spelling, help})
			}
		}
	}
	return words
}

// anchors returns the operations that some pass runs on, but not the parent again.
func anchors(table model.Table, parent string) (words []Candidate) {
	names := append([]string{model.AnyAnchor, "builtin.module"}, model.Anchors(table)...)
	if model.LanguageOf(table) != nil {
		names = slices.DeleteFunc(slices.Clone(table.Names()), func(name string) bool { return table.Lookup(name).Holds == "" })
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if name != parent {
			words = append(words, Candidate{name + "(", "anchor"})
		}
	}
	return words
}

// matching puts each of the words that continue the last word of text in its place.
func matching(text, word string, words []Candidate) (found []Candidate) {
	for _, w := range words {
		if rest, ok := strings.CutPrefix(w.Text, word); ok {
			found = append(found, Candidate{text + rest, w.Help})
		}
	}
	return found
}
