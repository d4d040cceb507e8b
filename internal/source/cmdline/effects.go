package cmdline

import (
	"path"
	"slices"
	"strings"
)

// Effect is a set of things that a flag or a pass does besides steering the passes.
type Effect uint16

// The effects.
const (
	Informs       Effect = 1 << iota // it prints information, and nothing is compiled
	Measures                         // what it prints differs from run to run
	WritesFile                       // it writes a file or a folder
	ReadsFile                        // its value names a file that the tool reads
	ReadsUnnamed                     // it reads what the command does not name
	StartsProgram                    // it may start another program, or use a vendor's toolkit
	LoadsPlugin                      // its value names a library that adds passes and flags
	Instruments                      // it reports on the passes as they run
	HidesIR                          // the output is no longer the IR as text
	AbridgesIR                       // the output leaves out a part of the IR
	SplitsInput                      // the passes run on each part of the input
	ShowsSpelling                    // two spellings of one pipeline can then act differently
)

// Has reports whether e holds any of the effects.
func (e Effect) Has(effects Effect) bool { return e&effects != 0 }

// Effects returns what the argument is known to do as one of the tool's own flags.
func (a Arg) Effects() Effect {
	if a.Role == Pass {
		return 0
	}
	return effectsIn(flagTable, a.Name)
}

// PassEffects returns what the pass of that name is known to do.
func PassEffects(name string) Effect { return effectsIn(passTable, name) }

// PassesWithEffects returns how the names start of a family's passes that do more than change the IR.
func PassesWithEffects(f Family) (prefixes []string) {
	for _, r := range passTable {
		for _, pattern := range r.names {
			if prefix, _, _ := strings.Cut(pattern, "*"); r.of.has(f) {
				prefixes = append(prefixes, prefix)
			}
		}
	}
	return prefixes
}

func effectsIn(table []row, name string) Effect {
	matches := func(pattern string) bool {
		if !strings.Contains(pattern, "*") {
			return pattern == name
		}
		matched, _ := path.Match(pattern, name) // the patterns are well formed
		return matched
	}
	var effects Effect
	for _, r := range table {
		if r.effects != 0 && slices.ContainsFunc(r.names, matches) {
			effects |= r.effects
		}
	}
	return effects
}

// Having returns the flags that have any of the effects, in order.
func (inv *Invocation) Having(effects Effect) []Arg {
	return slices.DeleteFunc(slices.Clone(inv.Args), func(arg Arg) bool { return !arg.Effects().Has(effects) })
}

// rowOf returns the row that has a flag for the family.
func (f Family) rowOf(name string) (row, bool) {
	for _, r := range flagTable {
		if r.of.has(f) && slices.Contains(r.names, name) {
			return r, true
		}
	}
	return row{}, false
}

// Knows reports whether the table has the family's flag of that name, and so all of its effects.
func (f Family) Knows(name string) bool {
	_, found := f.rowOf(name)
	return found
}
