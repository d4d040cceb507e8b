package keydiff

import (
	"strconv"
	"strings"
)

// block is a line of a key text and the deeper lines that follow it.
type block string

// children splits what follows the first line.
func (b block) children() []block {
	_, body, _ := strings.Cut(string(b), "\n")
	indent := indentOf(body)
	var blocks []block
	for start, at := 0, 0; at < len(body); {
		at += strings.IndexByte(body[at:], '\n') + 1
		if indentOf(body[at:]) <= indent {
			blocks, start = append(blocks, block(body[start:at])), at
		}
	}
	return blocks
}

func indentOf(s string) int { return len(s) - len(strings.TrimLeft(s, " ")) }

// content returns the lines of b without the depth at which it stands.
func (b block) content() string {
	margin := string(b[:indentOf(string(b))])
	return strings.ReplaceAll(string(b[len(margin):]), "\n"+margin, "\n")
}

// line is the first line of a block, taken apart.
type line struct {
	kind  string // its first word
	name  string // as the text spells it
	value string // the rest
}

func (b block) line() line {
	text, _, _ := strings.Cut(string(b), "\n")
	kind, rest, _ := strings.Cut(strings.TrimLeft(text, " "), " ")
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
