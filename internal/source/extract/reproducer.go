package extract

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"strings"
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
	l := lines.line()
	for at := 0; at < len(l.text); {
		rest, length := l.text[at:], 1
		switch c := rest[0]; {
		case strings.HasPrefix(rest, "{-#"), strings.HasPrefix(rest, "#-}"):
			*r = resources{visit: r.visit, inSection: c == '{'}
			length = 3
		case strings.HasPrefix(rest, "//"), c == '#' && strings.HasPrefix(rest, "# "):
			return
		case c == '"':
			length = r.readString(l, at, lines.cut)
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
func (r *resources) readString(l *line, start int, cut bool) int {
	end := start + 1
	for ; end < len(l.text) && l.text[end] != '"'; end++ {
		if l.text[end] == '\\' {
			end++
		}
	}
	closed := end < len(l.text)
	switch {
	case !r.inReproducer || r.key != "pipeline":
		if closed {
			r.key = l.text[start+1 : end]
		}
		return end + 1 - start
	case closed:
		r.visit(Item{Kind: Reproducer, Text: Word{Text: unescape(l.from(0), start+1, end)}})
	case cut:
		reason := fmt.Sprintf("this line is larger than the limit of %d MiB", maxLine>>20)
		r.visit(Item{Kind: TooLarge, Text: Word{Text: l.from(start)}, Reason: reason})
	default:
		r.visit(Item{Kind: Unclosed, Text: Word{Text: l.from(start)}})
	}
	r.key = ""
	return end + 1 - start
}

// unescape decodes the inside of an MLIR string literal.
func unescape(t Text, start, end int) Text {
	var b builder
	done := start
	for at := start; at < end-1; at++ {
		if t.s[at] != '\\' {
			continue
		}
		c, length := t.s[at+1], 2
		if simple := strings.IndexByte(`nt"\`, c); simple >= 0 {
			c = "\n\t\"\\"[simple]
		} else if code, err := hex.DecodeString(t.s[at+1 : min(at+3, end)]); err == nil {
			c, length = code[0], 3
		} else {
			continue
		}
		b.add(t, done, at)
		b.escape(c, t, at, at+length)
		done = at + length
		at = done - 1
	}
	b.add(t, done, end)
	return b.text()
}
