package origin

import (
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Collapse returns the edit of the file that puts text in place of the first word,
// and removes the others with the space before each, or after one that starts a line.
// What else lies between the words is kept. The result is zero if there is no such edit.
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
		if i > 0 && !own[0].start.startsLine() {
			own[0].start = own[0].start.beforeSpaces()
		}
		changes = append(changes, own...)
		text = ""
	}
	changes = coalesce(changes)
	for i, c := range changes {
		if c.text == "" && c.start.startsLine() {
			changes[i].end = c.end.afterSpaces()
		}
	}
	return merge(changes)
}
