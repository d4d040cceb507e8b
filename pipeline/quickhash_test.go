package pipeline

import (
	"math"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cespare/xxhash/v2"
	"pgregory.net/rapid"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/keytext"
	"github.com/pipeopt/pipeopt/internal/model"
)

// optionType is an Option or a ListOption, and a way to give it any value of its type.
type optionType struct {
	typ reflect.Type
	set func(t *rapid.T, option any)
}

func optionTypes[T any](values *rapid.Generator[T]) []optionType {
	return []optionType{
		{reflect.TypeFor[Option[T]](), func(t *rapid.T, option any) { option.(*Option[T]).Set(values.Draw(t, "value")) }},
		{reflect.TypeFor[ListOption[T]](), func(t *rapid.T, option any) {
			option.(*ListOption[T]).Set(rapid.SliceOfN(values, 0, 3).Draw(t, "items")...)
		}},
	}
}

// numbers lie on both sides of each bound in numberTags, and at the ends of each type.
func numbers[T ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64]() []optionType {
	edges := []int64{math.MinInt64, math.MinInt32, -6, -5, -1, 0, 1, 2, 3, 4, 8, 9, math.MaxInt32, math.MaxUint32, math.MaxInt64}
	return optionTypes(rapid.Map(rapid.SampledFrom(edges), func(n int64) T { return T(n) }))
}

func texts[T ~string]() []optionType {
	samples := []T{"", "a", "A", "b", "c", "native", `q"\`, "é\xff\n", T(strings.Repeat("long", 300))}
	return optionTypes(rapid.SampledFrom(samples))
}

type (
	namedBool   bool
	namedInt    int32
	namedString string
	nested      struct {
		N Option[int] `opt:"n"`
	}
)

var (
	numberTags = []string{
		``, `min:"2"`, `max:"8"`, `min:"2" max:"8"`, `min:"-5"`, `max:"-1"`, `max:"9223372036854775807"`,
		`min:"9223372036854775808"`, `max:"999999999999999999"`, `enum:"2,4,8"`, `host:"0"`,
	}
	textTags = []string{``, `enum:"a,b"`, `enum:"a,b,*"`, `host:"native|"`, `alias:"x" oldname:"y" deprecated:"z"`}
	optTags  = []string{``, `,optional`, `,required`, `,nokey`, `,optional,nokey`, `,nocase`, `,optional,nocase`, `,file`}
)

// declarations returns every field that a type and a tag validly make.
func declarations() (fields []reflect.StructField, types []optionType) {
	add := func(kinds []optionType, tags []string, fallback string) {
		for _, kind := range kinds {
			for _, tag := range tags {
				for _, flags := range optTags {
					for _, defaultTag := range []string{``, fallback} {
						field := reflect.StructField{Name: "F", Type: kind.typ, Tag: reflect.StructTag(`opt:"f` + flags + `" ` + tag + " " + defaultTag)}
						if _, err := planOf(reflect.StructOf([]reflect.StructField{field}), scope{}); err == nil {
							fields = append(fields, field)
							types = append(types, kind)
						}
					}
				}
			}
		}
	}
	add(slices.Concat(
		numbers[int](), numbers[int8](), numbers[int16](), numbers[int32](), numbers[int64](), numbers[namedInt](),
		numbers[uint](), numbers[uint8](), numbers[uint16](), numbers[uint32](), numbers[uint64](),
		numbers[float32](), numbers[float64](), numbers[time.Duration](),
	), numberTags, `default:"4"`)
	add(slices.Concat(texts[string](), texts[namedString]()), textTags, `default:"b"`)
	add(slices.Concat(
		optionTypes(rapid.Bool()), optionTypes(rapid.SampledFrom([]namedBool{true, false})),
		optionTypes(rapid.Just(netip.IPv6Loopback())), optionTypes(rapid.Just(map[string]string{"a": "1"})),
		optionTypes(rapid.Just(nested{})), optionTypes(rapid.Just(&Pipeline{})),
	), []string{``}, `default:"true"`)
	return fields, types
}

// TestQuickHashIsTheGeneralRoute gives each valid pair of a type and a tag some values.
// Whenever the quick route gives a hash, the general one must give the same.
func TestQuickHashIsTheGeneralRoute(t *testing.T) {
	fields, types := declarations()
	quick := 0
	for i, field := range fields {
		after := reflect.StructField{Name: "G", Type: reflect.TypeFor[Option[bool]](), Tag: `opt:"g"`}
		p, err := planOf(reflect.StructOf([]reflect.StructField{field, after}), scope{})
		if err != nil {
			t.Fatal(err)
		}
		entry := &model.Entry{Schema: p.schema, Name: "p", Version: "1", Pipeline: i%2 == 0}
		q := quickPlanOf(entry, p)
		if q == nil {
			continue
		}
		filled := rapid.Custom(func(t *rapid.T) reflect.Value {
			options := reflect.New(p.typ)
			p.store(options.UnsafePointer(), entry.Defaults)
			switch option := options.Elem().Field(0); rapid.IntRange(0, 15).Draw(t, "change") {
			case 13:
				option.Addr().Interface().(cell).Clear()
			case 14:
				option.SetZero()
			case 15:
			default:
				types[i].set(t, option.Addr().Interface())
			}
			return options
		})
		for seed := range 24 {
			options := filled.Example(i*24 + seed)
			sum, ok := q.hash(options.UnsafePointer())
			if !ok {
				continue
			}
			quick++
			list := &report.List{}
			node := &model.Node{Name: entry.Name, Entry: entry, Values: p.load(options.UnsafePointer(), list)}
			if err := list.Finish(nil); err != nil {
				t.Fatalf("%v `%s`: %v has a quick hash, but is invalid: %v", field.Type, field.Tag, options.Elem(), err)
			}
			general, err := keytext.Write([]*model.Node{node}, true)
			if err != nil || xxhash.Sum64String(general.Text) != sum {
				t.Fatalf("%v `%s`: the quick hash is not that of\n%s%v", field.Type, field.Tag, general.Text, err)
			}
		}
	}
	if t.Logf("%d declarations, %d quick hashes", len(fields), quick); quick < len(fields) {
		t.Error("the quick route was hardly taken")
	}
}
