package lint

import (
	"path"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/source/extract"
)

// invocation is a command as its tool reads it, with the words as the file has them.
type invocation struct {
	*cmdline.Invocation
	item   extract.Item
	reader cmdline.Tool
}

// readCommand sorts the arguments of a command. t is the tool that judges it, or else
// the standard one, whose passes most other tools have too.
func readCommand(item extract.Item, t *tool, reader cmdline.Tool) invocation {
	words := make([]string, len(item.Args))
	for i, word := range item.Args {
		words[i] = word.String()
	}
	inv := invocation{reader.Read(item.Text.String(), words), item, reader}
	for i, arg := range inv.Args {
		inv.Args[i].Vague = item.Args[arg.Index].Vague
		if arg.Role == cmdline.Unknown && t.matchesOwnFlag(arg.Name) {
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
		case cmdline.Own:
			if !arg.Guessed || !strings.ContainsAny(arg.Name, "$%") { // else it may be any flag
				continue
			}
		case cmdline.Output, cmdline.Separator:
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

var optionStart = lazy.Regexp(`^\s*["'{]?[a-zA-Z_][\w-]*["'}]?(?:[\s=]|$)`)

// isNoOptions reports whether a flag's value, such as a number or a path, cannot be
// the options of any pass.
func isNoOptions(arg cmdline.Arg) bool {
	if arg.ValueIndex != arg.Index || arg.Value == "" {
		return false
	}
	return arg.Value == "true" || arg.Value == "false" || !optionStart().MatchString(arg.Value)
}

// passWords returns the words that make up the pipeline, as far as they are known. If
// the tool may have more flags, one is not worth judging whose value fits no pass.
func (inv invocation) passWords(mayHave func(flag string) bool) []extract.Word {
	var words []extract.Word
	for _, arg := range inv.Passes() {
		word := inv.item.Args[arg.Index]
		switch {
		case arg.Role == cmdline.Pipeline:
			words = append(words, inv.item.Args[arg.Index:arg.ValueIndex+1]...)
		case arg.Role == cmdline.Unknown && isNoOptions(arg) && mayHave(arg.Name):
		case !word.Vague:
			words = append(words, word)
		case !strings.ContainsAny(arg.Name, "$%"): // its name can still be checked
			words = append(words, extract.Word{Text: word.Slice(0, arg.NameOffset+len(arg.Name))})
		}
	}
	return words
}
