package cached

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/source/cmdline"
)

// recipe is in every key. Keys are a promise, so it stays: to disown entries, change
// their names (names.go).
const recipe = "1"

func (j *job) makeKey() (Key, error) {
	if j.passes != nil {
		key, err := j.Key(j.passes, append(j.parts, part("other arguments", j.arguments(false))))
		if err == nil { // if not, as for a file that is missing, the text can still count as written
			return key, nil
		}
	}
	return j.Key(nil, append(j.parts, part("arguments", j.arguments(true))))
}

// collectParts returns all that is in the key besides the command's words.
func (j *job) collectParts() ([]Part, *Refusal) {
	parts := slices.Concat(
		[]Part{part("run", recipe)},
		j.tool.parts(j.ToolID), j.inputs.parts(), variableParts(j.tool.name, j.tool.path))
	if j.stdin != nil {
		parts = append(parts, part("standard input", "sha256:"+j.stdin.sum))
	}
	j.asksHost = asksHost(j.inv)
	if j.asksHost {
		processor, refusal := processorPart()
		if refusal != nil {
			return nil, refusal
		}
		parts = append(parts, processor)
	}
	return slices.Clip(parts), nil
}

// anyOutput stands in a key for the output's path. No quoted word looks like it.
const anyOutput = "<output>"

// arguments returns the command's words as text, with or without its passes.
func (j *job) arguments(withPasses bool) string {
	var words []string
	var last []string
	for _, arg := range j.inv.Args {
		isPasses := arg.Role == cmdline.Pipeline || arg.Role == cmdline.Level || arg.Role == cmdline.Pass
		if isPasses && !withPasses {
			continue
		}
		own := quoteWords(j.inv.WordsOf(arg))
		if arg.Role == cmdline.Output && j.output != nil && j.tool.ignoresOutputPath() {
			own = []string{"-o", anyOutput}
		}
		// Only when every flag is known is it sure that the place of -o does not matter.
		if arg.Role == cmdline.Output && !withPasses {
			last = own
			continue
		}
		words = append(words, own...)
	}
	return strings.Join(append(words, last...), " ")
}

// quoteWords puts quotes around each word that is not plain.
func quoteWords(words []string) []string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, ` "`) || word == anyOutput {
			quoted[i] = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(word) + `"`
		}
	}
	return quoted
}
