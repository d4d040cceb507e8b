// Package llvm gives meaning to the text that LLVM's opt takes after -passes=.
//
// It shares the grammar, the schemas, the nodes and the key with MLIR's language.
// What it adds is LLVM's spelling of parameters, the nesting that opt supplies
// where a text leaves it out, and hints. docs/llvm.md describes the language.
package llvm

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/model"
)

// The levels, which are the kinds of pass manager. Each is also the name of the
// adaptor that leads to it.
const (
	Module   = "module"
	CGSCC    = "cgscc"
	Function = "function"
	Loop     = "loop"
	Machine  = "machine-function"
)

// SameLevel is what an adaptor holds whose contents are at the level where it stands.
const SameLevel = "same"

// anyLevel is the level of a list about which the catalog says nothing, such as
// one that starts with an unknown pass. Such a list is kept as it is.
const anyLevel = ""

// Levels returns the levels, outermost first.
func Levels() []string { return []string{Module, CGSCC, Function, Loop, Machine} }

// Path returns the adaptors that lead from one level down to another, outermost
// first. It reports false if there is no way down.
func Path(from, to string) ([]string, bool) {
	switch {
	case from == to:
		return nil, true
	case from == Module && to == CGSCC:
		return []string{CGSCC}, true
	case from == Module || from == CGSCC:
		rest, found := Path(Function, to)
		return append([]string{Function}, rest...), found
	case from == Function && (to == Loop || to == Machine):
		return []string{to}, true
	}
	return nil, false
}

// levelsOf returns the levels of an entry, or none if they are not known. A pass
// that is declared in Go, such as a plugin's, names its level as its anchor.
func levelsOf(e *model.Entry) []string {
	switch {
	case e == nil:
		return nil
	case e.Levels == nil && (e.Build != nil || slices.Contains(Levels(), e.Anchor)):
		return []string{levelUnder(e.Anchor)}
	}
	return e.Levels
}

// levelUnder returns the level of the passes that a Go declaration with this anchor adds.
func levelUnder(anchor string) string {
	if slices.Contains(Levels(), anchor) {
		return anchor
	}
	return Module
}

// pathTo returns the adaptors that lead from a level to the outermost level below
// it that takes e.
func pathTo(e *model.Entry, from string) ([]string, bool) {
	for _, level := range levelsOf(e) {
		if path, found := Path(from, level); found {
			return path, true
		}
	}
	return nil, false
}

// impliedPath is pathTo for the adaptors that opt supplies inside a list. It
// supplies none for an adaptor, an analysis, a machine pass or a plugin's pass.
func impliedPath(e *model.Entry, from string) ([]string, bool) {
	path, found := pathTo(e, from)
	if !found || len(path) == 0 {
		return path, found
	}
	ordinary := e.Levels != nil && e.Holds == "" && !isAnalysis(e.Name) && !slices.Contains(path, Machine)
	return path, ordinary
}

func isAnalysis(name string) bool {
	return strings.HasPrefix(name, "require<") || strings.HasPrefix(name, "invalidate<")
}

// inside returns the level of what an adaptor holds when it stands at a level.
func inside(adaptor *model.Entry, level string) string {
	switch {
	case adaptor == nil:
		return anyLevel
	case adaptor.Holds == SameLevel:
		return level
	}
	return adaptor.Holds
}
