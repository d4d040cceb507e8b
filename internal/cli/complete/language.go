package complete

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/model"
)

// inLanguage completes the text from start on, which is not in MLIR's language.
func (c cursor) inLanguage(language model.Language, start int) []Candidate {
	spec := c.parser.Spec(c.from(start), 0)
	if spec == nil || slices.ContainsFunc(spec.Comments, c.touches) {
		return nil
	}
	typed, offers := language.Complete(c.table, spec)
	words := make([]Candidate, len(offers))
	for i, offer := range offers {
		words[i] = Candidate(offer)
	}
	return matching(c.text, typed, words)
}

// optFlag completes one of the flags that give LLVM's opt its pipeline.
func (c cursor) optFlag(language model.Language) []Candidate {
	dashed, _, hasValue := strings.Cut(c.text, "=")
	name := strings.TrimLeft(dashed, "-")
	switch {
	case !hasValue:
		return matching(c.text, name, []Candidate{{"passes=", "a pipeline"}})
	case name == "passes" || name == "p":
		return c.inLanguage(language, len(dashed)+1)
	}
	return nil
}
