package lint

import (
	"path"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/source/extract"
)

// invocation is a command as its tool reads it, with the words as the file has them.
type invocation struct {
	*cmdline.Invocation
	item extract.Item
}

// readCommand sorts the arguments of a command. passes is the tool that judges it,
// or else the standard one, whose passes most other tools have too.
func readCommand(item extract.Item, passes *tool, family cmdline.Family) invocation {
	words := make([]string, len(item.Args))
	for i, word := range item.Args {
		words[i] = word.String()
	}
	reader := passes.reader
	if family != reader.Family {
		reader = cmdline.Tool{Family: family}
	}
	inv := invocation{reader.Read(item.Text.String(), words), item}
	for i, arg := range inv.Args {
		if arg.Role == cmdline.Unknown && passes.matchesOwnFlag(arg.Name) && !passes.hasLost(arg.Name) {
			inv.Args[i].Role = cmdline.Own
		}
	}
	return inv
}

// value returns the value of a flag, or an input.
func (inv invocation) value(arg cmdline.Arg) extract.Word {
	word := inv.item.Args[arg.ValueIndex]
	word.Text = word.From(arg.ValueOffset)
	return word
}

func (inv invocation) has(flag string) bool {
	_, given := inv.Flag(flag)
	return given
}

// awaitsValue reports whether the last word is a flag whose value is yet to come.
func (inv invocation) awaitsValue() bool {
	if len(inv.Args) == 0 {
		return false
	}
	last := inv.Args[len(inv.Args)-1]
	word := inv.item.Args[last.Index].String()
	return last.Unfinished || last.Role == cmdline.Pipeline && last.Value == "" && strings.HasSuffix(word, "=")
}

// vague returns the first word that is computed and could stand for passes.
func (inv invocation) vague() (extract.Word, bool) {
	inputs := len(inv.All(cmdline.Input))
	for _, arg := range inv.Args {
		word := inv.item.Args[arg.Index]
		// What a flag of unknown kind seems to take may as well stand on its own.
		if next := inv.item.Args[arg.ValueIndex]; arg.Guessed && arg.ValueIndex > arg.Index && !isComputedPath(arg.Value, false) {
			if next.Vague || strings.HasPrefix(arg.Value, "@") {
				return next, true
			}
		}
		switch arg.Role {
		case cmdline.Pipeline:
			word = inv.item.Args[arg.ValueIndex]
		case cmdline.Input:
			if strings.HasPrefix(arg.Value, "@") { // a file of further arguments
				return word, true
			}
			if isComputedPath(arg.Value, inputs == 1 && !inv.item.HasStdin) {
				continue
			}
		case cmdline.Output, cmdline.Own, cmdline.Separator:
			continue
		}
		if word.Vague {
			return word, true
		}
	}
	return extract.Word{}, false
}

var flagsVariable = lazy.Regexp(`(?i)flag|arg[sv]|opts|option|pass|pipeline|extra`)

// isComputedPath reports whether a word with a variable in it is a file, by its
// form or because the command has no other input.
func isComputedPath(word string, alone bool) bool {
	if !strings.Contains(word, "$") {
		return false
	}
	return strings.Contains(word, "/") || path.Ext(word) != "" || alone && !flagsVariable().MatchString(word)
}

var optionLike = lazy.Regexp(`^[a-zA-Z][\w-]*=`)

// isFlagAsInput reports whether an input, which then follows "--", looks like a flag.
func isFlagAsInput(word string) bool {
	flag, isFlag := cmdline.SplitFlag(word)
	return isFlag && path.Ext(flag.Name) == ""
}

// stray returns a word that the tool takes for a file although it cannot be meant
// as one: a flag after "--", an option that a missing quote has cut off from its
// pass, or a second input.
func (inv invocation) stray(passes model.Table) (extract.Word, bool) {
	var lastPass *model.Entry
	var inputs []extract.Word
	for _, arg := range inv.Args {
		if arg.Role == cmdline.Pass {
			lastPass = passes.Lookup(arg.Name)
		}
		if arg.Role != cmdline.Input || arg.Guessed {
			continue
		}
		word := inv.item.Args[arg.Index]
		isOption := lastPass != nil && (optionLike().MatchString(arg.Value) || lastPass.Lookup(arg.Value) != nil && inv.item.HasStdin)
		if isFlagAsInput(arg.Value) || isOption {
			return word, true
		}
		inputs = append(inputs, word)
	}
	if len(inputs) < 2 || slices.ContainsFunc(inputs, func(word extract.Word) bool { return word.Vague }) {
		return extract.Word{}, false
	}
	for _, word := range slices.Backward(inputs) {
		if strings.IndexAny(word.String(), "-@") != 0 && !strings.Contains(word.String(), "%") {
			return word, true
		}
	}
	return extract.Word{}, false
}

var optionStart = lazy.Regexp(`^\s*["'{]?[a-zA-Z_][\w-]*["'}]?(?:[\s=]|$)`)

// isNoOptions reports whether a flag's value, such as a number or a path, cannot be
// the options of any pass.
func isNoOptions(arg cmdline.Arg) bool {
	if arg.ValueIndex != arg.Index || arg.Value == "" {
		return false
	}
	return arg.Value == "true" || arg.Value == "false" || !optionStart().MatchString(arg.Value)
}

// passWords returns the words that make up the pipeline, as far as they are
// known. A flag that is not known counts, unless it can only be the tool's own.
func (inv invocation) passWords(toolHasMore bool) []extract.Word {
	_, whole := inv.Last(cmdline.Pipeline)
	var words []extract.Word
	for _, arg := range inv.All(cmdline.Pipeline, cmdline.Pass, cmdline.Unknown) {
		word := inv.item.Args[arg.Index]
		switch {
		case arg.Role == cmdline.Pipeline:
			words = append(words, inv.item.Args[arg.Index:arg.ValueIndex+1]...)
		case arg.Role == cmdline.Unknown && toolHasMore && (whole || isNoOptions(arg)):
		case !word.Vague:
			words = append(words, word)
		case !strings.ContainsAny(arg.Name, "$%"): // its name can still be checked
			words = append(words, extract.Word{Text: word.Slice(0, arg.NameOffset+len(arg.Name))})
		}
	}
	return words
}
