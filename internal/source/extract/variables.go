package extract

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
)

// unknown marks, in a text, a value that only exists at run time. The name of
// its variable follows. It passes through every kind of quotes, so a shell command
// inside a Makefile or a workflow still shows what was left open around it.
const unknown = "\ufffc"

// unknownValue returns what a reference stands for if its value is not known.
func unknownValue(name string, reference origin.Text) origin.Text {
	return supplied(unknown+name[:nameLength(name, "_")], reference)
}

// supplied returns s at the place of a reference.
func supplied(s string, reference origin.Text) origin.Text {
	var b origin.Builder
	b.Supply(s, reference)
	return b.Text()
}

func isVague(t origin.Text) bool { return strings.Contains(t.String(), unknown) }

// wordOf returns the Word for a text, in which a dollar shows what is unknown.
func wordOf(t origin.Text) Word {
	if !isVague(t) {
		return Word{Text: t}
	}
	var b origin.Builder
	done := 0
	for at := range t.String() {
		if strings.HasPrefix(t.String()[at:], unknown) {
			b.AddRange(t, done, at)
			done = at + len(unknown)
			b.Supply("$", t.Slice(at, done))
		}
	}
	b.AddRange(t, done, t.Len())
	return Word{Text: b.Text(), Vague: true}
}

// maxExpanded bounds the bytes that the variables of one file expand to. Past it
// they count as unknown, so a value that doubles line by line costs little.
const maxExpanded = 4 * maxLine

// variables follows the assignments of a script from top to bottom. A variable is
// known while only one assignment can have given it its value.
type variables struct {
	byName   map[string]*variable
	blocks   [][]string // for each branch, loop or function that is open, the names assigned in it
	expanded int

	changedFolder bool
}

type variable struct {
	values      []origin.Text // one, or the items of a list; none if it is not known
	assignments int
}

func newVariables() *variables { return &variables{byName: map[string]*variable{}} }

// set assigns a variable. Without values, it becomes unknown.
func (v *variables) set(name string, values ...origin.Text) {
	entry := v.byName[name]
	if entry == nil {
		entry = &variable{}
		v.byName[name] = entry
	}
	entry.values = values
	entry.assignments++
	if last := len(v.blocks) - 1; last >= 0 {
		v.blocks[last] = append(v.blocks[last], name)
	}
}

// isSet reports whether the file has assigned a variable so far.
func (v *variables) isSet(name string) bool { return v.byName[name] != nil }

// get returns what a reference to a variable stands for.
func (v *variables) get(name string, reference origin.Text) []origin.Text {
	values := slices.Clone(v.current(name, reference))
	for i, value := range values {
		values[i] = value.Through(name, reference)
	}
	return values
}

// current returns the values of a variable, or one that stands for what is not known.
func (v *variables) current(name string, reference origin.Text) []origin.Text {
	var values []origin.Text
	if entry := v.byName[name]; entry != nil && v.expanded < maxExpanded {
		values = entry.values
	}
	size := 0
	for _, value := range values {
		size += value.Len()
		v.expanded += value.Weight()
	}
	// An empty variable is there to be filled in from outside. One that holds a
	// single computed word says more by its own name than by its value.
	if size == 0 || len(values) == 1 && isOpaque(values[0]) {
		return []origin.Text{unknownValue(name, reference)}
	}
	// A command is found where the tool is used, not where its path is defined.
	if len(values) == 1 && namesTool(values[0].String()) {
		return []origin.Text{supplied(values[0].String(), reference)}
	}
	return values
}

func namesTool(value string) bool {
	return cmdline.FamilyOf(value) != cmdline.Other && !strings.ContainsAny(value, " \t\n=") && !strings.HasPrefix(value, "-") &&
		(strings.Contains(value, "/") || strings.HasPrefix(value, "mlir-"))
}

// isOpaque reports whether all of a value is unknown.
func isOpaque(value origin.Text) bool {
	name, vague := strings.CutPrefix(value.String(), unknown)
	return vague && nameLength(name, "_") == len(name)
}

// enter starts a block that may or may not run.
func (v *variables) enter() { v.blocks = append(v.blocks, nil) }

// leave ends a block. What it has changed is unknown from then on.
func (v *variables) leave() {
	last := len(v.blocks) - 1
	if last < 0 {
		return
	}
	for _, name := range v.blocks[last] {
		if entry := v.byName[name]; entry.assignments > 1 {
			entry.values = nil
		}
	}
	v.blocks = v.blocks[:last]
}
