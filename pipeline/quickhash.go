package pipeline

import (
	"math"
	"slices"
	"strconv"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/keytext"
	"github.com/pipeopt/pipeopt/internal/model"
)

// quickPlan hashes a struct of bools, integers, strings and lists of them straight
// from memory, with no reflection and no allocation. It hashes the same text as
// keytext.Write. At anything doubtful it gives up, and the general route finds the words.
type quickPlan struct {
	header string
	slots  []quickSlot
}

type quickSlot struct {
	field    *model.Field
	offset   uintptr
	layout   layout
	low      int64 // the range of an integer
	high     int64
	line     keytext.Line
	keyed    bool
	optional bool
}

// layout is how an option lies in memory, which a named type does not change.
type layout uint8

const (
	noLayout layout = iota
	boolLayout
	int32Layout
	int64Layout
	uint32Layout
	uint64Layout
	stringLayout
)

func layoutOf(f *model.Field) layout {
	switch {
	case f.File || f.HoldsPipeline || f.NoCase || f.Allowed != nil || max(len(f.Min), len(f.Max)) > 18:
		return noLayout
	case f.Kind == model.Bool && !f.List:
		return boolLayout
	case f.Kind == model.String || f.Kind == model.Enum:
		return stringLayout
	case f.Kind == model.Int && f.Bits == 32:
		return int32Layout
	case f.Kind == model.Int && f.Bits == 64:
		return int64Layout
	case f.Kind == model.Uint && f.Bits == 32:
		return uint32Layout
	case f.Kind == model.Uint && f.Bits == 64:
		return uint64Layout
	}
	return noLayout
}

// quickPlanOf returns nil unless every option of entry has a slot with a layout.
func quickPlanOf(entry *model.Entry, p *plan) *quickPlan {
	if len(p.slots) != len(entry.Fields) || slices.ContainsFunc(p.slots, func(s slot) bool { return layoutOf(s.field) == noLayout }) {
		return nil
	}
	q := &quickPlan{header: keytext.Start(entry), slots: make([]quickSlot, len(p.slots))}
	for i, s := range p.slots {
		f := s.field
		q.slots[i] = quickSlot{
			field: f, offset: s.offset, layout: layoutOf(f), keyed: !f.NoKey, optional: f.Optional,
			line: keytext.LineOf(f),
			low:  bound(f.Min, math.MinInt64), high: bound(f.Max, math.MaxInt64),
		}
		if f.Kind == model.Uint {
			q.slots[i].low = bound(f.Min, 0) // so that what wraps around is out of range
		}
	}
	return q
}

func bound(text string, otherwise int64) int64 {
	if text == "" {
		return otherwise
	}
	n, _ := strconv.ParseInt(text, 10, 64) // layoutOf has left out the bounds that do not fit
	return n
}

func (q *quickPlan) hash(base unsafe.Pointer) (uint64, bool) {
	var room [768]byte
	text := append(room[:0], q.header...)
	for i := range q.slots {
		s := &q.slots[i]
		at := unsafe.Add(base, s.offset)
		start := len(text)
		ok := true
		switch now := *(*state)(at); {
		case now == absent && s.optional:
			text = append(text, s.line.Absent...)
		case now != present:
			return 0, false
		case s.layout == boolLayout && (*Option[bool])(at).value:
			text = append(text, s.line.True...)
		case s.layout == boolLayout:
			text = append(text, s.line.False...)
		case s.layout == int64Layout:
			text, ok = appendIntegers[int64](text, s, at)
		case s.layout == int32Layout:
			text, ok = appendIntegers[int32](text, s, at)
		case s.layout == uint64Layout:
			text, ok = appendIntegers[uint64](text, s, at)
		case s.layout == uint32Layout:
			text, ok = appendIntegers[uint32](text, s, at)
		default:
			text, ok = appendStrings(text, s, at)
		}
		if !ok {
			return 0, false
		}
		if !s.keyed {
			text = text[:start]
		}
	}
	return xxhash.Sum64(text), true
}

// open starts the line of a slot and returns its items.
func open[T any](text []byte, s *quickSlot, at unsafe.Pointer) ([]byte, []Option[T]) {
	text = append(text, s.line.Open...)
	if s.field.List {
		return text, (*ListOption[T])(at).items
	}
	return text, unsafe.Slice((*Option[T])(at), 1)
}

func appendIntegers[T int32 | int64 | uint32 | uint64](text []byte, s *quickSlot, at unsafe.Pointer) ([]byte, bool) {
	text, items := open[T](text, s, at)
	for i := range items {
		n := int64(items[i].value)
		if n < s.low || n > s.high {
			return nil, false
		}
		if i > 0 {
			text = append(text, ',')
		}
		text = strconv.AppendInt(text, n, 10)
	}
	return append(text, s.line.Close...), true
}

func appendStrings(text []byte, s *quickSlot, at unsafe.Pointer) ([]byte, bool) {
	text, items := open[string](text, s, at)
	for i := range items {
		if f := s.field; f.Kind == model.Enum && !f.Open && !slices.Contains(f.Enum, items[i].value) {
			return nil, false
		}
		if i > 0 {
			text = append(text, ',')
		}
		text = printable.AppendQuoted(text, items[i].value)
	}
	return append(text, s.line.Close...), true
}
