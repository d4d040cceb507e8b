package pipeline_test

import (
	"fmt"
	"math"
	"net/netip"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/pipeopt/pipeopt/pipeline"
)

var awkward = rapid.Custom(func(t *rapid.T) string {
	pieces := rapid.SampledFrom([]string{"a", "b", "1", " ", ",", "=", `"`, "'", "{", "}", "(", ")", "<", ">", "[", ";", "//", "\n", `\`, "é", "\xff", "{a b}"})
	return strings.Join(rapid.SliceOfN(pieces, 0, 4).Draw(t, "pieces"), "")
})

var (
	inners = rapid.Custom(func(t *rapid.T) inner {
		o := innerDef.New()
		o.Size.Set(rapid.IntRange(0, 3).Draw(t, "size"))
		o.Tags.Set(rapid.SliceOfN(awkward, 0, 2).Draw(t, "tags")...)
		return o
	})
	pipelines = rapid.Custom(func(t *rapid.T) *pipeline.Pipeline {
		return parse(t, rapid.SampledFrom([]string{"cse", "cse,cse", "any(cse),lower{fast}", "all{label='a b' flag}", "any()"}).Draw(t, "spec"))
	})
	addresses = rapid.Map(rapid.Byte(), func(b byte) netip.Addr { return netip.AddrFrom4([4]byte{192, 0, 2, b}) })
)

// mutation sets one option to a drawn value. It returns what a pass would see of
// that option before and after.
type mutation func(*rapid.T, *everything) (before, after string)

func scalar[T any](field func(*everything) *pipeline.Option[T], values *rapid.Generator[T]) mutation {
	return func(t *rapid.T, o *everything) (string, string) {
		before := observe(field(o).Lookup())
		field(o).Set(values.Draw(t, "value"))
		return before, observe(field(o).Lookup())
	}
}

func list[T any](field func(*everything) *pipeline.ListOption[T], values *rapid.Generator[T]) mutation {
	return func(t *rapid.T, o *everything) (string, string) {
		before := observeList(field(o).Lookup())
		field(o).Set(rapid.SliceOfN(values, 0, 3).Draw(t, "items")...)
		return before, observeList(field(o).Lookup())
	}
}

func observe[T any](value T, present bool) string {
	switch v := any(value).(type) {
	case *pipeline.Pipeline:
		return fmt.Sprint(v.Text())
	case inner:
		return fmt.Sprintf("%d %q", v.Size.Get(), v.Tags.Get())
	}
	return fmt.Sprintf("%#v %v", value, present)
}

func observeList[T any](items []T, present bool) string {
	var seen []string
	for _, item := range items {
		seen = append(seen, observe(item, true))
	}
	return fmt.Sprintf("%q %v", seen, present)
}

var mutations = rapid.SampledFrom([]mutation{
	scalar(func(o *everything) *pipeline.Option[bool] { return &o.Flag }, rapid.Bool()),
	scalar(func(o *everything) *pipeline.Option[bool] { return &o.Maybe }, rapid.Bool()),
	scalar(func(o *everything) *pipeline.Option[int8] { return &o.Small }, rapid.Int8()),
	scalar(func(o *everything) *pipeline.Option[int] { return &o.Count }, rapid.IntRange(1, 64)),
	scalar(func(o *everything) *pipeline.Option[int64] { return &o.Big }, rapid.Int64()),
	scalar(func(o *everything) *pipeline.Option[uint64] { return &o.Unsigned }, rapid.Uint64()),
	scalar(func(o *everything) *pipeline.Option[length] { return &o.Length }, rapid.Make[length]()),
	scalar(func(o *everything) *pipeline.Option[float32] { return &o.Single }, rapid.Float32()),
	scalar(func(o *everything) *pipeline.Option[float64] { return &o.Double },
		rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{math.NaN(), math.Inf(-1), math.Copysign(0, -1), 0}))),
	scalar(func(o *everything) *pipeline.Option[string] { return &o.Label }, awkward),
	scalar(func(o *everything) *pipeline.Option[level] { return &o.Level }, rapid.SampledFrom([]level{"none", "some"})),
	scalar(func(o *everything) *pipeline.Option[time.Duration] { return &o.Wait }, rapid.Make[time.Duration]()),
	scalar(func(o *everything) *pipeline.Option[netip.Addr] { return &o.Address }, addresses),
	scalar(func(o *everything) *pipeline.Option[map[string]string] { return &o.Defines }, rapid.MapOfN(awkward, awkward, 0, 2)),
	scalar(func(o *everything) *pipeline.Option[inner] { return &o.Inner }, inners),
	scalar(func(o *everything) *pipeline.Option[*pipeline.Pipeline] { return &o.Then }, pipelines),
	list(func(o *everything) *pipeline.ListOption[int64] { return &o.Sizes }, rapid.Int64Range(-1, 12)),
	list(func(o *everything) *pipeline.ListOption[bool] { return &o.Flags }, rapid.Bool()),
	list(func(o *everything) *pipeline.ListOption[string] { return &o.Names }, awkward),
	list(func(o *everything) *pipeline.ListOption[inner] { return &o.Inners }, inners),
	list(func(o *everything) *pipeline.ListOption[*pipeline.Pipeline] { return &o.Thens }, pipelines),
})

func drawOptions(t *rapid.T) everything {
	o := all.New()
	for _, mutate := range rapid.SliceOfN(mutations, 0, 4).Draw(t, "mutations") {
		mutate(t, &o)
	}
	return o
}

// drawText returns options that have a text, and that text.
func drawText(t *rapid.T) (everything, string) {
	o := drawOptions(t)
	text, err := all.Text(&o)
	if err != nil {
		wantError(t, err, "no way to write")
		t.Skip("unprintable")
	}
	return o, text
}

func TestPrintThenParseIsTheIdentity(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		o, text := drawText(t)
		back := must(all.Parse(text, pipeline.Using(registry)))(t)
		if got, want := must(all.Key(&back))(t), must(all.Key(&o))(t); got != want || must(all.Text(&back))(t) != text {
			t.Fatalf("%q reads back as\n%swant\n%s", text, got.Text(), want.Text())
		}
	})
}

func TestKeyFollowsEachValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		o := drawOptions(t)
		key, hash := must(all.Key(&o))(t), must(all.Hash(&o))(t)
		before, after := mutations.Draw(t, "mutation")(t, &o)
		o.Dump.Set(rapid.Bool().Draw(t, "dump"))
		if same := before == after; same != (must(all.Key(&o))(t) == key) || same != (must(all.Hash(&o))(t) == hash) {
			t.Fatalf("from %s to %s, the key or hash does not follow", before, after)
		}
	})
}

func TestFormattingIsIdempotentAndKeepsTheKey(t *testing.T) {
	gaps := rapid.SampledFrom([]string{"", " ", "\t", "\r\n", "\n\n\n", " // note\n", "\n// a, {b\n\n"})
	rapid.Check(t, func(t *rapid.T) {
		var element func(depth int) string
		element = func(depth int) string {
			gap := func() string { return gaps.Draw(t, "gap") }
			switch kind := rapid.IntRange(0, 3).Draw(t, "kind"); {
			case kind == 0 && depth < 3:
				return gap() + "any" + gap() + "(" + element(depth+1) + "," + element(depth+1) + ")" + gap()
			case kind == 1:
				return gap() + "mine<" + gap() + "a=1;" + gap() + " b " + gap() + ">" + gap()
			}
			_, text := drawText(t)
			return gap() + text + gap()
		}
		if spec := element(0); !checkFormatting(t, spec) {
			t.Fatalf("%q cannot be formatted", spec)
		}
	})
}

// Quotes, brackets and comments interact in ways that a byte-wise fuzzer is slow to reach.
func TestDensePunctuation(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"label=", "names=", "then=", "inner=", "tags=", "flag", "mine", "all", "a", "=", " ", " ", ",", ";", "\n", "//",
		`"`, "'", "{", "}", "<", ">", "(", ")", "[", "]",
	})
	rapid.Check(t, func(t *rapid.T) {
		form := rapid.SampledFrom([]string{"all{%s}", "all<%s>", "all{label=%s}", "all<names=%s>", "mine{a=%s}", "mine<a=%s>", "any(%s)"})
		var elements []string
		for range rapid.IntRange(1, 2).Draw(t, "elements") {
			elements = append(elements, fmt.Sprintf(form.Draw(t, "form"), strings.Join(rapid.SliceOfN(pieces, 0, 7).Draw(t, "pieces"), "")))
		}
		spec := strings.Join(elements, ",")
		checkFormatting(t, spec)
		checkResolved(t, spec, func(r *pipeline.Registry, with ...pipeline.ParseOption) (*pipeline.Pipeline, error) {
			return r.Parse(spec, with...)
		})
	})
}

// The quick route of Hash must write what the general one does. For a pass, that
// is its key text.
func TestQuickHashEqualsKey(t *testing.T) {
	type options struct {
		A pipeline.Option[bool]       `opt:"a,optional"`
		B pipeline.Option[int32]      `opt:"b"`
		C pipeline.Option[uint64]     `opt:"c"`
		D pipeline.ListOption[int64]  `opt:"d,optional"`
		E pipeline.ListOption[string] `opt:"e"`
		F pipeline.Option[uint32]     `opt:"f,nokey"`
		G pipeline.Option[level]      `opt:"g" enum:"x,*"`
	}
	d := pipeline.MustDefine[options](pipeline.Info{Name: "p", Version: "1"}, nil)
	rapid.Check(t, func(t *rapid.T) {
		o := d.New()
		if rapid.Bool().Draw(t, "optional") {
			o.A.Set(rapid.Bool().Draw(t, "a"))
			o.D.Set(rapid.SliceOfN(rapid.Int64(), 0, 60).Draw(t, "d")...)
		}
		o.B.Set(rapid.Int32().Draw(t, "b"))
		o.C.Set(rapid.Uint64().Draw(t, "c"))
		o.E.Set(rapid.SliceOfN(awkward, 0, 3).Draw(t, "e")...)
		o.F.Set(rapid.Uint32().Draw(t, "f"))
		o.G.Set(level(awkward.Draw(t, "g")))
		if key := must(d.Key(&o))(t); must(d.Hash(&o))(t) != key.Sum64() {
			t.Fatalf("Hash is not the hash of\n%s", key.Text())
		}
	})
}
