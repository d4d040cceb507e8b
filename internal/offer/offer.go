// Package offer finds the words that can continue an unfinished spec. A language
// decides which of its methods to follow.
package offer

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/model"
)

// Offer is one way to go on.
type Offer struct {
	Text string
	Help string
}

// Matching puts each of the offers that continue word, the last of the text, in its
// place. So the Text of each result is the whole argument.
func (c Cursor) Matching(word string, offers []Offer) (found []Offer) {
	for _, o := range offers {
		if rest, ok := strings.CutPrefix(o.Text, word); ok {
			found = append(found, Offer{c.text + rest, o.Help})
		}
	}
	return found
}

// SchemaOf returns the options of a pass, or nil if it is not known.
func (c Cursor) SchemaOf(name string) *model.Schema {
	if e := c.Table.Lookup(name); e != nil {
		return e.Schema
	}
	return nil
}

func optionName(f *model.Field) Offer {
	c := Offer{Text: f.Name + "=", Help: f.Help}
	if f.Kind == model.Bool && !f.List {
		c.Text = f.Name
	}
	if c.Help == "" {
		c.Help = f.Type()
	}
	return c
}

// Passes returns the entries that start with word and may stand under the
// anchor. Upstream's many test passes come only when they are asked for.
func (c Cursor) Passes(word, anchor string) (words []Offer) {
	for _, name := range model.Offered(c.Table) {
		if strings.HasPrefix(name, "test-") && !strings.HasPrefix(word, "tes") {
			continue
		}
		e := c.Table.Lookup(name)
		help := e.Help
		if help == "" && e.Anchor != "" {
			help = "on " + e.RunsOn()
		}
		for _, spelling := range append([]string{name}, e.Aliases...) {
			if strings.HasPrefix(spelling, word) && c.takes(anchor, e) && e.Deprecated == "" && c.Table.Lookup(spelling) == e {
				words = append(words, Offer{spelling, help})
			}
		}
	}
	return words
}

func (c Cursor) takes(anchor string, e *model.Entry) bool {
	if layout := model.LayoutOf(c.Table); layout != nil && anchor != "" {
		return layout.Takes(anchor, e)
	}
	return e.Fits(anchor)
}

// Operations returns the anchors of a driver's IR, or else those of MLIR that some
// pass of the table runs on, sorted.
func Operations(table model.Table) []string {
	var names []string
	if layout := model.LayoutOf(table); layout != nil {
		names = append(layout.Inside(model.AnyAnchor), layout.Root())
	} else {
		names = append([]string{model.AnyAnchor, "builtin.module"}, model.Anchors(table)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// anchors offers the operations that fit under a parent. Of MLIR's, that is all but the parent.
func (c Cursor) anchors(parent string) (words []Offer) {
	names := slices.DeleteFunc(Operations(c.Table), func(name string) bool { return name == parent })
	if layout := model.LayoutOf(c.Table); layout != nil {
		names = layout.Inside(parent)
	}
	for _, name := range names {
		words = append(words, Offer{name + "(", "anchor"})
	}
	return words
}
