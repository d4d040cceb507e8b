package cmdline

import (
	"slices"
	"strings"
)

// WithPipeline returns a copy that runs text in place of every Pipeline, Level and
// Pass flag. Unknown flags stay.
func (inv *Invocation) WithPipeline(text string) *Invocation {
	flag := inv.Family.PipelineFlag() + "=" + text
	return inv.Without(hasRole(Pipeline, Level, Pass)).withFlag(Pipeline, flag)
}

// WithOutput returns a copy that writes to path; "-" is standard output.
func (inv *Invocation) WithOutput(path string) *Invocation {
	return inv.Without(hasRole(Output)).withFlag(Output, "-o="+path)
}

// WithInput returns a copy that reads path in place of every input, guessed or
// not; "-" is standard input.
func (inv *Invocation) WithInput(path string) *Invocation {
	if path != "-" && (strings.HasPrefix(path, "-") || strings.HasPrefix(path, "@")) {
		path = "./" + path
	}
	// In the first place it cannot become the value of a flag.
	out := inv.empty()
	out.add(Arg{Role: Input, Value: path, HasValue: true}, path)
	for _, arg := range inv.Args {
		if arg.Role != Input {
			out.add(arg, inv.WordsOf(arg)...)
		}
	}
	return out
}

// WithFlags returns a copy with further flags of the tool's own, each one word
// such as "--mlir-timing" or "--mlir-output-format=json". They replace flags of
// the same names.
func (inv *Invocation) WithFlags(words ...string) *Invocation {
	out := inv
	for _, word := range words {
		flag, _ := SplitFlag(word)
		out = out.WithoutFlags(flag.Name).withFlag(Own, word)
	}
	return out
}

// WithoutFlags returns a copy without the flags of those names, and their values.
func (inv *Invocation) WithoutFlags(names ...string) *Invocation {
	return inv.Without(func(arg Arg) bool { return arg.Name != "" && slices.Contains(names, arg.Name) })
}

// WithoutEffects returns a copy without the flags that have any of the effects.
func (inv *Invocation) WithoutEffects(effects Effect) *Invocation {
	return inv.Without(func(arg Arg) bool { return arg.Effects().Has(effects) })
}

// Without returns a copy without the arguments for which drop is true.
func (inv *Invocation) Without(drop func(Arg) bool) *Invocation {
	out := inv.empty()
	for _, arg := range inv.Args {
		if !drop(arg) {
			out.add(arg, inv.WordsOf(arg)...)
		}
	}
	return out
}

func hasRole(roles ...Role) func(Arg) bool {
	return func(arg Arg) bool { return slices.Contains(roles, arg.Role) }
}

// withFlag returns a copy with one more flag, as late as it is still read as one.
func (inv *Invocation) withFlag(role Role, word string) *Invocation {
	scanner := NewScanner([]string{word})
	scanner.Scan()
	flag := scanner.Arg()
	flag.Role = role

	at := slices.IndexFunc(inv.Args, func(arg Arg) bool { return arg.Role == Separator || arg.Unfinished })
	if at < 0 {
		at = len(inv.Args)
	}
	out := inv.empty()
	for _, arg := range inv.Args[:at] {
		out.add(arg, inv.WordsOf(arg)...)
	}
	out.add(flag, word)
	for _, arg := range inv.Args[at:] {
		out.add(arg, inv.WordsOf(arg)...)
	}
	return out
}

func (inv *Invocation) empty() *Invocation {
	return &Invocation{Program: inv.Program, Family: inv.Family, tool: inv.tool}
}

// add appends an argument with its words, and gives it their new indexes.
func (inv *Invocation) add(arg Arg, words ...string) {
	arg.Index = len(inv.Words)
	arg.ValueIndex = arg.Index + len(words) - 1
	inv.Words = append(inv.Words, words...)
	inv.Args = append(inv.Args, arg)
}
