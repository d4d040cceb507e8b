package keytext

import (
	"strings"
	"unicode/utf8"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// MaxSize is the limit of a saved key text, which spells out every option.
const MaxSize = 16 << 20

const (
	// maxLines bounds the memory of a comparison, which goes by the line.
	maxLines = 500_000

	// A level of a spec can take three of the key text: a pass, an option and an item.
	maxDepth = 3 * (syntax.MaxDepth + 1)
)

// IsKeyText reports whether text is meant as a key text rather than as a spec.
func IsKeyText(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), format) }

const (
	quoted  = `"(?:[^"\\]|\\.)*"`
	digest  = `[0-9a-f]{64}`
	literal = `(?:` + quoted + `|[^" ])+`
)

// lineShape is loose about names and values. It is there to catch damage, such as
// a line that a terminal has wrapped or a log has cut.
var lineShape = lazy.Regexp(`^(?:anchor \S+(?: ` + quoted + `)?|(?:pass|pipeline) \S+ (?:tool|version) ` + quoted +
	`|unknown ` + quoted + ` ` + quoted + `|(?:option|default) \S+(?: = ` + literal + `)?|unset \S+|item` +
	`|(?:file|folder) ` + quoted + ` ` + digest + `|part ` + quoted + ` \S.*)$`)

// Restore returns the key text that was saved as text. It undoes what an editor
// or a web page does to white space, which no key text has at the end of a line,
// and refuses other damage with a *diag.Error in which name stands for the text.
func Restore(text, name string) (string, error) {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	var out strings.Builder
	out.Grow(len(text) + 1)
	list := report.List{File: name, Source: text}
	if strings.Count(text, "\n") > maxLines {
		list.Errorf(report.Nowhere, report.Limit, "the key text is longer than the limit of %d lines", maxLines)
		return "", list.Finish(nil)
	}
	margin, deepest := "", 0
	for next := 0; next < len(text); {
		line, _, _ := strings.Cut(text[next:], "\n")
		start := next
		next += len(line) + 1
		line = strings.TrimRight(line, " \t")
		content := strings.TrimLeft(line, " \t")
		if content == "" {
			continue
		}
		if out.Len() == 0 {
			margin = line[:len(line)-len(content)]
		}
		at := report.Span{Start: start + len(line) - len(content), End: start + len(line)}
		line, inMargin := strings.CutPrefix(line, margin)
		indent := len(line) - len(content)
		const again = "save the output of `pipeopt key --explain` as it is"
		switch odd := strings.IndexFunc(content, func(r rune) bool { return r < ' ' || r > '~' }); {
		case odd >= 0:
			r, size := utf8.DecodeRuneInString(content[odd:])
			at = report.Span{Start: at.Start + odd, End: at.Start + odd + size}
			list.Errorf(at, report.Encoding, "a key text is printable ASCII, but this is %U", r).Hint = again
		case out.Len() == 0 && content != header:
			list.Errorf(at, report.Syntax, "this pipeopt reads `%s`, not %s", header, printable.Quote(content)).Hint =
				"keys of different formats always differ"
		case out.Len() == 0:
			out.WriteString(header + "\n")
			continue
		case !inMargin || indent%2 != 0 || indent/2 > deepest || strings.Contains(line[:indent], "\t"):
			list.Errorf(at, report.Syntax, "a key text is indented by two spaces a level").Hint = again
		case indent/2 > maxDepth:
			syntax.TooDeep(&list, at)
		case !lineShape().MatchString(content):
			list.Errorf(at, report.Syntax, "this is no line of a key text").Hint = again
		default:
			out.WriteString(line)
			out.WriteByte('\n')
			deepest = indent/2 + 1
			continue
		}
		return "", list.Finish(nil)
	}
	return out.String(), nil
}
