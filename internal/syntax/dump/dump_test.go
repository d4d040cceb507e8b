package dump_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/syntax/dump"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
)

func TestFindInBothLayouts(t *testing.T) {
	want := passtree.Node{Name: "builtin.module", Anchor: true, Children: []passtree.Node{
		{Name: "func.func", Anchor: true, Children: []passtree.Node{{Name: "cse"}}},
		{Name: "a", Groups: []passtree.Group{{Options: []string{`l={x,y} s=it's (`}}}},
	}}
	for _, text := range []string{
		"builtin.module(func.func(cse),a{l={x,y} s=it's (})\n",
		"builtin.module(\n  func.func(\n    cse\n  ),\n  a{l={x,y} s=it's (}\n)\n",
	} {
		got, ok := dump.Find("warning: early\nPass Manager with 2 passes:\n" + text + "error: late\n")
		if !ok || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v", text, got, ok)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("builtin.module(func.func(cse),a{l={x,y}}) rest")
	f.Add("a(b{")
	f.Fuzz(func(t *testing.T, text string) {
		if _, rest, ok := dump.Read(text); ok && !strings.HasSuffix(text, rest) {
			t.Errorf("%q does not end in %q", text, rest)
		}
	})
}
