package llvm

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/offer"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// completer follows the partial tree of an unfinished text down to its last word.
type completer struct {
	table model.Table
	spec  *syntax.Spec
}

// inList completes the elements at a level. At the top, the first one chooses it.
func (c completer) inList(elements []syntax.Element, level string, isTop bool) (string, []offer.Offer) {
	if len(elements) == 0 {
		return "", c.names("", level)
	}
	src := c.spec.Source
	last := &elements[len(elements)-1]
	if isTop && (len(elements) > 1 || !last.Comma.Empty()) {
		if levels := levelsOf(c.entryOf(&elements[0])); levels != nil {
			level = levels[0]
		}
	}
	switch {
	case !last.Comma.Empty():
		return "", c.names("", level)
	case last.Body != nil && last.Body.Close.Empty():
		return c.inList(last.Body.Elements, inside(c.entryOf(last), level), false)
	case last.Body != nil || last.Span().End < c.spec.End:
		return "", nil
	}
	typed := src[last.Name.Start:c.spec.End]
	if len(last.Groups) == 0 {
		return typed, c.names(typed, level)
	}
	group := &last.Groups[len(last.Groups)-1]
	switch {
	case !group.Close.Empty():
		return "", nil
	case len(last.Groups) == 1 && isFamily(last.Name.In(src)):
		return typed, c.names(typed, level)
	}
	return c.parameters(c.entryOf(last), src[group.Open.End:c.spec.End])
}

func (c completer) entryOf(e *syntax.Element) *model.Entry {
	entry, _ := lookup(c.table, c.spec.Source, e)
	return entry
}

// names offers what opt takes at a level. Until the bracket is typed, all of
// `require<...>` and the like is one offer.
func (c completer) names(typed, level string) []offer.Offer {
	var offers []offer.Offer
	for _, name := range model.Offered(c.table) {
		if !strings.HasPrefix(name, typed) {
			continue
		}
		entry := c.table.Lookup(name)
		if _, taken := impliedPath(entry, level); !taken && level != anyLevel && levelsOf(entry) != nil {
			continue
		}
		o := offer.Offer{Text: name, Help: strings.TrimSpace(entry.RunsOn() + " pass")}
		family, _, qualified := strings.Cut(name, "<")
		if entry.Holds != "" {
			o = offer.Offer{Text: name + "(", Help: "adaptor"}
		}
		switch {
		case qualified && !strings.Contains(typed, "<"):
			o = offer.Offer{Text: family + "<"}
		case slices.ContainsFunc(entry.Fields, func(f *model.Field) bool { return f.Required }):
			o.Text = name + "<"
		}
		offers = append(offers, o)
	}
	return slices.Compact(offers)
}

// parameters completes the last word of what follows an open bracket.
func (completer) parameters(entry *model.Entry, text string) (string, []offer.Offer) {
	words := strings.Split(text, ";")
	earlier := words[:len(words)-1]
	if entry == nil || entry.OneParameter && len(earlier) > 0 {
		return "", nil
	}
	var offers []offer.Offer
	for _, f := range entry.Fields {
		isGiven := slices.ContainsFunc(earlier, func(word string) bool {
			given, _ := fieldOf(entry.Schema, strings.TrimSpace(word))
			return given == f
		})
		if isGiven && !f.List {
			continue
		}
		for _, word := range wordsOf(f) {
			offers = append(offers, offer.Offer{Text: word, Help: f.Help})
		}
	}
	return strings.TrimLeft(words[len(earlier)], whiteSpace), offers
}
