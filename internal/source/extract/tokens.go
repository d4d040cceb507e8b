package extract

import (
	"strconv"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/origin"
)

// token is a name, a string or one byte of punctuation, in Python or C++.
type token struct {
	text       string // empty for a string
	start, end int

	// Of a string, which may be made of adjacent literals.
	literals []literal
}

// literal is one quoted piece of a string. It is decoded only if it matters.
type literal struct {
	start, end int // of what stands between the quotes
	quote      byte
	raw        bool
	formatted  bool // an f-string
}

func (t token) isString() bool { return t.literals != nil }

func (t token) isName() bool { return t.text != "" && isNameByte(t.text[0], "_") }

// tokens is a program as far as its strings and their surroundings go.
type tokens struct {
	program origin.Text
	list    []token
	closing map[int]int // for each opening bracket, the token that closes it
	opening []int       // for each token, the bracket that it stands in, or -1
	open    []int
}

// at returns a token, or an empty one beyond either end.
func (ts *tokens) at(i int) token {
	if i < 0 || i >= len(ts.list) {
		return token{}
	}
	return ts.list[i]
}

// add appends a token. A string joins the one before it.
func (ts *tokens) add(t token) {
	last := len(ts.list) - 1
	if t.isString() && ts.at(last).isString() {
		ts.list[last].literals = append(ts.list[last].literals, t.literals...)
		ts.list[last].end = t.end
		return
	}
	inside := -1
	if len(ts.open) > 0 {
		inside = ts.open[len(ts.open)-1]
	}
	switch t.text {
	case "(", "[", "{":
		ts.open = append(ts.open, len(ts.list))
	case ")", "]", "}":
		if inside >= 0 {
			ts.closing[inside] = len(ts.list)
			ts.open = ts.open[:len(ts.open)-1]
		}
	}
	ts.list = append(ts.list, t)
	ts.opening = append(ts.opening, inside)
}

// addPlain adds the name or the punctuation at an offset, and returns where it ends.
func (ts *tokens) addPlain(at int) int {
	text := ts.program.String()
	end := at + max(nameLength(text[at:], "_"), 1)
	ts.add(token{text: text[at:end], start: at, end: end})
	return end
}

// closingQuote returns the offset of the quote that ends a literal, or else of
// the end of its line, or of the text if the literal may span lines.
func closingQuote(text string, at int, quote string) int {
	for ; at < len(text); at++ {
		switch {
		case text[at] == '\\':
			at++
		case strings.HasPrefix(text[at:], quote), text[at] == '\n' && len(quote) == 1:
			return at
		}
	}
	return len(text)
}

// callee returns the name of the function whose first argument starts at a token,
// and the name before its dot, arrow or colons.
func (ts *tokens) callee(argument int) (receiver, function string) {
	if ts.at(argument-1).text != "(" || !ts.at(argument-2).isName() {
		return "", ""
	}
	function = ts.at(argument - 2).text
	switch ts.at(argument - 3).text {
	case ".":
		receiver = ts.at(argument - 4).text
	case ":", ">":
		receiver = ts.at(argument - 5).text
	}
	return receiver, function
}

// value returns the text of a string.
func (ts *tokens) value(t token) origin.Text {
	var b origin.Builder
	for _, l := range t.literals {
		l.decode(&b, ts.program.Slice(l.start, l.end).Inside(l.encode))
	}
	return b.Text()
}

func (l literal) encode(s string) (string, bool) {
	if l.formatted {
		s = strings.NewReplacer("{", "{{", "}", "}}").Replace(s)
	}
	special := string([]byte{l.quote, '\\'})
	if l.raw {
		return origin.Without(special + "\n")(s)
	}
	return origin.Escaping(special, "\n")(s)
}

func (l literal) decode(b *origin.Builder, t origin.Text) {
	text := t.String()
	done := 0
	for at := 0; at < len(text); at++ {
		rest := text[at:]
		meaning, length := "", 0
		switch {
		case rest[0] == '\\' && !l.raw:
			meaning, length = stringEscape(rest)
		case !l.formatted:
		case strings.HasPrefix(rest, "{{"), strings.HasPrefix(rest, "}}"):
			meaning, length = rest[:1], 2
		case rest[0] == '{':
			length = min(closingBracket(rest, 0)+1, len(rest))
			meaning = unknown + rest[1:1+nameLength(rest[1:], "_")]
		}
		if length > 0 {
			b.AddRange(t, done, at)
			b.Decode(meaning, t.Slice(at, at+length))
			done = at + length
			at = done - 1
		}
	}
	b.AddRange(t, done, len(text))
}

// stringEscape decodes the escape that s starts with. Its length is 0 if it stands for itself.
func stringEscape(s string) (meaning string, length int) {
	switch {
	case len(s) < 2:
		return "", 0
	case s[1] == '\n':
		return "", 2
	case s[1] == '"' || s[1] == '\'':
		return s[1:2], 2
	}
	r, _, rest, err := strconv.UnquoteChar(s, 0)
	if err != nil {
		return "", 0
	}
	return string(r), len(s) - len(rest)
}
