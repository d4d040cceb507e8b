package keydiff

import (
	"strings"
	"unicode/utf8"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
)

// summary writes a block much as a spec would, cut to a readable length.
func summary(b *block) string {
	l := b.line
	if !l.isStep() {
		return l.title() + ": " + shorten(value(b))
	}
	return cut(sketch(b))
}

// longest is the length past which a summary is cut, and is no longer worked out.
const longest = 100

func cut(s string) string {
	if len(s) <= longest {
		return s
	}
	end := longest
	for end > longest-utf8.UTFMax && !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end] + "…"
}

func sketch(b *block) string {
	l := b.line
	options, steps := contents(b)
	text := l.title() + l.groups()
	switch {
	case l.kind == "item":
		return "item " + options + steps
	case l.kind == "anchor":
		return text + "(" + steps + ")"
	case options != "":
		return text + "{" + options + "}"
	}
	return text
}

// contents sketches the options that have a value, and the steps, of a block.
func contents(b *block) (options, steps string) {
	for _, child := range b.children {
		switch l := child.line; {
		case l.kind == "option" && len(options) <= longest:
			options += " " + l.name + "=" + value(child)
		case l.isStep() && len(steps) <= longest:
			steps += "," + strings.TrimPrefix(sketch(child), "item ")
		}
	}
	return strings.TrimPrefix(options, " "), strings.TrimPrefix(steps, ",")
}

// value shows what a fact says.
func value(b *block) string {
	l := b.line
	text := l.value
	if text == "" {
		options, steps := contents(b)
		text = "{" + cut(options+steps) + "}"
	}
	switch l.kind {
	case "unset":
		return "(not given)"
	case "default":
		return "(not given, default " + text + ")"
	}
	return text
}

// values shows two different states of one fact.
func values(before, after *block) (was, is string) {
	was, is = value(before), value(after)
	if before.line.isOption() || shorten(was) == shorten(is) {
		return was, is
	}
	return shorten(was), shorten(is)
}

var endsInDigest = lazy.Regexp(`(^| )([0-9a-f]{12})[0-9a-f]{52}$`)

func shorten(value string) string { return endsInDigest().ReplaceAllString(value, "$1$2…") }
