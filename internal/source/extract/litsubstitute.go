package extract

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/origin"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// substitutions are those that a test makes with DEFINE: and REDEFINE:, on top of
// those of lit's configuration.
type substitutions struct {
	configured map[string]string
	byName     map[string]substitution
	held       int // the size of the lines that they keep alive

	// Expansion may produce this many times what the file's directives hold, on
	// top of one full command, so that time stays linear in the size of the file.
	earned, spent int64
}

const (
	growth     = 256
	maxDefined = 2 * maxLine
)

type substitution struct {
	value origin.Text
	held  int
	rank  int // lit expands, in a value, only those of a lower rank
}

// configuredRank is the rank of what comes from lit's configuration.
const configuredRank = -1

var definedName = lazy.Regexp(`^%\{[_a-zA-Z][-_:0-9a-zA-Z]*\}$`)

func (s *substitutions) earn(size int) { s.earned += growth * int64(size) }

// define takes in "%{name} = value", which keeps held bytes alive. It returns why
// lit refuses the definition, or "".
func (s *substitutions) define(body origin.Text, held int, again bool) (problem string) {
	left, value, ok := body.Cut("=")
	name := left.Trim(litBlanks).String()
	old, defined := s.byName[name]
	_, configured := s.configured[name]
	switch {
	case !ok:
		return "this definition has no `=`"
	case !definedName().MatchString(name):
		return printable.Quote(name) + " is not of the form `%{name}`, with letters, digits, `-`, `_` and `:`"
	case !again && (defined || configured):
		problem = printable.Quote(name) + " is defined already, and only REDEFINE: may change it"
	}
	rank := old.rank
	if !defined && again {
		rank = configuredRank
	} else if !defined {
		rank = len(s.byName)
	}
	if s.byName == nil {
		s.byName = map[string]substitution{}
	}
	s.byName[name] = substitution{value.TrimLeft(litBlanks), held, rank}
	s.held += held - old.held
	return problem
}

// expand replaces the substitutions that are known. It fails past a limit.
func (s *substitutions) expand(t origin.Text) (origin.Text, bool) {
	if len(s.byName) == 0 && len(s.configured) == 0 {
		return t, true
	}
	var b origin.Builder
	ok := s.expandInto(&b, t, len(s.byName), 0)
	return b.Text(), ok
}

func (s *substitutions) expandInto(b *origin.Builder, t origin.Text, below, depth int) bool {
	if depth > syntax.MaxDepth || b.Len()+t.Len() > maxLine || s.spent > s.earned+maxLine {
		return false
	}
	s.spent += int64(t.Len())
	text := t.String()
	done := 0
	for at := 0; at < len(text); at++ {
		if text[at] != '%' {
			continue
		}
		if strings.HasPrefix(text[at:], "%%") {
			at++
			continue
		}
		sub, length := s.lookup(t, at, below)
		if length == 0 {
			continue
		}
		b.AddRange(t, done, at)
		value := sub.value.Through(text[at:at+length], t.Slice(at, at+length))
		if !s.expandInto(b, value, sub.rank, depth+1) {
			return false
		}
		done = at + length
		at = done - 1
	}
	b.AddRange(t, done, len(text))
	return true
}

// lookup returns the substitution at an offset and the length of its name, or 0.
func (s *substitutions) lookup(t origin.Text, at, below int) (substitution, int) {
	rest := t.String()[at:]
	name := substitutionAt(rest)
	if sub, defined := s.byName[name]; defined {
		if sub.rank >= below && sub.rank != configuredRank {
			return substitution{}, 0
		}
		return sub, len(name)
	}
	longest := ""
	for configured := range s.configured {
		if len(configured) > len(longest) && strings.HasPrefix(rest, configured) {
			longest = configured
		}
	}
	if longest == "" || len(longest) < len(name) {
		return substitution{}, 0
	}
	var value origin.Builder
	value.Supply(s.configured[longest], t.Slice(at, at+len(longest)))
	return substitution{value: value.Text(), rank: configuredRank}, len(longest)
}

// substitutionAt returns the "%name" or "%{name}" that s starts with, or "".
func substitutionAt(s string) string {
	if len(s) < 2 || s[0] != '%' {
		return ""
	}
	if s[1] == '{' {
		if end := 2 + nameLength(s[2:], "-_:/"); strings.HasPrefix(s[end:], "}") {
			return s[:end+1]
		}
		return s[:2]
	}
	start := 1
	if strings.IndexByte("/:(", s[1]) >= 0 {
		start++
	}
	if length := nameLength(s[start:], "_"); length > 0 && (s[start] < '0' || s[start] > '9') {
		return s[:start+length]
	}
	return ""
}

// findSubstitution returns the offset of the first use of a substitution, or -1.
func findSubstitution(s, name string) int {
	for at := 0; at < len(s); at++ {
		if strings.HasPrefix(s[at:], "%%") {
			at++
		} else if substitutionAt(s[at:]) == name {
			return at
		}
	}
	return -1
}

// settle turns "%%" into "%", and reports whether t holds a substitution that is
// not a path. A path is a plain string wherever it stands, so it can stay as it is.
func settle(t origin.Text) (settled origin.Text, vague bool) {
	text := t.String()
	if !strings.Contains(text, "%") {
		return t, false
	}
	var b origin.Builder
	done := 0
	for at := 0; at < len(text); at++ {
		if strings.HasPrefix(text[at:], "%%") {
			b.AddRange(t, done, at)
			b.Decode("%", t.Slice(at, at+2))
			at++
			done = at + 1
		} else if name := substitutionAt(text[at:]); name != "" {
			vague = vague || !isPath(name) && !strings.HasPrefix(text[at+len(name):], "/")
		}
	}
	b.AddRange(t, done, len(text))
	return b.Text(), vague
}

// isPath reports whether name is one of lit's own paths, such as %s, %/S or %t1.
func isPath(name string) bool {
	name, _, _ = strings.Cut(strings.TrimLeft(name, "%{/:"), ":")
	name = strings.TrimRight(name, "0123456789")
	return len(name) == 1 && strings.ContainsAny(name, "sSptT") || strings.HasPrefix(name, "t_") || name == "basename_t"
}
