package pipeline_test

import (
	"errors"
	"net/netip"
	"reflect"
	"testing"
	"time"

	"github.com/pipeopt/pipeopt/passes/jitrt"
	"github.com/pipeopt/pipeopt/pipeline"
)

func TestParseGivesTypedValues(t *testing.T) {
	o := must(all.Parse(`everything<f maybe=0 small=-0x80;count=010 big=-9223372036854775808 unsigned=18446744073709551615
		length=3 single=0.1 double=1e-3 label="a b" level=none wait=90s address=0:0::1 defines={b=2,a=1}
		inner={size=4 tags=x,y} then={func.func(cse)} sizes=1,2 sizes=3 flags=1,false names=c
		inners={{size=1},{}} thens={{cse,cse},lower}>`, pipeline.Using(registry)))(t)
	maybe, given := o.Maybe.Lookup()
	for i, c := range [][2]any{
		{o.Flag.Get(), true}, {maybe, false}, {given, true}, {o.Small.Get(), int8(-128)}, {o.Count.Get(), 8},
		{o.Big.Get(), int64(-1 << 63)}, {o.Unsigned.Get(), uint64(1<<64 - 1)}, {o.Length.Get(), length(3)},
		{o.Single.Get(), float32(0.1)}, {o.Double.Get(), 0.001}, {o.Label.Get(), "a b"}, {o.Level.Get(), level("none")},
		{o.Wait.Get(), 90 * time.Second}, {o.Address.Get(), netip.IPv6Loopback()},
		{o.Defines.Get(), map[string]string{"a": "1", "b": "2"}},
		{o.Inner.Get().Size.Get(), 4}, {o.Inner.Get().Tags.Get(), []string{"x", "y"}},
		{must(o.Then.Get().Text())(t), "func.func(cse)"}, {o.Sizes.Get(), []int64{1, 2, 3}},
		{o.Flags.Get(), []bool{true, false}}, {o.Names.Get(), []string{"c"}},
		{o.Inners.Get()[0].Size.Get(), 1}, {o.Inners.Get()[1].Size.Get(), 2},
		{must(o.Thens.Get()[0].Text())(t), "cse,cse"}, {o.Dump.Get(), false},
	} {
		if !reflect.DeepEqual(c[0], c[1]) {
			t.Errorf("case %d: got %#v, want %#v", i, c[0], c[1])
		}
	}
}

func TestOptionsArePlainValues(t *testing.T) {
	sizes, defines := []int64{1, 2}, map[string]string{"a": "1"}
	original := all.New()
	original.Sizes.Set(sizes...)
	original.Defines.Set(defines)
	want := must(all.Text(&original))(t)

	sizes[0], defines["a"] = 9, "9"
	original.Sizes.Get()[0] = 9
	original.Defines.Get()["a"] = "9"
	original.Names.Get()[0] = "z"
	clone := original
	clone.Count.Set(9)
	clone.Sizes.Set(9)
	if got := must(all.Text(&original))(t); got != want {
		t.Errorf("the original became %s, want %s", got, want)
	}
	if fresh := all.New(); must(all.Text(&fresh))(t) != "all" {
		t.Error("the defaults changed")
	}
}

func TestAbsentDiffersFromEmpty(t *testing.T) {
	o := all.New()
	absent := must(all.Key(&o))(t)
	o.Sizes.Set()
	if _, given := o.Sizes.Lookup(); !given || must(all.Key(&o))(t) == absent {
		t.Error("an empty list counts as absent")
	}
	o.Sizes.Clear()
	if _, given := o.Sizes.Lookup(); given || must(all.Key(&o))(t) != absent {
		t.Error("a cleared list counts as given")
	}
}

// refusedEverywhere checks each route by which a struct can leave the program.
func refusedEverywhere[T any](t *testing.T, d *pipeline.Definition[T], o *T, want string) {
	t.Helper()
	_, err := d.Hash(o)
	wantError(t, err, want)
	_, err = d.Key(o)
	wantError(t, err, want)
	_, err = d.Text(o)
	wantError(t, err, want)
	_, err = pipeline.Build(func(b *pipeline.Builder) { b.Add(d.With(o)) })
	wantError(t, err, want)
}

func TestSetIsCheckedOnUse(t *testing.T) {
	for want, spoil := range map[string]func(*everything){
		"never initialised":           func(o *everything) { *o = everything{} },
		"`size` of pipeline_test.inn": func(o *everything) { o.Inner.Set(inner{}) },
		"out of range for `count`":    func(o *everything) { o.Count.Set(65) },
		"one of none, some":           func(o *everything) { o.Level.Set("much") },
		"is not optional":             func(o *everything) { o.Label.Clear() },
	} {
		o := all.New()
		spoil(&o)
		refusedEverywhere(t, all, &o, want)
	}
	refusedEverywhere(t, all, nil, "are nil")

	// These options take the quick route of Hash.
	for want, spoil := range map[string]func(*jitrt.Options){
		"never initialised": func(o *jitrt.Options) { *o = jitrt.Options{} },
		"out of range":      func(o *jitrt.Options) { o.VectorSize.Set(0) },
		"must be a multipl": func(o *jitrt.Options) { o.Vectorize.Set(true); o.VectorSize.Set(5) },
	} {
		o := jitrt.Pipeline.New()
		spoil(&o)
		refusedEverywhere(t, jitrt.Pipeline, &o, want)
	}
}

type unspeakable struct{ refuse bool }

func (u *unspeakable) UnmarshalText([]byte) error { return nil }

func (u *unspeakable) MarshalText() ([]byte, error) {
	if u.refuse {
		return nil, errors.New("no words")
	}
	return nil, nil
}

func TestValueWithoutText(t *testing.T) {
	type options struct {
		Value pipeline.Option[unspeakable] `opt:"value"`
	}
	d := pipeline.MustDefine[options](pipeline.Info{Name: "p"}, nil)
	o := d.New()
	o.Value.Set(unspeakable{refuse: true})
	refusedEverywhere(t, d, &o, "no words")
}

func TestRequired(t *testing.T) {
	type options struct {
		Target pipeline.Option[string] `opt:"target,required"`
	}
	d := pipeline.MustDefine[options](pipeline.Info{Name: "p"}, nil)
	o := d.New()
	refusedEverywhere(t, d, &o, "`target` is required")
	_, err := d.Parse("p")
	wantError(t, err, "`target` is required")
	_, err = pipeline.Build(func(b *pipeline.Builder) { b.Add(d) })
	wantError(t, err, "`target` is required")
	if o = must(d.Parse("p{target=}"))(t); must(d.Text(&o))(t) != `p{target=""}` {
		t.Error("an empty required value is lost")
	}
}

func TestUnprintableValueHasAKeyButNoText(t *testing.T) {
	for _, label := range []string{"a}b", " a", "{", "a\x00"} {
		o := all.New()
		o.Label.Set(label)
		_, err := all.Text(&o)
		wantError(t, err, "no way to write")
		must(all.Key(&o))(t)
	}
}

func TestParseTakesOnlyItsOwnName(t *testing.T) {
	for _, text := range []string{"cse", "all,all", "any(all)"} {
		_, err := all.Parse(text, pipeline.Using(registry))
		wantError(t, err, "must be `all` alone")
	}
}
