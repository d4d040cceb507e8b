package syntax

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Rules is the way in which a release of MLIR reads the values of options. All
// releases split options alike; they differ in what they take off a value. The
// zero value holds the current rules, which passes declared in Go follow too.
type Rules uint8

// The sets of rules, each named after the first release that we know to follow it.
const (
	// MLIR20 takes one layer of quotes or braces off each name, value and list item,
	// and trims what is left. An empty value is an empty list.
	MLIR20 Rules = iota
	// MLIR19 unwraps names and values, except `""`, `''` and `{}`, and leaves list
	// items as they are. An empty value is a list of one empty item.
	MLIR19
	// MLIR16 is as MLIR19, but unwraps nothing.
	MLIR16
	// UnknownRules stands for a tool that may follow any of the others.
	UnknownRules
)

var rulesNames = []string{MLIR20: "mlir-20", MLIR19: "mlir-19", MLIR16: "mlir-16", UnknownRules: "unknown"}

// String returns the name that a catalog has for r.
func (r Rules) String() string { return rulesNames[r] }

// RulesNames returns the name of each set of rules.
func RulesNames() []string { return slices.Clone(rulesNames) }

// RulesNamed is the inverse of [Rules.String].
func RulesNamed(name string) (Rules, bool) {
	i := slices.Index(rulesNames, name)
	if i < 0 {
		return UnknownRules, false
	}
	return Rules(i), true
}

// LLVMRelease returns the major release in a tool's version text, such as 19 for
// "Debian LLVM version 19.1.7", or 0. A snapshot, as "20.0.0git", was built at some
// time between the branching of the release before and that of its own.
func LLVMRelease(version string) (major int, snapshot bool) {
	_, rest, _ := strings.Cut(version, "LLVM version ")
	number, _, _ := strings.Cut(rest, ";")
	number, _, _ = strings.Cut(number, " ")
	first, others, _ := strings.Cut(number, ".")
	major, err := strconv.Atoi(first)
	if err != nil || major < 0 {
		return 0, false
	}
	// Since 18, releases start at minor version 1.
	return major, strings.HasSuffix(others, "git") || major >= 18 && strings.HasPrefix(others, "0.")
}

// RulesOfVersion returns the rules that a tool's version text implies.
func RulesOfVersion(version string) Rules {
	major, snapshot := LLVMRelease(version)
	switch {
	case major == 0:
		return UnknownRules
	case major <= 18:
		return MLIR16
	case major <= 20 && snapshot: // the rules changed several times in these months
		return UnknownRules
	case major == 19:
		return MLIR19
	}
	return MLIR20
}

// Unwrap trims a name or a value, and takes off what the release would. Under unknown
// rules it is right for what [Rules.Portable] lets pass.
func (r Rules) Unwrap(src string, s Span) Span {
	switch r {
	case MLIR16:
		return Trim(src, s)
	case MLIR19:
		// It looks at the two ends alone, so `{a},{b}` becomes `a},{b`.
		s = Trim(src, s)
		text := s.In(src)
		if len(text) > 2 && slices.Contains([]string{`""`, "''", "{}"}, text[:1]+text[len(text)-1:]) {
			return Trim(src, Span{Start: s.Start + 1, End: s.End - 1})
		}
		return s
	}
	return Unwrap(src, s)
}

// Name returns the name that the release reads in an option's key.
func (r Rules) Name(src string, key Span) Span {
	if r == UnknownRules {
		return Trim(src, key)
	}
	return r.Unwrap(src, key)
}

// UnwrapsItems reports whether the items of a list are trimmed and unwrapped.
func (r Rules) UnwrapsItems() bool { return r == MLIR20 }

// HasEmptyList reports whether an empty value is a list of no items.
func (r Rules) HasEmptyList() bool { return r == MLIR20 }

// Items yields the items of a list whose own wrapping is off.
func (r Rules) Items(src string, list Span) iter.Seq[Span] {
	switch {
	case r.UnwrapsItems():
		return Items(src, list)
	case list.Empty():
		return slices.Values([]Span{list})
	}
	return ItemsAsWritten(src, list)
}

// Hangs reports whether the release can loop forever on a list. Those before 20 start
// their search for a comma again whenever a quote or bracket is never closed.
func (r Rules) Hangs(list string) bool {
	if r == MLIR20 {
		return false
	}
	for item := range ItemsAsWritten(list, Whole(list)) {
		if !isClosedItem(item.In(list)) {
			return true
		}
	}
	return false
}

// isClosedItem reports whether a comma after the text would be the first to end it.
func isClosedItem(text string) bool { return find(text+",", 0, ',') == len(text) }

// Portable reports whether a value, as written after the `=`, can be read without
// knowing the release. That is so if no release unwraps it. A text that needs quotes
// may have them too, but only in the spelling of [Rules.Protect]: an old release keeps
// them in the value, and with one spelling no two of its values share a key.
func Portable(written string, isText bool) bool {
	value := Unwrap(written, Whole(written)).In(written)
	if value == written {
		return MLIR19.Unwrap(written, Whole(written)) == Whole(written)
	}
	spelling, _, ok := UnknownRules.Protect(value, AsValue, false)
	return isText && ok && spelling == written
}

// PortableList reports whether all releases find the same items in a list whose own
// wrapping is off.
func PortableList(list string) bool {
	old := slices.Collect(MLIR19.Items(list, Whole(list)))
	return !MLIR19.Hangs(list) && slices.Equal(old, slices.Collect(Items(list, Whole(list))))
}

// Protect returns a spelling of value that the release reads back as value in that
// place, or false if it has none. See the function [Protect].
func (r Rules) Protect(value string, place Place, braces bool) (spelling string, tight, ok bool) {
	switch {
	case r == MLIR20:
		return Protect(value, place, braces)
	case place != AsValue:
		ok = isClosedItem(value) && (r != UnknownRules || Unwrap(value, Whole(value)) == Whole(value))
		return value, ok, ok
	}
	for _, s := range spellings(value, braces) {
		if !r.readsAs(s, value) {
			continue
		}
		fits, closed := fitsAsValue(s)
		if fits && (closed || r == UnknownRules) { // there, quotes are a last resort
			return s, closed, true
		}
		if fits && !ok {
			spelling = s
			ok = true
		}
	}
	return spelling, false, ok
}

func (r Rules) readsAs(spelling, value string) bool {
	if r == UnknownRules {
		return MLIR19.readsAs(spelling, value) && MLIR20.readsAs(spelling, value)
	}
	return r.Unwrap(spelling, Whole(spelling)).In(spelling) == value
}
