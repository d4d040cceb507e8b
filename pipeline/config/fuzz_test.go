package config_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pipeopt/pipeopt/pipeline/config"
)

// checkRoutes makes sure that loaded options keep their key through JSON and through text.
func checkRoutes(t *testing.T, options *everything) {
	t.Helper()
	key := must(all.Key(options))
	if data, err := config.Marshal(all, options); err == nil && len(data) <= 1<<20 {
		if back, _, problems := load(t, config.JSON(data)); problems != nil || must(all.Key(&back)) != key {
			t.Fatalf("%s does not read back: %v", data, problems)
		}
	}
	if text, err := all.Text(options); err == nil {
		if back, _, problems := load(t, config.Spec(text)); problems != nil || must(all.Key(&back)) != key {
			t.Fatalf("%q does not read back: %v", text, problems)
		}
	}
}

// FuzzJSON holds what is taken to what encoding/json makes of the same bytes.
func FuzzJSON(f *testing.F) {
	defaults := all.New()
	f.Add(must(config.Marshal(all, &defaults)))
	f.Add([]byte(`{"name": "\ud83d\ude00\n", "count": -7, "quick": true, "words": ["a,b", ""], "extra": {"k": "v"}}`))
	f.Add([]byte(`{"tiles": [{"width": 9}], "then": "any(split{width=5})", "ratio": "nan", "wait": "1h"}`))
	f.Add([]byte(`{"size-limit": null, "sizes": [1], "sizes": [2], "level": "O3", "big": 1e3}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		options, result, problems := load(t, config.JSON(data))
		if problems != nil {
			return
		}
		checkRoutes(t, &options)
		if !utf8.Valid(data) { // UTF-16
			return
		}
		var plain map[string]json.RawMessage
		if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &plain); err != nil {
			t.Fatalf("invalid JSON was taken: %v", err)
		}
		for name, origin := range result.Origins {
			given := plain[name] != nil || name == "count" && plain["n"] != nil || name == "fast" && plain["quick"] != nil
			if given != (origin.Layer == config.LayerConfig) {
				t.Fatalf("%s has the origin %v", name, origin)
			}
		}
		sameAsJSON(t, plain["name"], options.Name.Get())
		sameAsJSON(t, plain["big"], options.Big.Get())
		sameAsJSON(t, plain["log_all"], options.Log.Get())
	})
}

func sameAsJSON[T comparable](t *testing.T, raw json.RawMessage, got T) {
	t.Helper()
	want := got
	if err := json.Unmarshal(raw, &want); raw != nil && (err != nil || got != want) {
		t.Fatalf("%s was read as %v (%v)", raw, got, err)
	}
}

// FuzzSettings holds what is taken to a plain reading of the format.
func FuzzSettings(f *testing.F) {
	f.Add("name: a:b , count:010, fast:ON,")
	f.Add("sizes:1, sizes:-2, words:, extra:k=v, tile:width=8 height=2, then:any(cse), ratio:1e9, wait:1s")
	f.Add("name=a,,quick:")
	f.Add("name:\x000")
	f.Fuzz(func(t *testing.T, text string) {
		options, _, problems := load(t, config.Settings(text))
		if problems != nil {
			return
		}
		checkRoutes(t, &options)
		const blanks = " \t\n\v\f\r"
		name, count, sizes := "", 1, []int(nil)
		for _, pair := range strings.Split(strings.TrimPrefix(text, "\ufeff"), ",") {
			key, value, _ := strings.Cut(pair, ":")
			switch value = strings.Trim(value, blanks); strings.Trim(key, blanks) {
			case "name":
				name = value
			case "count", "n":
				count = must(strconv.Atoi(value))
			case "sizes":
				if value != "" {
					sizes = append(sizes, must(strconv.Atoi(value)))
				}
			}
		}
		if name != options.Name.Get() || count != int(options.Count.Get()) || !slices.Equal(sizes, options.Sizes.Get()) {
			t.Fatalf("got\n%s\nwant name %q, count %d, sizes %v", must(all.Key(&options)).Text(), name, count, sizes)
		}
	})
}

// FuzzFlagFile holds a flag file to the same flags on a command line, and to itself
// as Windows saves it. The file may include itself and one other.
func FuzzFlagFile(f *testing.F) {
	f.Add("# note\n--fast\n  -count=0x10\n--nolog-all\n--name=a b\n--extra=k=v,l=w\n--sizes=1,2\n--sizes=3", "")
	f.Add("--flagfile=b\n--undefok=x\n--nox\ntool other*\n--tile=width=9\n[a-z]\n--then=cse", "--words=\n--tryfromenv=big")
	f.Add("--flagfile=b,b", "--flagfile=a")
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, a, b string) {
		if strings.ContainsAny(a+b, `/\`) { // --flagfile must stay in the scratch folder
			return
		}
		inFolder(t, folder, map[string]string{"a": a, "b": b})
		summary := func(args ...string) string {
			options, _, problems := load(t, config.GFlags("tool", args))
			if problems != nil {
				return "refused"
			}
			checkRoutes(t, &options)
			return fmt.Sprint(must(all.Key(&options)).Text(), options.Log.Get())
		}
		want := summary("--flagfile=a")
		if !utf8.ValidString(a) || strings.ContainsAny(a, "\r\x00\ufeff") {
			return
		}
		if args, plain := plainFlags(a); plain && want != "refused" {
			if got := summary(args...); got != want {
				t.Fatalf("as arguments:\n%s\nas a file:\n%s", got, want)
			}
		}
		write(t, "a", "\ufeff"+strings.ReplaceAll(a, "\n", "\r\n"))
		if got := summary("--flagfile=a"); got != want {
			t.Fatalf("with a BOM and CRLF:\n%s\nwithout:\n%s", got, want)
		}
	})
}

// plainFlags returns the lines of a file that has neither sections nor trailing white space.
func plainFlags(text string) (args []string, plain bool) {
	for _, line := range strings.Split(text, "\n") {
		line = strings.TrimLeft(line, " \t\v\f")
		if line == "" || line[0] == '#' {
			continue
		}
		if line[0] != '-' || line == "--" || strings.TrimSpace(line) != line || strings.Contains(line, " ,") {
			return nil, false
		}
		args = append(args, line)
	}
	return args, true
}
