package syntax

import (
	"iter"
	"strings"
)

// Whole returns the span of all of s.
func Whole(s string) Span { return Span{End: len(s)} }

// Trim drops white space from both ends.
func Trim(src string, s Span) Span {
	for s.Start < s.End && IsSpace(src[s.Start]) {
		s.Start++
	}
	for s.Start < s.End && IsSpace(src[s.End-1]) {
		s.End--
	}
	return s
}

// Unwrap trims s and takes off one layer of quotes or braces, as MLIR 20 and
// later do with every key, value and list item. For other releases, see [Rules].
func Unwrap(src string, s Span) Span {
	s = Trim(src, s)
	text := s.In(src)
	if last := len(text) - 1; last > 0 {
		quoted := (text[0] == '"' || text[0] == '\'') && text[last] == text[0]
		if quoted || text[0] == '{' && find(text, 1, '}') == last {
			return Trim(src, Span{Start: s.Start + 1, End: s.End - 1})
		}
	}
	return s
}

// Items yields the items of a list, each unwrapped. An empty span has none.
func Items(src string, list Span) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for item := range ItemsAsWritten(src, list) {
			if !yield(Unwrap(src, item)) {
				return
			}
		}
	}
}

// ItemsAsWritten yields what stands between the commas of a list.
func ItemsAsWritten(src string, list Span) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		if list.Start == list.End {
			return
		}
		for at := list.Start; at <= list.End; {
			comma := find(src[:list.End], at, ',')
			if comma < 0 {
				comma = list.End
			}
			if !yield(Span{Start: at, End: comma}) {
				return
			}
			at = comma + 1
		}
	}
}

// find returns the index of the first want outside quotes and brackets. It
// returns -1 if there is none, or if something before it is never closed.
func find(s string, from int, want byte) int {
	waiting := make([]byte, 0, 16)
	for i := from; i < len(s); i++ {
		switch c := s[i]; c {
		case want:
			if len(waiting) == 0 {
				return i
			}
			want, waiting = waiting[len(waiting)-1], waiting[:len(waiting)-1]
		case '{', '(', '[':
			want, waiting = closerOf(c), append(waiting, want)
		case '"', '\'':
			length := strings.IndexByte(s[i+1:], c)
			if length < 0 {
				return -1
			}
			i += length + 1
		}
	}
	return -1
}

// Place is where a value is to be written.
type Place uint8

// The places for a value.
const (
	AsValue    Place = iota // after the `=` of an option
	AsItem                  // in a list, before a comma
	AsLastItem              // at the end of a list
)

// Protect returns a spelling of value that reads back as value in that place,
// or false if the language has none. It wraps a value only where it must, and
// then in braces first if so asked. A spelling that is not tight has a loose
// quote or brace, so it reads back only next to the right neighbours.
func Protect(value string, place Place, braces bool) (spelling string, tight, ok bool) {
	if isWord(value, "_.$-+:/@%#=*") {
		return value, true, true
	}
	for _, s := range spellings(value, braces) {
		if s == "" || Unwrap(s, Whole(s)).In(s) != value {
			continue
		}
		var fits, closed bool
		if place == AsValue {
			fits, closed = fitsAsValue(s)
		} else {
			closed = isClosedItem(s)
			fits = closed || place == AsLastItem && find(s, 0, ',') < 0
		}
		if fits && closed {
			return s, true, true
		}
		if fits && !ok {
			spelling, ok = s, true
		}
	}
	return spelling, false, ok
}

// spellings returns value bare and in each wrapping, the preferred first.
func spellings(value string, braces bool) []string {
	if braces {
		return []string{value, "{" + value + "}", `"` + value + `"`, "'" + value + "'"}
	}
	return []string{value, `"` + value + `"`, "'" + value + "'", "{" + value + "}"}
}

func fitsAsValue(s string) (fits, closed bool) {
	scan, ok := scanOptions("=" + s)
	fits = ok && scan.counted == 1 && scan.tokens[len(scan.tokens)-1].End == scan.end
	return fits, !scan.loose && Balanced(s)
}
