package paste

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/syntax/dump"
)

// dumpFinder finds the output of --dump-pass-pipeline.
type dumpFinder struct {
	parentheses, braces int // that are open
}

var dumpHeading = lazy.Regexp(dump.Heading + `\d+ passes:`)

func (f *dumpFinder) start(line string) int {
	if !strings.Contains(line, dump.Heading) {
		return -1
	}
	at := dumpHeading().FindStringIndex(line)
	if at == nil || isComment(line[:at[0]]) {
		return -1
	}
	*f = dumpFinder{}
	return at[0]
}

// isComment reports whether what follows the start of a line is commented out in a
// spec or in IR.
func isComment(start string) bool { return strings.HasPrefix(strings.TrimSpace(start), "//") }

func (f *dumpFinder) ends(line string) bool {
	for i := range len(line) {
		switch c := line[i]; {
		case c == '{':
			f.braces++
		case c == '}':
			f.braces--
		case f.braces > 0:
		case c == '(':
			f.parentheses++
		case c == ')' && f.parentheses <= 1:
			return true
		case c == ')':
			f.parentheses--
		}
	}
	return false
}

func (*dumpFinder) read(text origin.Text) ([]Pipeline, error) {
	_, body, _ := text.Cut(":")
	// Of a dump that is cut off, the parser will say what is missing.
	if _, rest, ok := dump.Read(body.String()); ok {
		body = body.Slice(0, body.Len()-len(rest))
	}
	body = body.Trim(origin.Blanks)
	return []Pipeline{{Text: body.String(), place: body}}, nil
}
