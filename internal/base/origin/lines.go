package origin

import (
	"slices"
	"strings"
)

// This file keeps edits from changing how lines join. A blank line ends a command
// in most languages, and in YAML so can an indent.

const spaces = " \t"

// Folded returns t, with the note that its lines are joined as those of a YAML
// scalar are. No edit then changes an indent or a line end.
func (t Text) Folded() Text {
	pieces := slices.Clone(t.pieces)
	for i := range pieces {
		pieces[i].folded = true
	}
	return Text{t.s, pieces}
}

func (p point) before() string { return p.source.text[:p.at] }

func (p point) after() string { return p.source.text[p.at:] }

// startsLine reports whether only an indent stands before p in its line.
func (p point) startsLine() bool {
	before := strings.TrimRight(p.before(), spaces)
	return before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, "\r")
}

// endsLine reports whether only spaces follow p in its line.
func (p point) endsLine() bool {
	after := p.afterSpaces().after()
	return after == "" || after[0] == '\n' || after[0] == '\r'
}

// beforeSpaces moves back over spaces, but not over one that a backslash escapes.
func (p point) beforeSpaces() point {
	before := strings.TrimRight(p.before(), spaces)
	if len(before) < p.at && strings.HasSuffix(before, `\`) {
		return point{p.source, len(before) + 1}
	}
	return point{p.source, len(before)}
}

func (p point) afterSpaces() point {
	return point{p.source, len(p.source.text) - len(strings.TrimLeft(p.after(), spaces))}
}

func (c change) old() string { return c.start.source.text[c.start.at:c.end.at] }

func (c change) emptiesLine() bool {
	erases := strings.Trim(c.text, spaces) == "" && strings.Trim(c.old(), Blanks) != ""
	return erases && c.start.startsLine() && c.end.endsLine()
}

// changesIndent reports whether a line that c leaves text in gets another indent.
func (c change) changesIndent() bool {
	if !c.start.startsLine() || c.emptiesLine() {
		return false
	}
	next := c.text
	if next == "" {
		next = c.end.after()
	}
	return strings.IndexAny(c.start.after(), spaces) == 0 || strings.IndexAny(next, spaces) == 0
}

// withItsLine widens a change that empties a line to all of it, with the line end
// and any continuation that lead to it. It reports false if that is not safe.
func (c change) withItsLine() (change, bool) {
	before := strings.TrimRight(c.start.before(), spaces)
	before = strings.TrimSuffix(strings.TrimSuffix(before, "\n"), "\r")
	// Of several backslashes, it depends on the language which continue the line.
	if c.text != "" || strings.HasSuffix(before, `\\`) {
		return c, false
	}
	before, continued := strings.CutSuffix(before, `\`)
	c.start.at = len(before)
	if continued {
		c.start = c.start.beforeSpaces()
	}
	c.end = c.end.afterSpaces()
	return c, true
}

// keepLines takes changes that are in order and apart, and has them remove the lines
// that they would leave blank. It returns nil if lines would join in another way.
func keepLines(changes []change) []change {
	var kept []change
	for _, c := range changes {
		if c.folded && (c.changesIndent() || strings.ContainsAny(c.old(), "\r\n")) {
			return nil
		}
		// Without its continuation, the line before may be blank in its turn.
		for c.emptiesLine() && c.start.beforeSpaces().at > 0 {
			var safe bool
			c, safe = c.withItsLine()
			if !safe {
				return nil
			}
			if last := len(kept) - 1; last >= 0 && kept[last].end.at >= c.start.at {
				c.start = kept[last].start
				c.text = kept[last].text
				kept = kept[:last]
			} else if !strings.HasPrefix(c.start.afterSpaces().after(), `\`) {
				break
			}
		}
		kept = append(kept, c)
	}
	return kept
}
