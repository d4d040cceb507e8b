package model

import "strings"

// LLVMEntry is what a catalog of LLVM's opt says of a pass or an adaptor beyond
// its name and options. It is zero for every other entry.
type LLVMEntry struct {
	// Levels lists the pass managers that take the entry, outermost first, such as
	// "module" and "function".
	Levels []string
	// Holds is the level of an adaptor's contents, and empty for a pass.
	Holds string
	// Needs is the one adaptor under which the pass can run, such as "loop-mssa".
	Needs string
	// OneParameter marks an entry whose brackets take no `;`.
	OneParameter bool
	// AdaptorMatters marks a loop pass that gets more analyses from a `loop(...)`
	// that is written out than from the one that opt supplies.
	AdaptorMatters bool
	// LegacyFlag marks a pass whose flag, such as -codegenprepare, still works: it
	// makes opt use the legacy pass manager.
	LegacyFlag bool
}

// RunsOn returns the levels of an LLVM pass, or else the anchor, for people.
func (e *Entry) RunsOn() string {
	if e.Levels == nil {
		return e.Anchor
	}
	return strings.Join(e.Levels, ", ")
}

// LLVMField says how a parameter of an LLVM pass is spelt, where that is not
// `name` or `no-name` for a bool and `name=value` for the rest.
type LLVMField struct {
	Bare    bool // the value stands alone, as in `default<O2>`
	OnlyOn  bool // a bool that has no `no-` form
	SignBit bool // an int32 whose highest written bit is its sign, so that `8` means -8
}
