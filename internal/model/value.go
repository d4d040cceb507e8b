package model

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// Value is the value of an option.
//
// A scalar is its canonical Text, so equal texts mean equal values. Items holds a
// list's items, a struct's values by Field.Index, a map's keys and values in turn
// and sorted by key, or the occurrences of an option of unknown kind, where a bare
// name is an absent item.
type Value struct {
	Present bool
	Given   bool // the source named it; for display only, never for the key

	// HidesInputs marks a string whose pipeline has mistakes, and so may name files
	// or ask the host in a part that Nodes lacks.
	HidesInputs bool

	Text  string
	Items []Value
	Nodes []*Node // a Pipeline, or what could be resolved of a string that holds one
}

// Scalar returns the value with that canonical text.
func Scalar(text string) Value { return Value{Present: true, Text: text} }

// MapValue returns the value of a Map.
func MapValue(m map[string]string) Value {
	keys := make([]string, 0, len(m))
	for key := range m {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	v := Value{Present: true}
	for _, key := range keys {
		v.Items = append(v.Items, Scalar(key), Scalar(m[key]))
	}
	return v
}

// Map returns the entries of a Map.
func (v Value) Map() map[string]string {
	m := make(map[string]string, len(v.Items)/2)
	for i := 0; i < len(v.Items); i += 2 {
		m[v.Items[i].Text] = v.Items[i+1].Text
	}
	return m
}

// Equal reports whether two values of one field mean the same.
func (v Value) Equal(w Value) bool {
	return v.Present == w.Present && v.Text == w.Text && slices.EqualFunc(v.Items, w.Items, Value.Equal) &&
		(v.Text != "" || slices.EqualFunc(v.Nodes, w.Nodes, (*Node).Equal))
}

// Each returns the items of a list, a scalar as its only item, and none if absent.
func (f *Field) Each(v Value) []Value {
	if f.List || f.Kind == Unknown || !v.Present {
		return v.Items
	}
	return []Value{v}
}

// AppendKeyLine appends the line of the key text that states v. For a field that
// nests, it is the heading of the lines that follow.
func (f *Field) AppendKeyLine(b []byte, v *Value) []byte {
	switch {
	case v.Present:
		b = append(b, "option "...)
	case f.ToolDefault.Present:
		b, v = append(b, "default "...), &f.ToolDefault
	default:
		b = append(b, "unset "...)
	}
	b = append(b, f.Name...)
	if v.Present && !f.Nests() {
		b = f.AppendLiteral(append(b, " = "...), v)
	}
	return append(b, '\n')
}

// AppendLiteral appends a present value that does not nest, as the key text has it.
func (f *Field) AppendLiteral(b []byte, v *Value) []byte {
	if !f.List && f.Kind != Unknown {
		return f.appendItem(b, v)
	}
	b = append(b, '[')
	for i := range v.Items {
		if i > 0 {
			b = append(b, ',')
		}
		b = f.appendItem(b, &v.Items[i])
	}
	return append(b, ']')
}

func (f *Field) appendItem(b []byte, v *Value) []byte {
	switch f.Kind {
	case Bool, Int, Uint, Float:
		return append(b, v.Text...)
	case Duration:
		d, _ := time.ParseDuration(v.Text) // canonical text always parses
		return append(strconv.AppendInt(b, int64(d), 10), "ns"...)
	case Map:
		b = append(b, '{')
		for i := range v.Items {
			if i > 0 {
				b = append(b, ",:"[i%2])
			}
			b = AppendQuoted(b, v.Items[i].Text)
		}
		return append(b, '}')
	}
	if !v.Present {
		return append(b, "bare"...)
	}
	return AppendQuoted(b, v.Text)
}

// AppendQuoted appends s in the key text's quoting. It works on bytes and yields
// ASCII, because Go's own quoting changes with the Unicode version.
func AppendQuoted(b []byte, s string) []byte {
	const hex = "0123456789abcdef"
	b = append(b, '"')
	done := 0
	for i := range len(s) {
		c := s[i]
		if ' ' <= c && c <= '~' && c != '"' && c != '\\' {
			continue
		}
		b, done = append(b, s[done:i]...), i+1
		if strings.IndexByte(`"\`, c) >= 0 {
			b = append(b, '\\', c)
		} else {
			b = append(b, '\\', 'x', hex[c>>4], hex[c&15])
		}
	}
	return append(append(b, s[done:]...), '"')
}
