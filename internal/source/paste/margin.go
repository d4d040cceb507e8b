package paste

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/origin"
)

// marginOf returns the length of what a log, a quotation or a comment has put
// before a line. That is the words with which the first line starts too, whatever
// their digits, as in a time stamp.
func marginOf(line, first string) int {
	margin := 0
	marked := false // mere indentation can matter inside quotes
	for i := 0; i < len(line) && i < len(first); i++ {
		if line[i] != first[i] && (!isDigit(line[i]) || !isDigit(first[i])) {
			break
		}
		isBlank := line[i] == ' ' || line[i] == '\t'
		marked = marked || !isBlank
		if marked && (isBlank || i+1 == len(line)) {
			margin = i + 1
		}
	}
	return margin
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// withoutMargins takes the margin off lines, the first of which starts with all of it.
func withoutMargins(lines origin.Text, margin string) origin.Text {
	var b origin.Builder
	text := lines.String()
	for start := len(margin); ; {
		length := strings.IndexByte(text[start:], '\n') + 1
		if length == 0 {
			b.AddRange(lines, start, len(text))
			return b.Text()
		}
		b.AddRange(lines, start, start+length)
		start += length
		next, _, _ := strings.Cut(text[start:], "\n")
		start += marginOf(next, margin)
	}
}
