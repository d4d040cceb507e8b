package llvm

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
)

// word is what stands between two semicolons, or a semicolon and a bracket.
type word struct {
	report.Span             // without the white space and comments around it
	room        report.Span // with them
}

// splitWords splits the text between a pair of angle brackets at its semicolons,
// as opt does: quotes and inner brackets protect nothing. A word ends at a line
// break or a comment, and if more follows before the semicolon, that is stray.
func splitWords(src string, in report.Span) (words []word, stray report.Span) {
	src = src[:in.End]
	for at := in.Start; ; at++ {
		w := word{room: report.Span{Start: at}}
		w.Start = skipLayout(src, at)
		w.End = endOfWord(src, w.Start)
		at = skipLayout(src, w.End)
		w.room.End = at
		words = append(words, w)
		if at == len(src) {
			return words, report.Nowhere
		}
		if src[at] != ';' {
			return words, report.Span{Start: at, End: endOfWord(src, at)}
		}
	}
}

const whiteSpace = " \t\n\v\f\r"

// skipLayout returns the offset of the next thing that is no white space or comment.
func skipLayout(src string, at int) int {
	for {
		rest := strings.TrimLeft(src[at:], whiteSpace)
		at = len(src) - len(rest)
		if !strings.HasPrefix(rest, "//") {
			return at
		}
		length := strings.IndexAny(rest, "\r\n")
		if length < 0 {
			return len(src)
		}
		at += length
	}
}

func endOfWord(src string, start int) int {
	text := src[start:]
	if end := strings.IndexAny(text, ";\r\n"); end >= 0 {
		text = text[:end]
	}
	text, _, _ = strings.Cut(text, " //")
	text, _, _ = strings.Cut(text, "\t//")
	return start + len(strings.TrimRight(text, whiteSpace))
}

// withBlanks returns the word with the blanks that follow it, unless a line break or
// a comment shows that they are layout. In a string, opt keeps them.
func (w word) withBlanks(src string) report.Span {
	if strings.Trim(src[w.End:w.room.End], " \t") != "" {
		return w.Span
	}
	return report.Span{Start: w.Start, End: w.room.End}
}
