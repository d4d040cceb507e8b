package pipeline

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// explainUnexpected reports, in the user's terms, the token at which the grammar
// gave up. The lexer has matched all brackets, so few cases are left.
func explainUnexpected(lexed *syntax.Lexer, index int) {
	src, list := lexed.Source, lexed.Report
	index = min(index, len(lexed.Tokens)-1)
	token := lexed.Tokens[index]
	var previous syntax.Token
	if index > 0 {
		previous = lexed.Tokens[index-1]
	}
	switch {
	case previous.Kind == syntax.Name && oddName(list, src, previous.Span):
	case token.Kind == syntax.Name && oddName(list, src, token.Span):
	case token.Kind == syntax.Comma || token.Kind == syntax.LastComma:
		list.Errorf(token.Span, report.Syntax, "there is no pass before this comma").Hint = "remove the comma"
	case token.Kind == syntax.Open && previous.Kind == syntax.RParen:
		list.Errorf(token.Span, report.Syntax, "an anchor takes no options").Hint = "put them on a pass inside it"
	case token.Kind == syntax.Open:
		list.Errorf(token.Span, report.Syntax, "these options follow no pass").Hint = "write `pass{name=value}`"
	case previous.Kind == syntax.Name && strings.Contains(token.In(src), "="):
		list.Errorf(token.Span, report.Syntax, "the option %s has no brackets around it", printable.Quote(token.In(src))).Hint =
			"write " + printable.Quote(previous.In(src)+"{"+token.In(src)+"}")
	default:
		list.Errorf(token.Span, report.Syntax, "a comma is missing before %s", printable.Quote(token.In(src))).Hint =
			"commas separate passes, also across lines"
	}
}

// checkShape reports what the grammar lets through but no spec may have.
func checkShape(lexed *syntax.Lexer, e *syntax.Element) {
	src, list := lexed.Source, lexed.Report
	if name := e.Name().In(src); name != "" && !syntax.IsName(name) {
		oddName(list, src, e.Name())
	}
	groups, braces := 0, false
	for _, t := range e.Groups() {
		if t.Kind != syntax.Open {
			continue
		}
		groups++
		braces = braces || src[t.Start] == '{'
		if braces && e.Body != nil {
			list.Errorf(t.Span, report.Syntax, "an anchor takes no options").Hint = "put them on a pass inside it"
			return
		}
		if braces && groups > 1 {
			list.Errorf(t.Span, report.Syntax, "a pass takes one pair of braces").Hint = "join the options: `pass{a=1 b=2}`"
			return
		}
	}
}

// oddName reports a name that shows a known kind of slip, and says whether it did.
func oddName(list *report.List, src string, at report.Span) bool {
	name := at.In(src)
	var hint string
	switch odd := oddCharacter(name); {
	case odd != "":
		hint = odd
	case name == "":
		return false
	case name[0] == '#' || strings.HasPrefix(name, "/*"):
		hint = "comments start with `//`"
	case name[0] == '-':
		hint = "in a spec, passes have no dashes and commas separate them; mlir-opt's flags go after `--`"
	case strings.ContainsAny(name, `"'`):
		hint = "remove the quotes"
	case strings.Contains(name, ";"):
		hint = "commas separate passes"
	case strings.Contains(name, `\`):
		hint = "remove the backslash; a spec may span lines without one"
	case strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r > '~' }):
		hint = "names are plain ASCII"
	default:
		return false
	}
	list.Errorf(at, report.Syntax, "%s cannot be the name of a pass", printable.Quote(name)).Hint = hint
	return true
}

// oddCharacter returns a hint if text holds what web pages and word processors
// put in place of the ASCII that was meant.
func oddCharacter(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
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
