package extract

import (
	"bytes"
	"fmt"
	"strings"
)

// keyword is a word that lit looks for anywhere in a line.
type keyword string

const (
	run      keyword = "RUN:"
	define   keyword = "DEFINE:"
	redefine keyword = "REDEFINE:"
	xfail    keyword = "XFAIL:"
	end      keyword = "END."
)

// findKeyword returns the first keyword of a line, if any, and where it ends.
func findKeyword(text []byte) (found keyword, rest int) {
	if bytes.IndexByte(text, 'N') < 0 && bytes.IndexByte(text, 'X') < 0 { // as in most lines of IR
		return "", len(text)
	}
	first := len(text)
	for _, k := range [...]keyword{run, define, redefine, xfail, end} {
		if at := bytes.Index(text, []byte(k)); at >= 0 && at < first {
			found, first = k, at
		}
	}
	return found, first + len(found)
}

// script follows the directives of a lit test.
type script struct {
	visit func(Item)
	substitutions

	open     keyword // of the directive that is being read
	body     builder
	held     int // the size of the lines that body keeps alive
	tooLarge bool
	ended    bool
}

func (s *script) read(lines *lineReader) {
	if s.ended {
		return
	}
	keyword, rest := findKeyword(lines.bytes)
	if keyword == "" || keyword == xfail {
		return
	}
	text := lines.line().from(rest).trimRight()
	if keyword == end {
		s.ended = text.s == ""
		return
	}
	if keyword != s.open {
		s.finish()
	}
	s.open = keyword
	s.earn(len(text.s) + 1)

	// A RUN: line loses only its backslash; a definition's lines get one space between them.
	continues := strings.HasSuffix(text.s, `\`)
	if continues {
		text = text.Slice(0, len(text.s)-1)
	}
	if keyword != run {
		text = text.trimLeft().trimRight()
	}
	if !s.tooLarge {
		s.body.add(text, 0, len(text.s))
		s.held += len(lines.bytes)
		s.tooLarge = lines.cut || s.held > maxLine
		if continues && keyword != run {
			s.body.pad(' ')
		}
	}
	if !continues {
		s.close()
	}
}

// finish gives up a directive whose continuation never came.
func (s *script) finish() {
	if s.open == run && !s.tooLarge {
		s.open = ""
		body := s.body.text().trimLeft()
		s.visit(Item{Kind: Broken, Text: Word{Text: body}, At: len(body.s), Reason: "no RUN: line follows this backslash"})
	}
	s.close()
}

func (s *script) close() {
	keyword, tooLarge, held := s.open, s.tooLarge, s.held
	body := s.body.text()
	s.open, s.tooLarge, s.held, s.body = "", false, 0, builder{}
	if keyword == "" {
		return
	}
	body = body.trimLeft()
	if keyword == run && !tooLarge {
		if command, ok := s.expand(body); ok {
			readCommands(command, s.visit)
			return
		}
		tooLarge = true
	}
	if tooLarge {
		reason := fmt.Sprintf("this %s line, with its substitutions, is larger than the limit of %d MiB", keyword, maxLine>>20)
		s.visit(Item{Kind: TooLarge, Text: Word{Text: body}, Reason: reason})
		return
	}
	if !s.define(body, held, keyword == redefine) {
		reason := fmt.Sprintf("the definitions of this file are larger than the limit of %d MiB", maxDefined>>20)
		s.visit(Item{Kind: TooLarge, Text: Word{Text: body}, Reason: reason})
		s.ended = true
	}
}
