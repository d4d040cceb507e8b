package api

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite testdata/api.txt")

const (
	root      = "../../.."
	record    = root + "/testdata/api.txt"
	module    = "github.com/pipeopt/pipeopt/"
	coreLimit = 110 // a little more than package flag has
)

func TestAPI(t *testing.T) {
	// Go reruns a test only if a file or folder that the test itself read has
	// changed. Listing a folder covers the sizes and dates of its files.
	err := filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}

	var current []string
	coreNames := 0
	for _, pkg := range loadPublic(t, root) {
		path, api := strings.TrimPrefix(pkg.Path(), module), list(pkg)
		if path == "pipeline" {
			coreNames = api.names
		}
		for _, line := range api.lines {
			current = append(current, path+": "+line)
		}
	}
	t.Logf("package pipeline exports %d names", coreNames)
	if coreNames == 0 || coreNames > coreLimit {
		t.Errorf("package pipeline must export from 1 to %d names", coreLimit)
	}

	slices.Sort(current)
	if *update {
		if err := os.WriteFile(record, []byte(strings.Join(current, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	text, err := os.ReadFile(record)
	if err != nil {
		t.Fatal(err)
	}
	recorded := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\r' || r == '\n' })
	if gone := without(recorded, current); len(gone) > 0 {
		t.Errorf("removed or changed, which breaks users' programs:\n%s", strings.Join(gone, "\n"))
	}
	if added := without(current, recorded); len(added) > 0 {
		t.Errorf("not recorded; to promise these for good, run `go test ./internal/tests/api -update`:\n%s", strings.Join(added, "\n"))
	}
}

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}

func listSource(t *testing.T, source string) *listing {
	t.Helper()
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "p.go", "package p;"+source, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := new(types.Config).Check("p", files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return list(pkg)
}

func TestWhatCountsAsABreak(t *testing.T) {
	for _, c := range []struct {
		before, after string
		breaks        bool
	}{
		{"func F()", "func f()", true},
		{"func F(int)", "func F(int64)", true},
		{"func F(...int)", "func F([]int)", true},
		{"func F() int", "func F() (int, error)", true},
		{"func F[T any]() {}", "func F[T comparable]() {}", true},
		{"const C = 1", "const C = 2", true},
		{"var V int", "var V uint", true},
		{"type T int", "type T string", true},
		{"type T int", "type T = int", true},
		{"type T struct{ A int }", "type T struct{ B int }", true},
		{"type T struct{ A int }", "type T struct{ A uint }", true},
		{"type T struct{ a int }", "type T struct{ a []int }", true},
		{"type T struct{ *e }; type e struct{ *e; A int }", "type T struct{ *e }; type e struct{}", true},
		{"type T struct{ e }; type e int; func (e) M()", "type T struct{ e }; type e int", true},
		{"type T[E any] struct{ A E }", "type T[E any] struct{ A *E }", true},
		{"type T int; func (T) M()", "type T int; func (*T) M()", true},
		{"type I interface{ M() }", "type I interface{ M(); N() }", true},
		{"type I interface{ M() }", "type I interface{ M(); n() }", true},
		{"type I interface{ int | uint }", "type I interface{ int }", true},
		{"type I interface{ m() }", "type I interface{ m(); N() }", false},
		{"func F(a int, f func(b int))", "func F(x int, f func(y int))", false},
		{"type T struct{ A, b int }", "type T struct{ c, B, A int }", false},
	} {
		gone := without(listSource(t, c.before).lines, listSource(t, c.after).lines)
		if len(gone) > 0 != c.breaks {
			t.Errorf("%s → %s: lost %q, want a break: %v", c.before, c.after, gone, c.breaks)
		}
	}
}

func TestWhatCountsAsAName(t *testing.T) {
	const source = `const C, c = 1, 2; var V int; func F(); type I interface{ M() }
		type T struct{ A int }; func (T) M(); func (*T) N(); func (T) m()`
	if got := listSource(t, source).names; got != 7 {
		t.Errorf("got %d names, want C, V, F, I, T and T's two methods", got)
	}
}
