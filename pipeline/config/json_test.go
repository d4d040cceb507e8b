package config_test

import (
	"flag"
	"math"
	"net/netip"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/pipeopt/pipeopt/pipeline/config"
)

func TestJSON(t *testing.T) {
	table(t, fromJSON, map[string]string{
		"\ufeff {\r\n\t\"fast\" : true\r\n}\r\n":       "fast=true",
		`{"big": 18446744073709551615, "n": -0}`:       "big=18446744073709551615 count=0",
		`{"ratio": 1e-3, "wait": "90s"}`:               "ratio=0.001 wait=1m30s",
		`{"ratio": "-inf", "address": "0::1"}`:         "address=::1 ratio=-inf",
		`{"n\u0061me": "\ud83d\ude00\\ud800"}`:         `name=😀\ud800`,
		`{"words": ["a,b", "c"]}`:                      `words="a,b",c`,
		`{"extra": {"a": "1", "a": "2"}}`:              "extra=a=1 ?repeated-option",
		`{"count": 2, "count": 3}`:                     "count=3 ?repeated-option",
		`{"tiles": [{}, {"width": 5}], "then": "cse"}`: `then=cse tiles={},width=5`,
		``:                               "!empty@<json>:1:1",
		`[]`:                             "!bad-config@<json>:1:1",
		`{"fast": true,}`:                "!syntax@<json>:1:15",
		`{"fast": true`:                  "!syntax@<json>:1:13",
		`{} {}`:                          "!syntax@<json>:1:4",
		`{“fast”: true}`:                 "!syntax@<json>:1:2",
		"\f{}":                           "!syntax@<json>:1:1",
		"{\"name\": \"caf\xe9\"}":        "!encoding@<json>:1:14",
		`{"name": "\ud800"}`:             "!encoding@<json>:1:11",
		`{"fsat": true, "count": "2"}`:   "!unknown-option@<json>:1:3 !bad-value@<json>:1:25",
		`{"count": 20.00, "ratio": 2.0}`: "count=20 ratio=2",
		`{"name": "a\u00a0b"}`:           "name=a\u00a0b ?odd-character",
		`{"count": 2.0e1}`:               "!bad-value@<json>:1:11",
		`{"count": 2.5}`:                 "!bad-value@<json>:1:11",
		`{"count": null}`:                "!bad-value@<json>:1:11",
		`{"fast": 1}`:                    "!bad-value@<json>:1:10",
		`{"name": 1}`:                    "!bad-value@<json>:1:10",
		`{"sizes": "1,2"}`:               "!bad-value@<json>:1:11",
		`{"sizes": [1, null]}`:           "!bad-value@<json>:1:15",
		`{"extra": {"a": 1}}`:            "!bad-value@<json>:1:17",
		`{"tile": {"depth": 1}}`:         "!unknown-option@<json>:1:12",
		`{"tile": {"height": 9}}`:        "!invalid-options@<json>:1:12",
		`{"then": "cse,cs"}`:             "!unknown-pass@<json>:1:15",
		`{"sizes": ` + strings.Repeat("[", 20000): "!syntax@<json>:1:10010",
	})
}

func TestMarshalReadsBack(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == seed.DefValue {
		_ = seed.Value.Set("1") // any number is a seed
	}
	text := rapid.String().Filter(func(s string) bool { return !strings.Contains(s, "\x00") })
	rapid.Check(t, func(r *rapid.T) {
		o := all.New()
		o.Fast.Set(rapid.Bool().Draw(r, "fast"))
		o.Count.Set(rapid.Int32().Draw(r, "count"))
		o.Big.Set(rapid.Uint64().Draw(r, "big"))
		o.Ratio.Set(rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{math.NaN(), math.Inf(-1), math.Copysign(0, -1)})).Draw(r, "ratio"))
		o.Name.Set(text.Draw(r, "name"))
		o.Wait.Set(time.Duration(rapid.Int64().Draw(r, "wait")))
		o.Address.Set(netip.AddrFrom4([4]byte{192, 0, 2, rapid.Byte().Draw(r, "address")}))
		o.Extra.Set(rapid.MapOf(text, text).Draw(r, "extra"))
		o.Sizes.Set(rapid.SliceOf(rapid.Int()).Draw(r, "sizes")...)
		if rapid.Bool().Draw(r, "optional") {
			o.Words.Set(rapid.SliceOf(text).Draw(r, "words")...)
			o.Then.Set(must(known.Parse("func.func(split{height=2})")))
			o.Tiles.Set(o.Tile.Get(), o.Tile.Get())
		}
		data := must(config.Marshal(all, &o))
		back, _, problems := load(t, config.JSON(data))
		if problems != nil || must(all.Key(&back)) != must(all.Key(&o)) {
			r.Fatalf("%s does not read back: %v", data, problems)
		}
	})
}

func TestMarshalRefusesWhatJSONCannotCarry(t *testing.T) {
	o := all.New()
	for _, word := range []string{"caf\xe9", "a\x00"} {
		o.Words.Set("ok", word)
		if _, err := config.Marshal(all, &o); err == nil || !strings.Contains(err.Error(), "`words`") {
			t.Errorf("%q gives %v", word, err)
		}
	}
}
