// Package keydiff says how two key texts differ. It reads nothing but the texts,
// so it finds a change exactly when the keys differ.
package keydiff

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// Kind is the kind of a change.
type Kind uint8

// The kinds of change.
const (
	Changed Kind = iota
	Added
	Removed
	Moved
)

// Change is one difference. Its texts are for people, and not yet escaped.
type Change struct {
	Kind  Kind
	Place string // what holds the thing that changed; empty at the top
	Text  string
}

// Compare returns the changes from one key text to another. Those of one place
// stand together. Each text comes from a key or from Restore.
func Compare(grammar syntax.Grammar, before, after string) []Change {
	return compare(grammar, newReader(nil), before, after)
}

// CompareIgnoringDefaults is Compare, but takes an option that is given at its
// default as not given. Besides known, it learns defaults from the texts.
func CompareIgnoringDefaults(grammar syntax.Grammar, before, after string, known Defaults) []Change {
	return compare(grammar, newReader(known.withThoseIn(before, after)), before, after)
}

// SinceLastRun says how a key text differs from that of the last run, which may be "",
// in lines that are safe to print.
func SinceLastRun(grammar syntax.Grammar, before, after string) []string {
	if before == "" {
		return []string{"no earlier run is known"}
	}
	if before == after {
		return []string{"the key is that of the last run"}
	}
	var lines []string
	for _, change := range Compare(grammar, before, after) {
		line := change.Text
		if change.Place != "" {
			line = change.Place + ": " + line
		}
		lines = append(lines, printable.Line(line))
	}
	return lines
}

func compare(grammar syntax.Grammar, r *reader, before, after string) []Change {
	c := comparison{grammar: grammar, tools: map[[2]string]bool{}}
	c.children(r.read(before), r.read(after), "")
	c.findMoves()
	changes := make([]Change, 0, len(c.general)+len(c.changes))
	changes = append(changes, c.general...)
	for _, change := range c.changes {
		if change.Text != "" {
			changes = append(changes, change.Change)
		}
	}
	return changes
}

type comparison struct {
	grammar syntax.Grammar
	general []Change
	changes []change
	tools   map[[2]string]bool // the changes of tool that have been stated
}

type change struct {
	Change
	step     *block // that was added or removed
	position int
}

func (c *comparison) add(kind Kind, place, format string, args ...any) *change {
	c.changes = append(c.changes, change{Change: Change{kind, place, fmt.Sprintf(format, args...)}})
	return &c.changes[len(c.changes)-1]
}

// children compares what two blocks hold.
func (c *comparison) children(before, after *block, place string) {
	a, b := sideOf(before), sideOf(after)
	origin, moved := pair(a.blocks, b.blocks)
	kept := make([]bool, len(a.blocks))
	for _, i := range origin {
		if i >= 0 {
			kept[i] = true
		}
	}
	lone := func(kind Kind, verb string, s side, i int) {
		added := c.add(kind, place, "%s %s%s", verb, summary(s.blocks[i]), s.where(i))
		added.step, added.position = s.blocks[i], s.position[i]
	}
	next := 0 // in a
	removeBefore := func(end int) {
		for ; next < end || next < len(kept) && !kept[next]; next++ {
			if !kept[next] {
				lone(Removed, "removed", a, next)
			}
		}
	}
	for j, i := range origin {
		removeBefore(0)
		switch {
		case i < 0:
			lone(Added, "added", b, j)
			continue
		case moved[j] && b.position[j] == 0:
			c.add(Moved, place, "moved %s", b.label(j))
		case moved[j] && a.position[i] == b.position[j]: // its neighbours have changed
			c.add(Moved, place, "moved %s, which is still%s", b.label(j), b.where(j))
		case moved[j]:
			c.add(Moved, place, "moved %s from position %d to%s", b.label(j), a.position[i], strings.TrimPrefix(b.where(j), " at position"))
		default:
			removeBefore(i + 1)
		}
		if b.position[j] == 0 && a.blocks[i].line != b.blocks[j].line {
			was, is := values(a.blocks[i], b.blocks[j])
			c.add(Changed, place, "%s: %s → %s", b.label(j), was, is)
		}
	}
	removeBefore(len(kept))

	for j, i := range origin {
		if i < 0 || a.blocks[i] == b.blocks[j] {
			continue
		}
		inner := strings.TrimPrefix(place+" > "+b.label(j), " > ")
		was, is := a.blocks[i].line, b.blocks[j].line
		if is.isStep() && was != is {
			c.step(was, is, inner)
		}
		// Where an option comes or goes, its line has shown what it holds.
		if was.kind == is.kind {
			c.children(a.blocks[i], b.blocks[j], inner)
		}
	}
}

// step compares the lines of one pass, pipeline or anchor.
func (c *comparison) step(was, is line, place string) {
	if is.kind == "anchor" || is.kind == "unknown" {
		for _, change := range compareGroups(c.grammar, was.groups(), is.groups()) {
			c.add(change.Kind, place, "%s", change.Text)
		}
		return
	}
	what, before, _ := strings.Cut(was.value, " ")
	after, same := strings.CutPrefix(is.value, what+" ")
	switch tools := [2]string{before, after}; {
	case !same:
		c.add(Changed, place, "%s → %s", was.value, is.value)
	case what != "tool":
		c.add(Changed, place, "%s: %s → %s", what, before, after)
	case !c.tools[tools]: // every pass of a catalog would say it
		c.tools[tools] = true
		c.general = append(c.general, Change{Changed, "", "the catalog's tool: " + before + " → " + after})
	}
}

// findMoves joins a step that is removed in one place with the same one added in another.
func (c *comparison) findMoves() {
	removed := map[*block][]*change{}
	for i := range c.changes {
		if change := &c.changes[i]; change.Kind == Removed && change.position > 0 {
			removed[change.step] = append(removed[change.step], change)
		}
	}
	for i := range c.changes {
		to := &c.changes[i]
		if to.Kind != Added || to.position == 0 {
			continue
		}
		if len(removed[to.step]) > 0 {
			from := removed[to.step][0]
			removed[to.step] = removed[to.step][1:]
			to.Kind = Moved
			to.Text = fmt.Sprintf("moved %s here from %s, to position %d", summary(to.step), cmp.Or(from.Place, "the top"), to.position)
			from.Text = ""
		}
	}
}
