package cmdline

import (
	"slices"
	"testing"
)

func TestPathsAreFoundInEverySyntax(t *testing.T) {
	read := func(words ...string) *Invocation { return Tool{Family: MLIROpt}.Read("my-opt", words) }
	for word, want := range map[string][]string{
		"--table=a b/c,d=e:f (1).json":                   {"a b/c,d=e:f (1).json"},
		"--tables=a.json,b.json":                         {"a.json", "b.json"},
		"--mine=level=2 table=a.json":                    {"a.json"},
		`-p=m(mine{l={"a b.bc",'c,d.bc'} x=1},cse)`:      {"a b.bc", "c,d.bc"},
		"-p=m(inline{pipeline=mine{table=a.json}})":      {"a.json"},
		"-p=f(memprof-use<profile-filename=a.prof;x>)":   {"a.prof"},
		"-p=m(mine{paths=/usr/a.bc:/usr/b.bc\ttable=é})": {"/usr/a.bc", "/usr/b.bc", "é"},
	} {
		got := read(word).PossiblePaths()
		for _, path := range want {
			if !slices.Contains(got, path) {
				t.Errorf("%s: %q is not among %q", word, path, got)
			}
		}
	}
	if got := read("-p=module(inline)", "-o", "out", "--marker=//").PossiblePaths(); len(got) > 0 {
		t.Errorf("%q are taken for paths", got)
	}
}
