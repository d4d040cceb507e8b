package pipeline_test

import (
	"encoding"
	"encoding/json"
	"fmt"
	"log/slog"
	"math"
	"net/netip"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pipeopt/pipeopt/pipeline"
)

// filled returns options in which most differ from their defaults.
func filled(t *testing.T) everything {
	return must(all.Parse(`all{dump flag maybe=false big=-9223372036854775808 unsigned=18446744073709551615 single=0.1
		double=-inf label=null level=none wait=90s address=::1 defines=a=1,b=2 inner={size=5 tags=x} sizes= flags=1,0
		inners={size=1},{tags=y,z}}`))(t)
}

func TestOptionsPrint(t *testing.T) {
	o := filled(t)
	got := fmt.Sprintf("%v %v %v %v %v %v %v", o.Count, o.Wait, o.Address, o.Names, o.Inner, o.Defines, all.New().Maybe)
	if want := "8 1m30s ::1 [a b] {5 [x]} map[a:1 b:2] <unset>"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOptionsCompare(t *testing.T) {
	embedded := cmp.AllowUnexported(everything{})
	if diff := cmp.Diff(filled(t), filled(t), embedded); diff != "" {
		t.Error(diff)
	}
	for i, change := range []func(*everything){
		func(o *everything) { o.Maybe.Clear() },
		func(o *everything) { o.Sizes.Clear() },
		func(o *everything) { o.Names.Set("a") },
		func(o *everything) { o.Double.Set(math.NaN()) },
		func(o *everything) { o.Address.Set(netip.IPv6Unspecified()) },
		func(o *everything) { o.Inner.Set(innerDef.New()) },
		func(o *everything) { o.Defines.Set(nil) },
		func(o *everything) { o.Then.Set(parse(t, "cse")) },
	} {
		a, b := filled(t), filled(t)
		change(&a)
		if cmp.Equal(a, b, embedded) {
			t.Errorf("change %d makes no difference", i)
		}
		change(&b)
		if diff := cmp.Diff(a, b, embedded); diff != "" {
			t.Errorf("change %d: %s", i, diff)
		}
	}
}

func TestOptionsRoundTripThroughJSON(t *testing.T) {
	o := filled(t)
	data := must(json.Marshal(o))(t)
	var back everything
	if err := json.Unmarshal(data, &back); err != nil || must(all.Key(&back))(t) != must(all.Key(&o))(t) {
		t.Errorf("%s does not read back: %v", data, err)
	}

	partial := all.New()
	if err := json.Unmarshal([]byte(`{"Inner": {"Tags": ["t"]}, "Wait": "2s"}`), &partial); err != nil {
		t.Fatal(err)
	}
	if must(all.Key(&partial))(t) != keyOf(t, "all{inner={tags=t} wait=2s}") {
		t.Errorf("got %v", partial)
	}
	for _, bad := range []string{`{"Count": "8"}`, `{"Small": 300}`, `{"Sizes": [null]}`, `{"Wait": "x"}`, `{"Address": "x"}`, `{"Then": "a("}`} {
		if json.Unmarshal([]byte(bad), &partial) == nil {
			t.Errorf("%s is taken", bad)
		}
	}
	o.Label.Set("caf\xe9")
	_, err := json.Marshal(o)
	wantError(t, err, "not UTF-8")
}

func TestOptionsRoundTripThroughText(t *testing.T) {
	samples := []everything{all.New(), filled(t), all.New(), all.New()}
	samples[2].Label.Set(`"quoted"`)
	samples[2].Then.Set(parse(t, "func.func(cse)"))
	samples[3].Label.Set("12")
	for _, o := range samples {
		var back everything
		back.shared = o.shared
		for i := 1; i < reflect.TypeOf(o).NumField(); i++ {
			text := must(reflect.ValueOf(o).Field(i).Interface().(encoding.TextMarshaler).MarshalText())(t)
			if err := reflect.ValueOf(&back).Elem().Field(i).Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText(text); err != nil {
				t.Errorf("%s: %v", text, err)
			}
		}
		if diff := cmp.Diff(o, back, cmp.AllowUnexported(everything{})); diff != "" {
			t.Error(diff)
		}
	}
}

func TestStructThatEmbedsAnOptionIsNoTextType(t *testing.T) {
	type wrapper struct {
		pipeline.Option[int] `opt:"n" default:"3"`
	}
	d := pipeline.MustDefine[struct {
		W pipeline.Option[wrapper] `opt:"w"`
	}](pipeline.Info{Name: "p"}, nil)
	o := must(d.Parse("p{w={n=4}}"))(t)
	if text := must(d.Key(&o))(t).Text(); o.W.Get().Get() != 4 || !strings.Contains(text, "option n = 4") {
		t.Error(text)
	}
}

func TestKeysAndPipelinesMarshal(t *testing.T) {
	type record struct {
		Key, None pipeline.Key
		Passes    *pipeline.Pipeline
	}
	p := parse(t, "builtin.module( lower<fast>, link{cpu=x}, all{then=func.func(cse)} )")
	saved := record{Key: must(p.Key())(t), Passes: p}
	var back record
	if err := json.Unmarshal(must(json.Marshal(saved))(t), &back); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(saved, back); diff != "" {
		t.Error(diff)
	}
	if keyOf(t, fmt.Sprint(back.Passes)) != saved.Key {
		t.Errorf("%v has another key", back.Passes)
	}
	wantError(t, back.Key.UnmarshalText([]byte(saved.Key.String())), "not a key text")

	// No registry has said which files and versions a decoded pipeline depends on.
	_, err := back.Passes.Key()
	wantError(t, err, "was decoded")
	edited := must(back.Passes.Rewrite(func(s pipeline.Step) []pipeline.Element {
		if s.Kind() == pipeline.KindPass {
			s = must(s.Set("cpu", "y"))(t)
		}
		return []pipeline.Element{s}
	}))(t)
	_, err = edited.Key()
	wantError(t, err, "was decoded")
	o := all.New()
	o.Then.Set(back.Passes)
	_, err = all.Hash(&o)
	wantError(t, err, "was decoded")
}

func TestLogging(t *testing.T) {
	o := filled(t)
	key := keyOf(t, "cse", pipeline.Part("token", "secret"))
	var text, structured strings.Builder
	for _, handler := range []slog.Handler{slog.NewTextHandler(&text, nil), slog.NewJSONHandler(&structured, nil)} {
		slog.New(handler).Info("", "key", key, "passes", parse(t, "cse"), "count", o.Count, "inner", o.Inner.Get())
	}
	if want := "key=" + key.String() + ` passes=cse count=8 inner="{Size:5 Tags:[x]}"`; !strings.Contains(text.String(), want) {
		t.Errorf("got %s", &text)
	}
	if want := `"key":"` + key.String() + `","passes":"cse","count":8,"inner":{"Size":5,"Tags":["x"]}`; !strings.Contains(structured.String(), want) {
		t.Errorf("got %s", &structured)
	}
}

func TestZeroKeyDoesNotPrintLikeAKey(t *testing.T) {
	if got := fmt.Sprint(pipeline.Key{}); got != "(no key)" {
		t.Errorf("got %s", got)
	}
}

// FuzzUnmarshalOptions holds whatever decodes to a round trip.
func FuzzUnmarshalOptions(f *testing.F) {
	f.Add(`{"Double": "nan", "Wait": "1h", "Inners": [{"Size": 1, "Tags": []}], "Then": "a(b{c=1})", "Maybe": null}`)
	f.Fuzz(func(t *testing.T, data string) {
		o, back := all.New(), all.New()
		if json.Unmarshal([]byte(data), &o) != nil {
			return
		}
		written, err := json.Marshal(o)
		if err != nil {
			return
		}
		if err := json.Unmarshal(written, &back); err != nil || string(must(json.Marshal(back))(t)) != string(written) {
			t.Errorf("%s does not read back: %v", written, err)
		}
	})
}
