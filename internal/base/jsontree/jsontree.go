// Package jsontree reads JSON into values that know their places. Unmarshal would
// lose those, and would pass over repeated fields and the case of their names.
package jsontree

import (
	"encoding/json"
	"errors"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/pipeopt/pipeopt/internal/base/report"
)

// Kind names a kind of JSON value, as a message would.
type Kind string

// The kinds of value.
const (
	Null   Kind = "null"
	Bool   Kind = "true or false"
	Number Kind = "a number"
	String Kind = "a string"
	Array  Kind = "an array"
	Object Kind = "an object"
)

// Value is a JSON value.
type Value struct {
	Kind  Kind
	Text  string      // of a scalar; a string's is without quotes and escapes
	At    report.Span // a scalar, or the opening bracket
	End   int         // just past the whole value
	Items []*Value    // an array's items, or an object's keys and values in turn
}

// Members yields the keys and values of an object, and nothing for another kind.
func (v *Value) Members() iter.Seq2[*Value, *Value] {
	return func(yield func(key, value *Value) bool) {
		for i := 0; v.Kind == Object && i < len(v.Items); i += 2 {
			if !yield(v.Items[i], v.Items[i+1]) {
				return
			}
		}
	}
}

// Problem says why a text is not JSON.
type Problem struct {
	At     report.Span
	Syntax error // nil if the text is not UTF-8, which encoding/json would silently repair
}

// Parse reads a text that is exactly one value.
func Parse(text string) (*Value, *Problem) {
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)) {
			return nil, &Problem{At: report.Span{Start: i, End: i + 1}}
		}
	}
	if json.Valid([]byte(text)) {
		return First(text), nil
	}
	malformed := &json.SyntaxError{}
	errors.As(json.Unmarshal([]byte(text), new(json.RawMessage)), &malformed)
	// The offset lies just past the first byte of the character that was refused.
	start := max(int(malformed.Offset)-1, 0)
	for start > 0 && !utf8.RuneStart(text[start]) {
		start--
	}
	_, size := utf8.DecodeRuneInString(text[start:])
	return nil, &Problem{At: report.Span{Start: start, End: start + size}, Syntax: malformed}
}

// First reads the value that text starts with, which must be well formed.
func First(text string) *Value { return read(text, 0) }

// read returns the value that follows an offset, or nil at a closing bracket.
func read(text string, from int) *Value {
	start := skipSeparators(text, from)
	if isClosing(text[start]) {
		return nil
	}
	v := &Value{Kind: kindOf(text[start])}
	switch v.Kind {
	case Array, Object:
		v.Items = make([]*Value, 0, 4)
		end := start + 1
		for item := read(text, end); item != nil; item = read(text, end) {
			v.Items = append(v.Items, item)
			end = item.End
		}
		v.At = report.Span{Start: start, End: start + 1}
		v.End = skipSeparators(text, end) + 1
		return v
	case String:
		v.Text, v.End = readString(text, start)
	default:
		v.End = start
		for v.End < len(text) && !isSeparator(text[v.End]) && !isClosing(text[v.End]) {
			v.End++
		}
		v.Text = text[start:v.End]
	}
	v.At = report.Span{Start: start, End: v.End}
	return v
}

func skipSeparators(text string, at int) int {
	for isSeparator(text[at]) {
		at++
	}
	return at
}

// isSeparator takes all control characters for white space, as only that is well formed.
func isSeparator(c byte) bool { return c <= ' ' || c == ',' || c == ':' }

func isClosing(c byte) bool { return c == ']' || c == '}' }

func kindOf(first byte) Kind {
	switch first {
	case '{':
		return Object
	case '[':
		return Array
	case '"':
		return String
	case 't', 'f':
		return Bool
	case 'n':
		return Null
	}
	return Number
}

func readString(text string, start int) (value string, end int) {
	for end = start + 1; text[end] != '"'; end++ {
		if text[end] == '\\' {
			end++
		}
	}
	if inner := text[start+1 : end]; !strings.Contains(inner, `\`) {
		return inner, end + 1
	}
	var unescaped string
	_ = json.Unmarshal([]byte(text[start:end+1]), &unescaped) // the string is well formed
	return unescaped, end + 1
}
