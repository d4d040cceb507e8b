package cmdline

import (
	"slices"
	"strings"
)

// Family is a group of programs that have the same flags.
type Family uint8

// The families of tools.
const (
	Other     Family = iota // only -o and --pass-pipeline are known
	MLIROpt                 // mlir-opt and the tools built on it
	Translate               // mlir-translate and the tools built on it
	Opt                     // LLVM's opt
	LLC
)

// BaseName returns a program's name without its folder and ".exe".
func BaseName(program string) string {
	name := program[strings.LastIndexAny(program, `/\`)+1:]
	return strings.TrimSuffix(name, ".exe")
}

// Stem returns a program's name without its folder, ".exe" and version, so
// "mlir-opt" for "/usr/bin/mlir-opt-22".
func Stem(program string) string {
	name := BaseName(program)
	if stem, ok := strings.CutSuffix(strings.TrimRight(name, "0123456789."), "-"); ok {
		return stem
	}
	return name
}

// FamilyOf guesses a program's family from its name.
func FamilyOf(program string) Family {
	stem := strings.ReplaceAll(Stem(program), "_", "-")
	switch {
	case stem == "opt" || stem == "llvm-opt":
		return Opt
	case stem == "llc":
		return LLC
	case strings.HasSuffix(stem, "-opt"):
		return MLIROpt
	case strings.HasSuffix(stem, "-translate"):
		return Translate
	}
	return Other
}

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

	// IsPass, if not nil, reports whether a flag of that name adds passes.
	IsPass func(name string) bool
	// Flags names the tool's other flags, without dashes and sorted, as a catalog does.
	Flags []string
	// Kinds names further flags, or says how some of Flags take their values.
	Kinds map[string]Kind

	// UnknownArePasses takes a flag that is not known for a pass, unless it has
	// taken the next word or stands beside a Pipeline flag, as no pass can.
	UnknownArePasses bool
}

// Lookup returns the role of the flag of that name, and how it takes its value.
func (t Tool) Lookup(name string) (Role, Kind) {
	switch {
	case name == "o":
		return Output, Valued
	case t.Family.isPipelineFlag(name):
		return Pipeline, Valued
	case t.Family == Opt && slices.Contains(optLevels, name):
		return Pass, Switch
	case t.IsPass != nil && t.IsPass(name):
		return Pass, Switch
	}
	if kind, found := t.Kinds[name]; found {
		return Own, kind
	}
	if kind, found := t.Family.kindOf(name); found {
		return Own, kind
	}
	if _, found := slices.BinarySearch(t.Flags, name); found {
		return Own, Unsure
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

// prefixOf returns the longest prefix flag that a flag's name starts with, or "".
func (t Tool) prefixOf(arg Arg) string {
	const longestPrefix = 128 // far above any flag's name
	for length := min(len(arg.Name), longestPrefix); length > 0; length-- {
		if name := arg.Name[:length]; t.Kinds[name] == Prefix {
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
