package pipeline

import (
	"encoding"
	"fmt"
	"reflect"
)

// state is what an option holds.
type state uint8

const (
	uninitialised state = iota // the struct did not come from its definition
	absent
	present
	broken // Set could not turn the value into text; the text says why
)

// loss marks the options of a bound struct that could not hold all of a step. It is
// one more than the index of a missing option, and no setter removes it.
type loss uint32

// Option is a field of an option struct that holds one value.
//
// T is a bool, integer, float or string type, [time.Duration], a map from strings
// to strings, a type whose pointer is an [encoding.TextMarshaler] and an
// [encoding.TextUnmarshaler], another option struct, or *[Pipeline].
//
// An Option is a plain value: setting a copy leaves the original alone.
type Option[T any] struct {
	state state
	deep  bool // Get has to make a fresh value: T is textual or a map
	lost  loss
	text  string // the value, if T is a textual type
	value T
}

// textual types are held as their text, which cannot be changed from outside.
type textual interface {
	encoding.TextMarshaler
	encoding.TextUnmarshaler
}

// isTextual takes a nil pointer to the type in question. A struct that embeds an
// option has that option's methods for text, but is an option struct.
func isTextual(pointer any) bool {
	if _, ok := pointer.(textual); !ok {
		return false
	}
	_, holdsOption := pointer.(cell)
	return !holdsOption
}

// Get returns the value, or the zero value if the option is absent.
func (o Option[T]) Get() T {
	if o.deep {
		return o.fresh()
	}
	return o.value
}

func (o Option[T]) fresh() T {
	if isTextual((*T)(nil)) {
		fresh := new(T)
		// Set and the parser have both made sure that the text reads back.
		_ = any(fresh).(textual).UnmarshalText([]byte(o.text))
		return *fresh
	}
	return detach(o.value)
}

// Lookup returns the value and whether there is one. Only an optional option
// can lack one.
func (o Option[T]) Lookup() (T, bool) { return o.Get(), o.state == present }

// Set stores a copy of value. It is checked when the struct is next printed,
// hashed or built.
func (o *Option[T]) Set(value T) {
	if !isTextual((*T)(nil)) {
		o.reset(1)
		o.value = detach(value)
		return
	}
	given := value
	text, err := any(&given).(textual).MarshalText()
	if err == nil {
		err = any(new(T)).(textual).UnmarshalText(text)
	}
	if err != nil {
		*o = Option[T]{state: broken, lost: o.lost, text: err.Error()}
		return
	}
	*o = Option[T]{state: present, lost: o.lost, deep: true, text: string(text)}
}

// Clear makes an optional option absent. Any other is invalid until it is set.
func (o *Option[T]) Clear() { *o = Option[T]{state: absent, lost: o.lost} }

// detach copies a map; every other type that an option holds is immutable.
func detach[T any](value T) T {
	if reflect.TypeFor[T]().Kind() != reflect.Map {
		return value
	}
	from := reflect.ValueOf(value)
	to := reflect.MakeMapWithSize(from.Type(), from.Len())
	for entries := from.MapRange(); entries.Next(); {
		to.SetMapIndex(entries.Key(), entries.Value())
	}
	return to.Interface().(T)
}

// ListOption is a field of an option struct that holds a list of any type that
// [Option] takes. Like Option, it is a plain value.
type ListOption[T any] struct {
	state state
	lost  loss
	items []Option[T] // shared between copies, and so never changed
}

// Get returns a copy of the items, or nil if there are none.
func (l ListOption[T]) Get() []T {
	if len(l.items) == 0 {
		return nil
	}
	items := make([]T, len(l.items))
	for i := range items {
		items[i] = l.items[i].Get()
	}
	return items
}

// Len returns the number of items, without copying them.
func (l ListOption[T]) Len() int { return len(l.items) }

// Lookup returns the items and whether there is a list, which tells an optional
// list that is empty from one that is absent.
func (l ListOption[T]) Lookup() ([]T, bool) { return l.Get(), l.state == present }

// Set replaces the list with a copy of items. With none it is empty, not absent.
func (l *ListOption[T]) Set(items ...T) {
	l.reset(len(items))
	for i, item := range items {
		l.items[i].Set(item)
	}
}

// Clear makes an optional list absent. Any other is invalid until it is set.
func (l *ListOption[T]) Clear() { *l = ListOption[T]{state: absent, lost: l.lost} }

// cell is how reflection reaches an option of any type. A scalar looks like a
// list of one item.
type cell interface {
	types() (self, item reflect.Type, list bool)
	status() (now state, items int)
	reset(items int)
	item(i int) (now state, text *string, value reflect.Value)
	loss() *loss
	Clear()
}

func (*Option[T]) types() (self, item reflect.Type, list bool) {
	return reflect.TypeFor[Option[T]](), reflect.TypeFor[T](), false
}

func (o *Option[T]) status() (state, int) { return o.state, 1 }

func (o *Option[T]) loss() *loss { return &o.lost }

func (o *Option[T]) reset(int) {
	*o = Option[T]{state: present, lost: o.lost, deep: isTextual((*T)(nil)) || reflect.TypeFor[T]().Kind() == reflect.Map}
}

func (o *Option[T]) item(int) (state, *string, reflect.Value) {
	return o.state, &o.text, reflect.ValueOf(&o.value).Elem()
}

func (*ListOption[T]) types() (self, item reflect.Type, list bool) {
	return reflect.TypeFor[ListOption[T]](), reflect.TypeFor[T](), true
}

func (l *ListOption[T]) status() (state, int) { return l.state, len(l.items) }

func (l *ListOption[T]) loss() *loss { return &l.lost }

func (l *ListOption[T]) reset(items int) {
	*l = ListOption[T]{state: present, lost: l.lost}
	if items > 0 {
		l.items = make([]Option[T], items)
	}
	for i := range l.items {
		l.items[i].reset(1)
	}
}

func (l *ListOption[T]) item(i int) (state, *string, reflect.Value) { return l.items[i].item(0) }

// normalizer returns the function that gives the canonical text of a textual type.
func normalizer(t reflect.Type) func(string) (string, error) {
	return func(text string) (string, error) {
		value := reflect.New(t).Interface().(textual)
		if err := value.UnmarshalText([]byte(text)); err != nil {
			return "", err
		}
		canonical, err := value.MarshalText()
		if err == nil && string(canonical) != text {
			if err = reflect.New(t).Interface().(textual).UnmarshalText(canonical); err != nil {
				err = fmt.Errorf("%v cannot read its own text: %w", t, err)
			}
		}
		return string(canonical), err
	}
}
