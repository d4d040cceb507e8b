// Package generic reads, edits and prints MLIR's generic form, which is the same for every
// dialect. It takes that form as a tool prints it, with one operation on a line.
package generic

import (
	"iter"
	"strings"
)

// CastOp stands where a pass has converted a value, but not all that use it.
const CastOp = "builtin.unrealized_conversion_cast"

// Module is a whole text.
type Module struct {
	Aliases   []string // the lines that define them
	Ops       []*Op
	Resources string // the section at the end, or ""
}

// Op is an operation.
type Op struct {
	Name       string // without its quotes
	Results    []*Value
	Operands   []*Value
	Successors []*Block
	Properties string // with its brackets, or ""
	Regions    []*Region
	Attributes string // likewise
	Location   string // as " loc(...)", or ""
}

// Region is a list of blocks.
type Region struct{ Blocks []*Block }

// Block is a list of operations.
type Block struct {
	Args []*Value
	Ops  []*Op
}

// Value is a result or the argument of a block.
type Value struct{ Type string }

// Walk yields the operations and all that they hold, each before its contents.
func Walk(ops []*Op) iter.Seq[*Op] {
	return func(yield func(*Op) bool) { walk(ops, yield) }
}

func walk(ops []*Op, yield func(*Op) bool) bool {
	for _, op := range ops {
		if !yield(op) {
			return false
		}
		for block := range op.Blocks() {
			if !walk(block.Ops, yield) {
				return false
			}
		}
	}
	return true
}

// Blocks yields those of all the operation's regions.
func (op *Op) Blocks() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for _, region := range op.Regions {
			for _, block := range region.Blocks {
				if !yield(block) {
					return
				}
			}
		}
	}
}

// Split cuts text at each separator that is outside brackets and strings, and trims the parts.
func Split(text, separator string) (parts []string) {
	start := 0
	for at := 0; at < len(text); {
		if strings.HasPrefix(text[at:], separator) {
			parts = append(parts, strings.TrimSpace(text[start:at]))
			at += len(separator)
			start = at
		} else {
			at += tokenLength(text[at:])
		}
	}
	if rest := strings.TrimSpace(text[start:]); rest != "" {
		parts = append(parts, rest)
	}
	return parts
}

// tokenLength returns the length of the string, the group in brackets or else the byte that
// text starts with. IR has escapes, arrows and comparisons, which the brackets of a spec lack.
func tokenLength(text string) int {
	var closers []byte
	for at := 0; at < len(text); at++ {
		switch c := text[at]; {
		case c == '"':
			for at++; at < len(text) && text[at] != '"'; at++ {
				if text[at] == '\\' {
					at++
				}
			}
		case strings.HasPrefix(text[at:], "->"), at > 0 && strings.HasPrefix(text[at:], "<= "):
			at++
		case strings.IndexByte("([{<", c) >= 0:
			closers = append(closers, ")]}>"[strings.IndexByte("([{<", c)])
		case len(closers) > 0 && c == closers[len(closers)-1]:
			closers = closers[:len(closers)-1]
		}
		if len(closers) == 0 {
			return min(at+1, len(text))
		}
	}
	return len(text)
}
