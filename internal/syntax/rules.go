package syntax

import (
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

// Unwrap trims a name or a value, and takes off what the release would.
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

// UnwrapsItems reports whether the items of a list are trimmed and unwrapped.
func (r Rules) UnwrapsItems() bool { return r == MLIR20 || r == UnknownRules }

// HasEmptyList reports whether an empty value is a list of no items.
func (r Rules) HasEmptyList() bool { return r == MLIR20 || r == UnknownRules }
