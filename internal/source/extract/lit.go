package extract

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/base/report"
)

// keyword is a word that lit looks for anywhere in a line.
type keyword string

const (
	run         keyword = "RUN:"
	define      keyword = "DEFINE:"
	redefine    keyword = "REDEFINE:"
	xfail       keyword = "XFAIL:"
	unsupported keyword = "UNSUPPORTED:"
	requires    keyword = "REQUIRES:"
	end         keyword = "END."
)

func (k keyword) isScript() bool    { return k == run || k == define || k == redefine }
func (k keyword) isCondition() bool { return k == xfail || k == unsupported || k == requires }

// findKeyword returns the first keyword of a line, if any, and where it ends.
func findKeyword(text []byte) (found keyword, rest int) {
	// Each keyword has one of these letters, and most lines of IR have none.
	if bytes.IndexByte(text, 'N') < 0 && bytes.IndexByte(text, 'X') < 0 && bytes.IndexByte(text, 'Q') < 0 {
		return "", len(text)
	}
	first := len(text)
	for _, k := range [...]keyword{run, define, redefine, xfail, unsupported, requires, end} {
		if at := bytes.Index(text, []byte(k)); at >= 0 && at < first {
			found, first = k, at
		}
	}
	return found, first + len(found)
}

// litBlanks is the white space that lit, being Python, strips from a directive.
const litBlanks = origin.Blanks + "\u0085\u00a0\u2003\u3000"

// litTest follows the directives of a lit test.
type litTest struct {
	visit func(Item)
	substitutions

	open  *directive // the one that is being read
	ended bool
}

// directive is a RUN:, DEFINE: or REDEFINE: with its continuations.
type directive struct {
	keyword        keyword
	number, offset int           // of its first line
	lines          []byte        // as in the file, so that an edit can span them
	parts          []report.Span // what follows the keyword in each
	tooLarge       bool
}

func (t *litTest) read(lines *lineReader) {
	if t.ended {
		return
	}
	keyword, rest := findKeyword(lines.bytes)
	if !keyword.isScript() {
		t.ended = keyword == end && len(bytes.TrimSpace(lines.bytes[rest:])) == 0
		if t.open != nil {
			t.open.keep(lines)
		}
		return
	}
	if t.open != nil && t.open.keyword != keyword {
		t.finish()
	}
	if t.open == nil {
		t.open = &directive{keyword: keyword, number: lines.number, offset: lines.offset}
	}
	text := bytes.TrimRight(lines.bytes[rest:], litBlanks)
	t.earn(len(text) + 1)
	text, continues := bytes.CutSuffix(text, []byte(`\`))
	if d := t.open; !d.tooLarge {
		start := len(d.lines) + rest
		d.parts = append(d.parts, report.Span{Start: start, End: start + len(text)})
		d.keep(lines)
	}
	if !continues {
		t.close()
	}
}

func (d *directive) keep(lines *lineReader) {
	if !d.tooLarge {
		d.lines = append(append(d.lines, lines.bytes...), lines.ending...)
		d.tooLarge = lines.cut || len(d.lines) > maxLine
	}
}

// body joins the parts. A RUN: line loses only its backslash, while the lines of
// a definition get one space between them.
func (d *directive) body() origin.Text {
	lines := origin.Excerpt(string(d.lines), d.number, d.offset).Inside(origin.Without("%\r\n"))
	var b origin.Builder
	for i, span := range d.parts {
		part := lines.Slice(span.Start, span.End)
		if d.keyword != run {
			part = part.Trim(litBlanks)
			if i > 0 {
				b.Pad(" ")
			}
		}
		b.Add(part)
	}
	return b.Text().TrimLeft(litBlanks)
}

// finish gives up a directive whose continuation never came.
func (t *litTest) finish() {
	d := t.open
	if d == nil || d.tooLarge {
		t.close()
		return
	}
	t.open = nil
	body := d.body()
	item := Item{Kind: Broken, Text: Word{Text: body}, At: body.Len()}
	item.Reason = fmt.Sprintf("no %s line follows this backslash", d.keyword)
	if d.keyword != run {
		item.Kind = BadDefinition
	}
	t.visit(item)
}

func (t *litTest) close() {
	d := t.open
	t.open = nil
	if d == nil {
		return
	}
	body := d.body()
	switch {
	case d.tooLarge:
		t.tooLarge(d.keyword, body)
	case d.keyword == run:
		t.runLine(body)
	default:
		t.definition(d, body)
	}
}

func (t *litTest) tooLarge(k keyword, body origin.Text) {
	reason := fmt.Sprintf("this %s line, with its substitutions, is larger than the limit of %d MiB", k, maxLine>>20)
	t.visit(Item{Kind: TooLarge, Text: Word{Text: body}, Reason: reason})
}

func (t *litTest) runLine(body origin.Text) {
	command, ok := t.expand(body)
	if !ok {
		t.tooLarge(run, body)
		return
	}
	if at := findSubstitution(command.String(), "%T"); at >= 0 {
		t.visit(Item{Kind: Retired, Text: Word{Text: command}, At: at, Reason: "lit has had no `%T` since release 22"})
	}
	forms, ok := formsOf(command)
	if !ok {
		t.visit(Item{Kind: Unreadable, Text: Word{Text: command}, Reason: "its `%if` is malformed, or has too many conditions"})
		return
	}
	visit := t.visit
	if len(forms) > 1 {
		visit = once(visit)
	}
	for _, form := range forms {
		shell := shell{dialect: litShell, visit: visit, variables: newVariables()}
		shell.read(form)
	}
}

func (t *litTest) definition(d *directive, body origin.Text) {
	if problem := t.define(body, len(d.lines), d.keyword == redefine); problem != "" {
		t.visit(Item{Kind: BadDefinition, Text: Word{Text: body}, Reason: problem})
	}
	if t.held > maxDefined {
		reason := fmt.Sprintf("the definitions of this file are larger than the limit of %d MiB", maxDefined>>20)
		t.visit(Item{Kind: TooLarge, Text: Word{Text: body}, Reason: reason})
		t.ended = true
	}
}

// LitPaths returns what fills in the substitutions for a test's own path and folder.
func LitPaths(test string) *strings.Replacer {
	dir := filepath.Dir(test)
	return strings.NewReplacer("%s", test, "%S", dir, "%p", dir)
}
