package pipeline

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
	"unsafe"

	"github.com/pipeopt/pipeopt/internal/model"
)

// null is the JSON, and the text, of an option that has no value.
const null = "null"

// String returns the value as fmt prints it, or "<unset>" if there is none.
func (o Option[T]) String() string {
	switch {
	case o.state != present:
		return "<unset>"
	case isTextual((*T)(nil)):
		return o.text
	}
	return fmt.Sprint(o.value)
}

// String returns the items as fmt prints a slice, or "<unset>" if there is no list.
func (l ListOption[T]) String() string {
	if l.state != present {
		return "<unset>"
	}
	return fmt.Sprint(l.items)
}

// Equal reports whether two options hold the same value. Package go-cmp uses it.
func (o Option[T]) Equal(other Option[T]) bool { return equalCells(&o, &other) }

// Equal reports whether two lists hold the same items. Package go-cmp uses it.
func (l ListOption[T]) Equal(other ListOption[T]) bool { return equalCells(&l, &other) }

func equalCells(a, b cell) bool {
	stateA, count := a.status()
	stateB, countB := b.status()
	if stateA != stateB || count != countB {
		return false
	}
	for i := range count {
		_, textA, valueA := a.item(i)
		_, textB, valueB := b.item(i)
		if *textA != *textB || !equalValues(valueA, valueB) {
			return false
		}
	}
	return true
}

// equalValues compares two addressable values of a type that an option holds.
func equalValues(a, b reflect.Value) bool {
	if p, ok := a.Interface().(*Pipeline); ok {
		return p.Equal(b.Interface().(*Pipeline))
	}
	if a.CanFloat() { // as the key does: NaN equals NaN, and -0 is not 0
		return model.FormatFloat(a.Float(), 64) == model.FormatFloat(b.Float(), 64)
	}
	if a.Kind() != reflect.Struct || isTextual(a.Addr().Interface()) {
		return reflect.DeepEqual(a.Interface(), b.Interface())
	}
	return equalStructs(a.Type(), a.Addr().UnsafePointer(), b.Addr().UnsafePointer())
}

func equalStructs(t reflect.Type, a, b unsafe.Pointer) bool {
	for i := range t.NumField() {
		field := t.Field(i)
		inA := reflect.NewAt(field.Type, unsafe.Add(a, field.Offset))
		inB := reflect.NewAt(field.Type, unsafe.Add(b, field.Offset))
		var equal bool
		if _, isOption := slotFor(field.Type); isOption {
			equal = equalCells(inA.Interface().(cell), inB.Interface().(cell))
		} else {
			equal = equalValues(inA.Elem(), inB.Elem())
		}
		if !equal {
			return false
		}
	}
	return true
}

// MarshalJSON writes the value, or null if there is none. Durations, pipelines and
// the floats that JSON lacks are strings. A string that is not UTF-8 is an error.
func (o Option[T]) MarshalJSON() ([]byte, error) {
	switch {
	case o.state == broken:
		return nil, errors.New(o.text)
	case o.state != present:
		return []byte(null), nil
	case isTextual((*T)(nil)):
		return marshalString(o.text)
	}
	switch value := any(o.value).(type) {
	case time.Duration:
		return marshalString(value.String())
	case *Pipeline:
		text, err := value.Text()
		if err != nil {
			return nil, err
		}
		return marshalString(text)
	}
	value := reflect.ValueOf(&o.value).Elem()
	if value.CanFloat() && (math.IsNaN(value.Float()) || math.IsInf(value.Float(), 0)) {
		return marshalString(model.FormatFloat(value.Float(), 64))
	}
	if !isUTF8(value) {
		return nil, errNotUTF8
	}
	return json.Marshal(&o.value)
}

var errNotUTF8 = errors.New("the value is not UTF-8, so JSON would change it")

func marshalString(text string) ([]byte, error) {
	if !utf8.ValidString(text) {
		return nil, errNotUTF8
	}
	return json.Marshal(text)
}

