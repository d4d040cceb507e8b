package model

import "slices"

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

// MapPipelines returns values with the pipeline that each option holds, also inside
// lists and structs, replaced by what change makes of it. values stays as it is.
func (s *Schema) MapPipelines(values []Value, change func(*Field, []*Node) []*Node) []Value {
	if !slices.ContainsFunc(s.Fields, (*Field).Nests) {
		return values
	}
	values = slices.Clone(values)
	for i, f := range s.Fields {
		if !f.Nests() || !values[i].Present {
			continue
		}
		items := values[i : i+1]
		if f.List {
			items = slices.Clone(values[i].Items)
			values[i].Items = items
		}
		for j := range items {
			if f.Kind == Struct {
				items[j].Items = f.Struct.MapPipelines(items[j].Items, change)
			} else {
				items[j].Nodes = change(f, items[j].Nodes)
			}
		}
	}
	return values
}
