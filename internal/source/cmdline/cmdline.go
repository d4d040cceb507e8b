// Package cmdline reads the command line of a tool that is built on llvm::cl,
// such as mlir-opt, opt, llc or mlir-translate.
//
// [Expand] replaces response files by their words, [Tool.Read] sorts words into an
// [Invocation], [Invocation.Faults] says why the tool would refuse it, and the With
// methods rebuild it. Readers of other flags
// that follow the same rules use [SplitFlag], [Scanner] and [Tokenize].
package cmdline

import (
	"path"
	"slices"
	"strings"
)

// Role is what an argument is to the tool.
type Role uint8

// The roles of arguments.
const (
	Input     Role = iota // a word that is no flag; "-" is standard input
	Output                // -o
	Pipeline              // --pass-pipeline, -passes or -p
	Level                 // a flag that stands for a whole pipeline, such as opt's -O2
	Pass                  // a flag that adds a pass, such as --cse
	Own                   // another flag that the tool has
	Unknown               // a flag of which nothing is known
	Separator             // the first "--", after which every word is an input
)

// Arg is a flag with its value, or an input. It covers one word or two.
type Arg struct {
	Role     Role
	Name     string // without dashes; empty for an input
	Value    string // a flag's value, or the input
	HasValue bool

	Index       int // of its first word
	NameOffset  int // of Name in that word
	ValueIndex  int // of its last word, which holds Value
	ValueOffset int // of Value in that word; the word's length if there is no value

	// Guessed marks what rests on a flag whose kind is not known: an input that
	// may be the value of the flag before it, a flag that was given the next word,
	// and an unknown flag that was taken for the tool's own.
	Guessed bool
	// Unfinished marks a last flag that lacks the value it needs.
	Unfinished bool
	// Vague and VagueValue mark one whose first word, or whose last, is computed. See [Invocation.MarkVague].
	Vague, VagueValue bool
}

// Invocation is a command line, sorted.
type Invocation struct {
	Program string
	Family  Family
	Words   []string // the arguments, without the program
	Args    []Arg    // in order; each word belongs to exactly one

	tool Tool
}

// Read sorts the words that follow program. It never fails: what the tool would
// refuse shows in [Invocation.Faults]. It opens no file, so a response file
// that [Expand] has not replaced is an input.
func (t Tool) Read(program string, words []string) *Invocation {
	inv := &Invocation{Program: program, Family: t.Family, Words: words, tool: t}
	scanner := NewScanner(words)
	afterOpenFlag := false
	for scanner.Scan() {
		arg := scanner.Arg()
		kind := Switch
		switch {
		case afterOpenFlag && arg.Role == Unknown && !canNameFlag(arg.Name):
			inv.giveToLastFlag(arg.Index)
			afterOpenFlag = false
			continue
		case arg.Role == Input:
			arg.Guessed = afterOpenFlag
		case arg.Role == Unknown:
			arg, kind = t.identify(arg, words[arg.Index])
		}
		if kind == Valued || kind == Prefix {
			arg = scanner.NeedValue(arg)
		}
		afterOpenFlag = kind == Unsure && !arg.HasValue
		inv.Args = append(inv.Args, arg)
	}
	inv.settleLevels()
	inv.settleInputs()
	inv.settleUnknown()
	return inv
}

// canNameFlag tells a flag from a value that starts with a dash, such as -5 or
// "--- next ---".
func canNameFlag(name string) bool {
	isNumber := strings.Trim(name, ".0123456789") == ""
	return !isNumber && !strings.HasPrefix(name, "-") && !strings.ContainsAny(name, " \t\n")
}

// giveToLastFlag makes the word at index the value of the last argument so far.
func (inv *Invocation) giveToLastFlag(index int) {
	flag := &inv.Args[len(inv.Args)-1]
	flag.setValue(inv.Words, index, 0)
	flag.Guessed = true
}

func (a *Arg) setValue(words []string, index, offset int) {
	a.Value = words[index][offset:]
	a.HasValue = true
	a.ValueIndex = index
	a.ValueOffset = offset
}

// settleLevels takes a level that is switched off, as by -O2=false, for a plain flag.
func (inv *Invocation) settleLevels() {
	for i, arg := range inv.Args {
		if arg.Role == Level && !inv.On(arg.Name) {
			inv.Args[i].Role = Own
		}
	}
}