func isUTF8(value reflect.Value) bool {
	if value.Kind() == reflect.Map {
		for entries := value.MapRange(); entries.Next(); {
			if !isUTF8(entries.Key()) || !isUTF8(entries.Value()) {
				return false
			}
		}
	}
	return value.Kind() != reflect.String || utf8.ValidString(value.String())
}

// UnmarshalJSON reads what [Option.MarshalJSON] writes. Like [Option.Set], it checks no
// tags. Decode into a struct from [Definition.New], so that what the JSON leaves out
// has its default. For a pipeline, see [Pipeline.UnmarshalText].
func (o *Option[T]) UnmarshalJSON(data []byte) error {
	if string(data) == null {
		o.Clear()
		return nil
	}
	var value T
	if reflect.TypeFor[T]().Kind() == reflect.Struct {
		value = o.value // a nested struct keeps the options that the JSON leaves out
	}
	if err := unmarshalValue(data, &value); err != nil {
		return err
	}
	o.Set(value)
	return nil
}

func unmarshalValue(data []byte, into any) error {
	var text string
	if json.Unmarshal(data, &text) != nil {
		return json.Unmarshal(data, into)
	}
	if isTextual(into) {
		return into.(textual).UnmarshalText([]byte(text))
	}
	if duration, ok := into.(*time.Duration); ok {
		var err error
		*duration, err = time.ParseDuration(text)
		return err
	}
	if value := reflect.ValueOf(into).Elem(); value.CanFloat() && slices.Contains([]string{"inf", "-inf", "nan", "-nan"}, text) {
		number, _ := model.ParseFloat(text)
		value.SetFloat(number)
		return nil
	}
	return json.Unmarshal(data, into)
}

// MarshalJSON writes an array of items as [Option.MarshalJSON] does, or null if there is no list.
func (l ListOption[T]) MarshalJSON() ([]byte, error) {
	if l.state != present {
		return []byte(null), nil
	}
	return json.Marshal(append([]Option[T]{}, l.items...))
}

// UnmarshalJSON replaces the list with what [ListOption.MarshalJSON] wrote.
func (l *ListOption[T]) UnmarshalJSON(data []byte) error {
	var items []Option[T]
	if err := json.Unmarshal(data, &items); err != nil {
		return err
	}
	if items == nil {
		l.Clear()
		return nil
	}
	if slices.ContainsFunc(items, func(item Option[T]) bool { return item.state == absent }) {
		return errors.New("an item of a list cannot be null")
	}
	l.reset(len(items))
	copy(l.items, items)
	return nil
}

// MarshalText writes the option's JSON. A string loses its quotes, unless it would
// then read as null or as a quoted one.
func (o Option[T]) MarshalText() ([]byte, error) {
	data, err := o.MarshalJSON()
	if err != nil {
		return nil, err
	}
	var text string
	if data[0] == '"' && json.Unmarshal(data, &text) == nil && !needsQuotes(text) {
		return []byte(text), nil
	}
	return data, nil
}

func needsQuotes(text string) bool { return text == null || strings.HasPrefix(text, `"`) }

// UnmarshalText reads what [Option.MarshalText] writes.
func (o *Option[T]) UnmarshalText(text []byte) error {
	kind := reflect.TypeFor[T]().Kind()
	isString := kind == reflect.String || kind == reflect.Pointer || isTextual((*T)(nil))
	if needsQuotes(string(text)) || !isString && json.Valid(text) {
		return o.UnmarshalJSON(text)
	}
	quoted, err := marshalString(string(text))
	if err != nil {
		return err
	}
	return o.UnmarshalJSON(quoted)
}

// MarshalText writes the list's JSON.
func (l ListOption[T]) MarshalText() ([]byte, error) { return l.MarshalJSON() }

// UnmarshalText reads what [ListOption.MarshalText] writes.
func (l *ListOption[T]) UnmarshalText(text []byte) error { return l.UnmarshalJSON(text) }
