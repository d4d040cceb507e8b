package origin

import (
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Collapse returns the edit of the file that puts text in place of the first word,
// and removes the others with the space before each. What lies between the words
// is kept. The result is zero if there is no such edit.
func Collapse(words []Text, text string) diag.Edit {
	var changes []change
	for i, word := range words {
		if !word.contiguous() {
			return diag.Edit{}
		}
		own := word.replace(report.Span{End: word.Len()}, text)
		if own == nil {
			return diag.Edit{}
		}
		if start := &own[0].start; i > 0 && start.at > 0 && start.source.text[start.at-1] == ' ' {
			start.at--
		}
		changes = append(changes, own...)
		text = ""
	}
	return merge(changes)
}
