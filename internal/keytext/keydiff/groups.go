package keydiff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/patch"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// compareGroups returns at least one change between two spellings of the options
// of an unknown pass, such as "<O2;no-pre>" and "<O3;no-pre>".
func compareGroups(grammar syntax.Grammar, before, after string) (changes []Change) {
	a, b := words(grammar, before), words(grammar, after)
	partner := patch.Align(a, b, func(word string) string { return word }, subject)
	i, j := 0, 0
	between := func(aEnd, bEnd int) {
		gone, added := strings.Join(a[i:aEnd], " "), strings.Join(b[j:bEnd], " ")
		switch {
		case gone != "" && added != "":
			changes = append(changes, Change{Text: gone + " → " + added})
		case gone != "":
			changes = append(changes, Change{Kind: Removed, Text: "removed " + gone})
		case added != "":
			changes = append(changes, Change{Kind: Added, Text: "added " + added})
		}
		i, j = aEnd+1, bEnd+1
	}
	for from, to := range partner {
		if to < 0 {
			continue
		}
		between(from, to)
		name, was, assigns := strings.Cut(a[from], "=")
		if is, same := strings.CutPrefix(b[to], name+"="); assigns && same && was != is {
			changes = append(changes, Change{Text: name + ": " + cmp.Or(was, `""`) + " → " + cmp.Or(is, `""`)})
		} else if a[from] != b[to] {
			changes = append(changes, Change{Text: a[from] + " → " + b[to]})
		}
	}
	between(len(a), len(b))

	// The key keeps the order, the brackets and the separators too.
	if changes == nil || slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b))) {
		return []Change{{Text: "spelling: " + cmp.Or(before, "(no brackets)") + " → " + cmp.Or(after, "(no brackets)")}}
	}
	return changes
}

// subject is what an option is about, whether it is set, negated or given a value.
func subject(word string) string {
	name, _, _ := strings.Cut(word, "=")
	return strings.TrimPrefix(name, "no-")
}

func words(grammar syntax.Grammar, groups string) []string {
	parser := syntax.Parser{Grammar: grammar, Report: &report.List{Source: groups, CountOnly: true}}
	spec := parser.Spec(syntax.Whole(groups), 0)
	if spec == nil {
		return []string{groups}
	}
	var options []string
	for _, e := range spec.Elements {
		for _, group := range e.Groups {
			for _, option := range group.Options {
				if !option.Blank() {
					options = append(options, option.Span().In(groups))
				}
			}
		}
	}
	return options
}
