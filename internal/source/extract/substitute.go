package extract

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/syntax"
)

// substitutions are those that a test makes with DEFINE: and REDEFINE:.
type substitutions struct {
	byName map[string]substitution
	held   int // the size of the lines that they keep alive

	// Expansion may produce this many times what the file's directives hold, on
	// top of one full command, so that time stays linear in the size of the file.
	earned, spent int64
}

const (
	growth     = 256
	maxDefined = 2 * maxLine
)

type substitution struct {
	value Text
	held  int
	rank  int // lit expands, in a value, only those of a lower rank
}

func (s *substitutions) earn(size int) { s.earned += growth * int64(size) }

// define takes in "%{name} = value", which keeps held bytes alive. It fails past a limit.
func (s *substitutions) define(body Text, held int, again bool) bool {
	name, _, ok := strings.Cut(body.s, "=")
	if !ok {
		return true
	}
	value := body.Slice(len(name)+1, len(body.s)).trimLeft()
	name = strings.TrimSpace(name)
	if s.byName == nil {
		s.byName = map[string]substitution{}
	}
	old, known := s.byName[name]
	switch {
	case known:
	case again: // it comes from lit's configuration, which ranks below the file
		old.rank = -1
	default:
		old.rank = len(s.byName)
	}
	s.byName[name] = substitution{value, held, old.rank}
	s.held += held - old.held
	return s.held <= maxDefined
}

// expand replaces the substitutions that are known. It fails past a limit.
func (s *substitutions) expand(t Text) (Text, bool) {
	if len(s.byName) == 0 {
		return t, true
	}
	var b builder
	ok := s.expandInto(&b, t, len(s.byName), 0)
	return b.text(), ok
}

func (s *substitutions) expandInto(b *builder, t Text, below, depth int) bool {
	if depth > syntax.MaxDepth || len(b.s)+len(t.s) > maxLine || s.spent > s.earned+maxLine {
		return false
	}
	s.spent += int64(len(t.s))
	done := 0
	for at := 0; at < len(t.s); at++ {
		if strings.HasPrefix(t.s[at:], "%%") {
			at++
			continue
		}
		name := substitutionAt(t.s[at:])
		if name == "" {
			continue
		}
		if sub, ok := s.byName[name]; ok && sub.rank < below {
			b.add(t, done, at)
			if !s.expandInto(b, sub.value, sub.rank, depth+1) {
				return false
			}
			done = at + len(name)
		}
	}
	b.add(t, done, len(t.s))
	return true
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

func nameLength(s, punctuation string) int {
	for i := range len(s) {
		c := s[i]
		if letter := 'a' <= c|0x20 && c|0x20 <= 'z'; !letter && (c < '0' || c > '9') && strings.IndexByte(punctuation, c) < 0 {
			return i
		}
	}
	return len(s)
}

// settle turns "%%" into "%", and reports whether t holds a substitution that is
// not a path. A path is a plain string wherever it stands, so it can stay as it is.
func settle(t Text) (settled Text, vague bool) {
	if !strings.Contains(t.s, "%") {
		return t, false
	}
	var b builder
	done := 0
	for at := 0; at < len(t.s); at++ {
		if strings.HasPrefix(t.s[at:], "%%") {
			b.add(t, done, at)
			b.escape('%', t, at, at+2)
			at++
			done = at + 1
		} else if name := substitutionAt(t.s[at:]); name != "" {
			vague = vague || !isPath(name) && !strings.HasPrefix(t.s[at+len(name):], "/")
		}
	}
	b.add(t, done, len(t.s))
	return b.text(), vague
}

// isPath reports whether name is one of lit's own paths, such as %s, %/S or %t1.
func isPath(name string) bool {
	name, _, _ = strings.Cut(strings.TrimLeft(name, "%{/:"), ":")
	name = strings.TrimRight(name, "0123456789")
	return len(name) == 1 && strings.ContainsAny(name, "sSptT") || strings.HasPrefix(name, "t_") || name == "basename_t"
}
