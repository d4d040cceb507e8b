package extract

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/base/printable"
)

const reproducerName = "mlir_reproducer"

// resources follows the `{-# ... #-}` sections of an MLIR file, looking for
//
//	mlir_reproducer: { pipeline: "..." }
type resources struct {
	visit func(Item)

	inSection    bool
	inReproducer bool
	key          string // the last name
}

func (r *resources) read(lines *lineReader) {
	if !r.inSection && !bytes.Contains(lines.bytes, []byte("{-#")) {
		return
	}
	r.readLine(lines.line(), lines.cut)
}

// Resources calls visit for the reproducers of a text that starts inside a
// `{-# ... #-}` section, as an excerpt from a log may.
func Resources(t origin.Text, visit func(Item)) {
	r := resources{visit: visit, inSection: true}
	for line := range t.Split("\n") {
		r.readLine(line, false)
	}
}

func (r *resources) readLine(l origin.Text, cut bool) {
	for at := 0; at < l.Len(); {
		rest, length := l.String()[at:], 1
		switch c := rest[0]; {
		case strings.HasPrefix(rest, "{-#"), strings.HasPrefix(rest, "#-}"):
			*r = resources{visit: r.visit, inSection: c == '{'}
			length = 3
		case strings.HasPrefix(rest, "//"), c == '#' && strings.HasPrefix(rest, "# "):
			return
		case c == '"':
			length = r.readString(l, at, cut)
		case c == '{' || c == '}':
			r.inReproducer = c == '{' && r.inSection && r.key == reproducerName
			r.key = ""
		case c == ',':
			r.key = ""
		case nameLength(rest[:1], "_") > 0:
			length = nameLength(rest, "_.$")
			r.key = rest[:length]
		}
		at += length
	}
}

// readString reads the string literal that starts at an offset, and returns its length.
func (r *resources) readString(l origin.Text, start int, cut bool) int {
	end := start + 1
	for ; end < l.Len() && l.String()[end] != '"'; end++ {
		if l.String()[end] == '\\' {
			end++
		}
	}
	closed := end < l.Len()
	switch {
	case !r.inReproducer || r.key != "pipeline":
		if closed {
			r.key = l.String()[start+1 : end]
		}
		return end + 1 - start
	case closed:
		r.visit(Item{Kind: Reproducer, Text: Word{Text: unescapeMLIR(l.Slice(start+1, end))}})
	case cut:
		reason := fmt.Sprintf("this line is larger than the limit of %d MiB", maxLine>>20)
		r.visit(Item{Kind: TooLarge, Text: Word{Text: l.From(start)}, Reason: reason})
	default:
		r.visit(Item{Kind: Unclosed, Text: Word{Text: l.From(start)}})
	}
	r.key = ""
	return end + 1 - start
}

// unescapeMLIR decodes the inside of an MLIR string literal.
func unescapeMLIR(t origin.Text) origin.Text {
	t = t.Inside(origin.Escaping(`"\`, "\n"))
	text := t.String()
	var b origin.Builder
	done := 0
	for at := 0; at < len(text)-1; at++ {
		if text[at] != '\\' {
			continue
		}
		meaning, length := mlirEscape(text[at:])
		if length == 0 {
			continue
		}
		b.AddRange(t, done, at)
		b.Decode(meaning, t.Slice(at, at+length))
		done = at + length
		at = done - 1
	}
	b.AddRange(t, done, len(text))
	return b.Text()
}

// mlirEscape decodes the escape that s starts with. Its length is 0 if it is not valid.
func mlirEscape(s string) (meaning string, length int) {
	switch s[1] {
	case 'n':
		return "\n", 2
	case 't':
		return "\t", 2
	case '"', '\\':
		return s[1:2], 2
	}
	code, err := hex.DecodeString(s[1:min(3, len(s))])
	if err != nil {
		return "", 0
	}
	return string(code), 3
}

// ReproducerIn returns the IR and the resources of a reproducer, without the log around them.
// What stands before `{-#` on its line, such as a time, is taken to start every line.
func ReproducerIn(log string) string {
	lines := strings.Split(printable.WithoutColours(Whole(log).String()), "\n")
	section := slices.IndexFunc(lines, func(line string) bool { return strings.HasSuffix(strings.TrimSpace(line), "{-#") })
	if section < 0 {
		return log
	}
	margin := strings.Index(lines[section], "{-#")
	for i, line := range lines {
		lines[i] = line[min(margin, len(line)):]
	}
	start, end := section, section
	for start > 0 && !moduleStart().MatchString(lines[start]) {
		start--
	}
	for start > 0 && aliasLine().MatchString(lines[start-1]) {
		start--
	}
	for end < len(lines)-1 && !strings.Contains(lines[end], "#-}") {
		end++
	}
	return strings.Join(lines[start:end+1], "\n") + "\n"
}

var (
	moduleStart = lazy.Regexp(`^(?:module\b|"builtin\.module"\()`)
	aliasLine   = lazy.Regexp(`^[#!][\w$.-]+ = `)
)
