package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
)

// OddName reports a name that shows a known kind of slip, and says whether it did.
func OddName(list *report.List, at Span) bool {
	name := at.In(list.Source)
	hint := oddNameHint(name)
	if hint == "" {
		return false
	}
	list.Errorf(at, report.Syntax, "%s cannot be the name of a pass", printable.Quote(name)).Hint = hint
	return true
}

func oddNameHint(name string) string {
	if hint := OddCharacter(name); hint != "" {
		return hint
	}
	switch {
	case strings.HasPrefix(name, "#") || strings.HasPrefix(name, "/*"):
		return "comments start with `//`"
	case strings.HasPrefix(name, "-"):
		return "in a spec, passes have no dashes and commas separate them"
	case strings.ContainsAny(name, `"'`):
		return "remove the quotes"
	case strings.Contains(name, ";"):
		return "commas separate passes"
	case strings.Contains(name, `\`):
		return "remove the backslash; a spec may span lines without one"
	case !isPlainASCII(name):
		return "names are plain ASCII"
	}
	return ""
}

func isPlainASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}

// OddCharacter returns a hint if text holds what web pages and word processors
// put in place of the ASCII that was meant.
func OddCharacter(text string) string {
	if isPlainASCII(text) {
		return ""
	}
	if !utf8.ValidString(text) {
		return "the text is not valid UTF-8; save it as UTF-8"
	}
	for _, r := range text {
		switch r {
		case '“', '”', '„', '‘', '’':
			return "`" + string(r) + "` is a curly quote, perhaps pasted from a web page; only straight quotes (\" or ') protect a value"
		case '–', '—', '−', '‑':
			return "`" + string(r) + "` is a typographic dash; type `-`"
		case '\u00a0', '\u202f', '\u2009', '\u3000':
			return printable.Quote(string(r)) + " only looks like a space; type a plain one"
		case '\u200b', '\ufeff':
			return printable.Quote(string(r)) + " is invisible; delete it"
		}
		if unicode.IsControl(r) && !unicode.IsSpace(r) {
			return printable.Quote(string(r)) + " is a control character; delete it"
		}
	}
	return ""
}
