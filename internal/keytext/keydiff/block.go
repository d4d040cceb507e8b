package keydiff

import (
	"strconv"
	"strings"
)

// block is a line of a key text and the deeper lines that follow it. Blocks that
// say the same are one object, at whatever depth they stand, so comparing two takes
// no longer for all that they hold.
type block struct {
	id       string // short, and different for each block of a reader
	line     line
	children []*block
}

// reader turns key texts into blocks.
type reader struct {
	blocks map[string]*block // by their line and the ids of their children
	rest   string

	// defaults, if not nil, has options that are given at their default read as not given.
	defaults Defaults
}

func newReader(defaults Defaults) *reader {
	return &reader{blocks: map[string]*block{}, defaults: defaults}
}

// read returns a block whose children are the lines after the header.
func (r *reader) read(text string) *block {
	_, r.rest, _ = strings.Cut(text, "\n")
	return r.block("", -1)
}

// block reads the lines below head, which has that indent.
func (r *reader) block(head string, indent int) *block {
	var children []*block
	signature := []byte(head + "\n")
	for r.rest != "" && indentOf(r.rest) > indent {
		inner := indentOf(r.rest)
		var text string
		text, r.rest, _ = strings.Cut(r.rest[inner:], "\n")
		child := r.block(r.defaults.asNotGiven(head, text), inner)
		children = append(children, child)
		signature = append(signature, child.id...)
	}
	b := r.blocks[string(signature)]
	if b == nil {
		b = &block{id: "#" + strconv.Itoa(len(r.blocks)), line: splitLine(head), children: children}
		r.blocks[string(signature)] = b
	}
	return b
}

func indentOf(s string) int { return len(s) - len(strings.TrimLeft(s, " ")) }

// line is the first line of a block, taken apart.
type line struct {
	kind  string // its first word
	name  string // as the text spells it
	value string // the rest
}

func splitLine(text string) line {
	kind, rest, _ := strings.Cut(text, " ")
	name, value, _ := strings.Cut(rest, " ")
	if inQuotes, err := strconv.QuotedPrefix(rest); err == nil {
		name, value = inQuotes, strings.TrimPrefix(rest[len(inQuotes):], " ")
	}
	return line{kind, name, strings.TrimPrefix(value, "= ")}
}

// isStep tells an element of a pipeline, or of a list, from a fact about one.
func (l line) isStep() bool {
	return l.kind == "anchor" || l.kind == "pass" || l.kind == "pipeline" || l.kind == "unknown" || l.kind == "item"
}

func (l line) isOption() bool { return l.kind == "option" || l.kind == "default" || l.kind == "unset" }

// title is what people call the block.
func (l line) title() string {
	switch {
	case l.kind == "item":
		return l.kind
	case l.isStep() || l.isOption():
		return unquote(l.name)
	}
	return l.kind + " " + l.name
}

// identity is the same for two lines that are about one thing.
func (l line) identity() string {
	if l.isOption() {
		return "option " + l.name
	}
	return l.kind + " " + l.name
}

// groups returns the options of what the registry does not know, as they were written.
func (l line) groups() string {
	if l.kind == "anchor" || l.kind == "unknown" {
		return unquote(l.value)
	}
	return ""
}

// unquote undoes the key text's quoting, which is a subset of Go's.
func unquote(s string) string {
	if plain, err := strconv.Unquote(s); err == nil {
		return plain
	}
	return s
}
