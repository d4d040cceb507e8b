package passtree_test

import (
	"testing"

	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/pipeline"
)

var grammar = syntax.GrammarOf(pipeline.Registry{})

func parse(t testing.TB, text string) passtree.Pipeline {
	t.Helper()
	nodes, err := passtree.Parse(grammar, text)
	if err != nil {
		t.Fatal(err)
	}
	return passtree.Pipeline{Nodes: nodes}
}

func TestCutting(t *testing.T) {
	p := parse(t, "a{x=1  y={p q} url=http://h},f<e>(b<k;l>,g(c)),d")
	for _, c := range []struct {
		got  passtree.Pipeline
		want string
	}{
		{p, "a{x=1 y={p q} url=http://h},f<e>(b<k;l>,g(c)),d"},
		{p.First(0), ""},
		{p.Without(0, 1).First(1), "f<e>(b<k;l>)"},
		{p.Without(0, 2), "f<e>(g(c)),d"},
		{p.Without(0, 3), "d"},
		{p.WithSteps(p.Steps()), p.String()},
		{p.WithSteps(parse(t, "f(a),f(b),any(c),any(d)").Steps()), "f(a,b),any(c),any(d)"},
		{parse(t, "a{x=1\ny z}"), "a{x=1\ny z}"}, // to the tool, x is "1\ny"
	} {
		if c.got.String() != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("builtin.module(a{x=1 y={p q}},f(b))")
	f.Add("function<eager-inv>(gvn<>,x<a;b;>)")
	f.Fuzz(func(t *testing.T, text string) {
		nodes, err := passtree.Parse(grammar, text)
		if err != nil {
			return
		}
		p := passtree.Pipeline{Nodes: nodes}
		for n := range min(len(p.Steps()), 5) {
			if got := len(p.First(n).Steps()); got != n {
				t.Fatalf("the first %d passes of %q are %d", n, text, got)
			}
		}
	})
}
