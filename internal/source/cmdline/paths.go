package cmdline

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/syntax"
)

// punctuation may stand around a path inside a word, in one of the syntaxes of
// pipelines and lists.
const punctuation = " \t\r\n,;:=(){}<>[]\"'"

// A path may itself hold separators. This many are followed.
const maxSeparatorsInPath = 3

func isPunctuation(r rune) bool { return strings.ContainsRune(punctuation, r) }

// PossiblePaths returns each text in the command that could be a file's path. No
// catalog is asked, so it is generous: most of them name nothing.
func (inv *Invocation) PossiblePaths() []string {
	var paths []string
	for _, arg := range inv.Args {
		switch {
		case arg.Role == Output || arg.Value == "":
		case arg.Role == Input:
			paths = append(paths, arg.Value)
		case arg.Role == Pipeline:
			for _, options := range optionTexts(arg.Value) {
				paths = append(paths, pieces(options)...)
			}
		default:
			paths = append(paths, arg.Value)
			paths = append(paths, pieces(arg.Value)...)
		}
	}
	// The "//" of a marker such as "// -----" does not mean the root folder.
	return slices.DeleteFunc(paths, func(path string) bool { return strings.Trim(path, "/") == "" })
}

// optionTexts returns what stands between the outermost braces or angle brackets of
// a pipeline. The rest are the names of passes and operations.
func optionTexts(text string) []string {
	var texts []string
	for {
		start := strings.IndexAny(text, "{<")
		if start < 0 {
			return texts
		}
		length, _ := syntax.Closing(text[start:]) // what is never closed runs to the end
		texts = append(texts, text[start+1:start+length])
		text = text[start+length:]
	}
}

// pieces returns the stretches of text that start and end at a separator or at an
// end of the text, and have few separators inside.
func pieces(text string) []string {
	var cuts []int
	for i, r := range text {
		if isPunctuation(r) {
			cuts = append(cuts, i)
		}
	}
	cuts = append(cuts, len(text))

	var found []string
	start := 0
	for i, cut := range cuts {
		if start < cut {
			for _, end := range cuts[i:min(i+maxSeparatorsInPath+1, len(cuts))] {
				found = append(found, text[start:end])
			}
		}
		start = cut + 1
	}
	return found
}

// Terms returns the names and values in an argument's value, whatever its syntax.
func (a Arg) Terms() []string { return strings.FieldsFunc(a.Value, isPunctuation) }
