package lint

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/source/extract"
)

// arguments are those of a command, sorted by what they are to an opt tool.
type arguments struct {
	passes []extract.Word // flags that are not the tool's own, and the words of pipeline flags
	specs  []extract.Word // the values of --pass-pipeline, and of -p if the program is the tool
	llvm   []extract.Word // the values of -passes
	inputs []extract.Word // the words that are certainly no flag's value
	own    []string       // the names of the tool's own flags
	vague  *extract.Word  // the first word that could stand for passes
}

func (a *arguments) has(flag string) bool { return slices.Contains(a.own, flag) }

// splitFlag returns a flag's name, or "" for any other word, and the offset of its value or -1.
func splitFlag(word string) (name string, value int) {
	name, ok := strings.CutPrefix(word, "-")
	if !ok || strings.Trim(name, "-.0123456789") == "" {
		return "", -1
	}
	name, _, hasValue := strings.Cut(strings.TrimPrefix(name, "-"), "=")
	if !hasValue {
		return name, -1
	}
	return name, strings.IndexByte(word, '=') + 1
}

// sort takes the arguments of a command apart. isPass tells the flags that are
// known to leave the next word alone.
func (t tool) sort(words []extract.Word, ours bool, isPass func(string) bool) (a arguments) {
	mayBeValue := false
	for i := 0; i < len(words); i++ {
		word := words[i]
		text := word.String()
		name, at := splitFlag(text)
		value := func() extract.Word {
			if at < 0 && i+1 < len(words) {
				i++
				return words[i]
			}
			if at < 0 {
				at = len(text)
			}
			return extract.Word{Text: word.Slice(at, len(text)), Vague: word.Vague}
		}
		first := i
		switch {
		case name == "pass-pipeline" || name == "p" && ours:
			a.specs = append(a.specs, value())
			a.passes = append(a.passes, words[first:i+1]...)
			word = words[i]
		case name == "passes" && !ours:
			a.llvm = append(a.llvm, value())
		case name == "o":
			value()
			word.Vague = false
		case name == "":
			if !mayBeValue {
				a.inputs = append(a.inputs, word)
			}
			word.Vague = word.Vague || strings.HasPrefix(text, "@") // a file of further arguments
		case t.hasFlag(name) && !isPass(name):
			a.own = append(a.own, name)
			word.Vague = false
		default:
			a.passes = append(a.passes, word)
		}
		if word.Vague && a.vague == nil {
			vague := word
			a.vague = &vague
		}
		mayBeValue = name != "" && at < 0 && i == first && !isPass(name)
	}
	return a
}

// stray returns a word that the tool would refuse as a second input, as it does
// an option that a missing quote has cut off from its pass.
func (a *arguments) stray() (extract.Word, bool) {
	if len(a.inputs) < 2 {
		return extract.Word{}, false
	}
	for _, word := range slices.Backward(a.inputs) {
		if text := word.String(); !strings.HasPrefix(text, "-") && !strings.Contains(text, "%") {
			return word, true
		}
	}
	return extract.Word{}, false
}
