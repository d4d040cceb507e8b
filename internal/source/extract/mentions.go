package extract

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/origin"
)

// maxSearched bounds the variables of a file that Mentions searches it for.
const maxSearched = 1000

// Mentions knows where a file may use its variables. It goes by the text alone, so
// it also finds the uses that no reader here follows, such as those in redirections,
// conditions, here-documents and the targets of a Makefile.
type Mentions struct {
	content  string
	forMake  bool     // $Px is $(P)x
	computed []string // the known starts of names that are put together, as in $(FLAGS_$(MODE))
	byName   map[string][]int
}

var (
	computedName = lazy.Regexp(`\$[({]([\w.]*)\$[({]`)

	// These match the text of a line before or after a name.
	startsReference  = lazy.Regexp(`\$[({]?[#!]?$`)
	startsDefinition = lazy.Regexp(`(?:(?i:\bset)\s*\(|\bAPPEND\s|\b(?:define|export|local|unset)\s|DEFINE:)\s*$`)
	endsDefinition   = lazy.Regexp(`^(?:\s*[:+?]*=(?:[^=~]|$)|:(?:\s|$))`)
)

// NewMentions returns the Mentions of a file's text.
func NewMentions(path, content string) *Mentions {
	m := &Mentions{content: content, forMake: isMakefile(path), byName: map[string][]int{}}
	for _, match := range computedName().FindAllStringSubmatch(content, -1) {
		m.computed = append(m.computed, match[1])
	}
	return m
}

// AllAmong reports whether the file uses the variables of these uses nowhere else.
func (m *Mentions) AllAmong(uses []origin.Use) bool {
	covered := map[string]map[int]bool{}
	for _, use := range uses {
		offsets, known := m.of(use.Name)
		index, _ := slices.BinarySearch(offsets, use.Offset)
		if !known || index == len(offsets) {
			return false
		}
		if covered[use.Name] == nil {
			covered[use.Name] = map[int]bool{}
		}
		covered[use.Name][index] = true
	}
	for name, indices := range covered {
		if len(indices) < len(m.byName[name]) {
			return false
		}
	}
	return true
}

// of returns the offsets at which a variable may be used, if they can be known.
func (m *Mentions) of(name string) (offsets []int, known bool) {
	if offsets, searched := m.byName[name]; searched {
		return offsets, offsets != nil
	}
	if name == "" || len(m.byName) == maxSearched {
		return nil, false
	}
	m.byName[name] = nil
	if slices.ContainsFunc(m.computed, func(start string) bool { return strings.HasPrefix(name, start) }) {
		return nil, false
	}
	for at := 0; ; at += len(name) {
		distance := strings.Index(m.content[at:], name)
		if distance < 0 {
			break
		}
		at += distance
		if m.isUse(name, at) {
			offsets = append(offsets, at)
		}
	}
	m.byName[name] = offsets
	return offsets, offsets != nil
}

// isUse reports whether a name at an offset may be a use of the variable. Some
// languages need no dollar, so any word counts that does not define it.
func (m *Mentions) isUse(name string, at int) bool {
	const reach = 80
	before := m.content[max(at-reach, 0):at]
	lineStart := strings.LastIndexAny(before, "\r\n") + 1
	isWholeLine := lineStart > 0 || at <= reach
	before = before[lineStart:]
	after := m.content[at+len(name) : min(at+len(name)+reach, len(m.content))]
	switch {
	case name[0] == '%': // a substitution of lit
		return !startsDefinition().MatchString(before)
	case m.forMake && len(name) == 1 && strings.HasSuffix(before, "$"):
		return true
	case nameLength(after, "_") > 0:
		return false
	case startsReference().MatchString(before):
		return true
	case '0' <= name[0] && name[0] <= '9', before != "" && isNameByte(before[len(before)-1], "_-"):
		return false
	case isWholeLine && strings.HasPrefix(strings.TrimSpace(before), "#"):
		return false
	}
	return !startsDefinition().MatchString(before) && !endsDefinition().MatchString(after)
}
