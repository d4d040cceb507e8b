package lint

import (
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
	inv.MarkVague(func(word int) bool { return item.Args[word].Vague })
	for i, arg := range inv.Args {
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
	at, hides := inv.HidesPasses(inv.item.HasStdin)
	if !hides {
		return extract.Word{}, false
	}
	return inv.item.Args[at], true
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