// settleInputs decides about the words that follow flags of unknown kind. These
// tools take one input, so once that is found, the other such words are values.
func (inv *Invocation) settleInputs() {
	inputs := inv.All(Input)
	found := slices.IndexFunc(inputs, func(a Arg) bool { return !a.Guessed })
	if found < 0 {
		found = slices.IndexFunc(inputs, func(a Arg) bool { return NamesIR(a.Value) })
	}
	if found < 0 {
		return
	}
	args := inv.Args
	inv.Args = make([]Arg, 0, len(args))
	for _, arg := range args {
		if arg.Role == Input && arg.Guessed && arg.Index != inputs[found].Index {
			inv.giveToLastFlag(arg.Index)
			continue
		}
		inv.Args = append(inv.Args, arg)
	}
}

// NamesIR reports whether a word is "-" or ends as files of IR do.
func NamesIR(word string) bool {
	switch path.Ext(word) {
	case ".mlir", ".mlirbc", ".fir", ".ll", ".bc", ".mir":
		return true
	}
	return word == "-"
}

// settleUnknown takes an unknown flag for the tool's own, if the tool may have it and
// it cannot be a pass. Any other stays Unknown, and so among [Invocation.Passes].
func (inv *Invocation) settleUnknown() {
	mayHave := inv.tool.MayHave
	if len(inv.Having(LoadsPlugin)) > 0 {
		mayHave = Any
	}
	if mayHave == nil {
		return
	}
	whole := inv.HasWholePipeline()
	for i := range inv.Args {
		arg := &inv.Args[i]
		if arg.Role == Unknown && (whole || !inv.hasFormOfPass(*arg)) && mayHave(arg.Name) {
			arg.Role = Own
			arg.Guessed = true
		}
	}
}

// hasFormOfPass reports whether a flag is written as one for a pass is. None takes the
// next word, but a pass's options end up there if its `=` is forgotten.
func (inv *Invocation) hasFormOfPass(arg Arg) bool {
	traits := familyTraits[inv.Family]
	if arg.ValueIndex != arg.Index {
		return traits.passOptions && (inv.looksLikeOption(arg.Name, arg.Value) || inv.tool.nearlyPass(arg.Name))
	}
	return traits.passFlags && (traits.passOptions || !arg.HasValue)
}

// HasWholePipeline reports whether one flag gives all the passes, so that the tool
// takes no flag for a single one.
func (inv *Invocation) HasWholePipeline() bool { return inv.All(Pipeline, Level) != nil }

// Passes returns the flags that make the pipeline. An unknown flag is among them, so
// that whoever resolves them reports it or keeps it.
func (inv *Invocation) Passes() []Arg {
	if !inv.Family.RunsPasses() {
		return inv.All(Pipeline)
	}
	return inv.All(Pipeline, Level, Pass, Unknown)
}

// All returns the arguments that have one of the roles, in order.
func (inv *Invocation) All(roles ...Role) []Arg {
	var found []Arg
	for _, arg := range inv.Args {
		if slices.Contains(roles, arg.Role) {
			found = append(found, arg)
		}
	}
	return found
}

// Last returns the last argument that has the role. Of several pipelines or
// outputs, that is the one that the tool uses.
func (inv *Invocation) Last(role Role) (Arg, bool) {
	for _, arg := range slices.Backward(inv.Args) {
		if arg.Role == role {
			return arg, true
		}
	}
	return Arg{}, false
}

// Flag returns the last flag of that name, whatever its role.
func (inv *Invocation) Flag(name string) (Arg, bool) {
	for _, arg := range slices.Backward(inv.Args) {
		if arg.Role != Input && arg.Role != Separator && arg.Name == name {
			return arg, true
		}
	}
	return Arg{}, false
}

// On reports whether a switch is given, and not as false.
func (inv *Invocation) On(name string) bool {
	arg, given := inv.Flag(name)
	return given && !slices.Contains(falseWords, arg.Value)
}

// The values that a switch takes.
var (
	falseWords = []string{"false", "False", "FALSE", "0"}
	trueWords  = []string{"", "true", "True", "TRUE", "1"}
)

// WordsOf returns the one or two words of an argument.
func (inv *Invocation) WordsOf(arg Arg) []string {
	return inv.Words[arg.Index : arg.ValueIndex+1 : arg.ValueIndex+1]
}

// Tool returns what was known of the program.
func (inv *Invocation) Tool() Tool { return inv.tool }

// Command returns the program and its words.
func (inv *Invocation) Command() []string {
	return append([]string{inv.Program}, inv.Words...)
}
