package cmdline

import (
	"maps"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/model"
)

// Kind says how a flag takes its value.
type Kind uint8

// The kinds of flag.
const (
	Unsure Kind = iota // it may or may not take the next word
	Switch             // only after "=", if at all
	Valued             // after "=", or else the next word
	Prefix             // as Valued, or straight after the name, as in -O3
)

// Tool is what is known of a program. Only Family is needed: the flags that people
// commonly give to each family are built in.
type Tool struct {
	Family Family

	// SpecFlags are further flags that take a whole pipeline.
	SpecFlags []string
	// IsPass, if not nil, reports whether a flag of that name adds passes.
	IsPass func(name string) bool
	// Flags, if not nil, returns the tool's other flags, without dashes, as a catalog
	// lists them. There are thousands, so it is called only for a flag that needs it.
	Flags func() map[string]Kind
	// MayHave, if not nil, reports whether the tool may have a flag that is not known.
	MayHave func(name string) bool
	// Passes, if not nil, makes for better messages.
	Passes model.Table
}

// Any is the MayHave of a tool that no catalog describes in full.
func Any(string) bool { return true }

// InOtherBuild is the MayHave of a tool that may be another build than its catalog's.
// A flag that is a slip for a known one is not taken for that build's.
func (t Tool) InOtherBuild(name string) bool {
	return familyTraits[t.Family].buildsDiffer && suggest.Slip(name, t.Names()) == ""
}

func (t Tool) nearlyPass(name string) bool {
	return t.Passes != nil && suggest.Slip(name, model.Offered(t.Passes)) != ""
}

// Names returns those of the flags and the passes that are known, sorted.
func (t Tool) Names() []string {
	known := slices.Collect(maps.Keys(t.Listed()))
	for _, r := range flagTable {
		if r.of.has(t.Family) {
			known = append(known, r.names...)
		}
	}
	if t.Passes != nil {
		known = append(known, model.Offered(t.Passes)...)
	}
	slices.Sort(known)
	return known
}

// Listed returns what Flags does, or nil.
func (t Tool) Listed() map[string]Kind {
	if t.Flags == nil {
		return nil
	}
	return t.Flags()
}

// Lookup returns the role of the flag of that name, and how it takes its value.
func (t Tool) Lookup(name string) (Role, Kind) {
	if slices.Contains(t.SpecFlags, name) {
		return Pipeline, Valued
	}
	builtIn, isBuiltIn := t.Family.rowOf(name)
	if isBuiltIn && builtIn.role != Own {
		return builtIn.role, builtIn.kind
	}
	traits := familyTraits[t.Family]
	isPass := traits.passFlags && t.IsPass != nil && t.IsPass(name)
	switch {
	case isPass && !traits.ownFlagsFirst:
		return Pass, Switch
	case isBuiltIn:
		return Own, builtIn.kind
	}
	switch kind, isListed := t.Listed()[name]; {
	case isListed:
		return Own, kind
	case isPass:
		return Pass, Switch
	}
	return Unknown, Unsure
}

// identify gives a flag its role. A word that names no flag may start with one.
func (t Tool) identify(arg Arg, word string) (Arg, Kind) {
	role, kind := t.Lookup(arg.Name)
	if role != Unknown {
		arg.Role = role
		return arg, kind
	}
	if t.isGroup(arg) {
		arg.Role = Own
		return arg, Switch
	}
	prefix := t.prefixOf(arg)
	if prefix == "" {
		return arg, kind
	}
	arg.Role = Own
	arg.Name = prefix
	arg.ValueOffset = arg.NameOffset + len(prefix)
	arg.Value = word[arg.ValueOffset:]
	arg.HasValue = true
	return arg, Prefix
}

// isGroup reports whether a flag is several switches of one letter, as -Sf is.
func (t Tool) isGroup(arg Arg) bool {
	isOther := func(letter rune) bool {
		r, found := t.Family.rowOf(string(letter))
		return !found || r.kind != Switch || r.effects != 0
	}
	return arg.NameOffset == 1 && arg.Name != "" && !strings.ContainsFunc(arg.Name, isOther)
}

// prefixOf returns the longest prefix flag that a flag's name starts with, or "".
func (t Tool) prefixOf(arg Arg) string {
	const longestPrefix = 128 // far above any flag's name
	for length := min(len(arg.Name), longestPrefix); length > 0; length-- {
		if name := arg.Name[:length]; t.Listed()[name] == Prefix {
			return name
		}
	}
	if arg.Name == "" {
		return ""
	}
	// A tool's help does not show which flags are prefixes. By custom they are
	// single capitals, with which no pass's name starts.
	letter := arg.Name[:1]
	if letter < "A" || letter > "Z" {
		return ""
	}
	role, kind := t.Lookup(letter)
	if role == Own && (kind == Prefix || kind == Unsure) {
		return letter
	}
	return ""
}
