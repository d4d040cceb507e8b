package jsontree_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pipeopt/pipeopt/internal/base/jsontree"
)

// plain returns v as encoding/json would decode it.
func plain(v *jsontree.Value) any {
	switch v.Kind {
	case jsontree.Bool:
		return v.Text == "true"
	case jsontree.Number:
		return json.Number(v.Text)
	case jsontree.String:
		return v.Text
	case jsontree.Array:
		items := []any{}
		for _, item := range v.Items {
			items = append(items, plain(item))
		}
		return items
	case jsontree.Object:
		members := map[string]any{}
		for key, value := range v.Members() {
			members[key.Text] = plain(value)
		}
		return members
	}
	return nil
}

// FuzzParse holds the tree equal to what encoding/json reads, in the whole text and
// at the place of each item.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		` {"a": [1, -2.5e3, true, null], "b\"\\": {"c": "\u00e9]}"}, "a": {} } `, `[[],[ ]]`, `7`, `""`,
		``, `{"a":1,}`, `{“a”}`, `"é`, "\"\xe9\"", `{} {}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		root, problem := jsontree.Parse(text)
		if valid := json.Valid([]byte(text)) && utf8.ValidString(text); valid != (problem == nil) {
			t.Fatalf("%q gives %v", text, problem)
		}
		if problem != nil {
			if problem.At.End > len(text) {
				t.Fatalf("%q has no place %v", text, problem.At)
			}
			return
		}
		for _, v := range append([]*jsontree.Value{root}, root.Items...) {
			decoder := json.NewDecoder(strings.NewReader(text[v.At.Start:v.End]))
			decoder.UseNumber()
			var want any
			if err := decoder.Decode(&want); err != nil || !reflect.DeepEqual(plain(v), want) {
				t.Fatalf("%q at %v is %v, want %v (%v)", text, v.At, plain(v), want, err)
			}
		}
	})
}
