package gen

import (
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
)

func generate(t *testing.T, c *catalog.Catalog, pkg string, names ...string) string {
	t.Helper()
	source, err := Source(catalogfile.Of(c), "", pkg, names)
	if err != nil {
		t.Fatal(err)
	}
	if again, err := format.Source([]byte(source)); err != nil || string(again) != source {
		t.Errorf("gofmt would change the package %s: %v", pkg, err)
	}
	return source
}

func hostile(t *testing.T) *catalog.Catalog {
	t.Helper()
	return catalog.MustParse(read(t, "testdata", "hostile.json"))
}

func TestCatalogTextStaysText(t *testing.T) {
	source := generate(t, hostile(t), "p")
	if printable.Text(source) != source {
		t.Error("the source holds control characters")
	}
	// go generate goes by lines, and does not know that one lies in a string.
	if directive := regexp.MustCompile(`(?m)^\s*//(\S|\s*\+build)`).FindString(source); directive != "" {
		t.Errorf("the source holds the directive %q", directive)
	}
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.ParseComments)
	if err != nil || !ast.IsGenerated(file) {
		t.Fatalf("the source is not a generated file: %v", err)
	}
	var literals []string
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			t.Errorf("the source declares the function %s", n.Name)
		case *ast.Ident:
			if n.Name == "INJECTED" {
				t.Error("text has become code")
			}
		case *ast.BasicLit:
			text, _ := strconv.Unquote(n.Value)
			literals = append(literals, text)
		}
		return true
	})
	for _, word := range model.TableOf(hostile(t)).Lookup("func").Lookup("x:y").Enum {
		if !slices.Contains(literals, word) {
			t.Errorf("no constant is %q", word)
		}
	}
	if help := `one\nfunc init() { panic("INJECTED") }\r//go:generate`; !strings.Contains(source, help) {
		t.Errorf("no comment holds %s", help)
	}
}

func TestIdentifiersDoNotDependOnTheSelection(t *testing.T) {
	all, one := generate(t, hostile(t), "p"), generate(t, hostile(t), "p", "a.b", "a.b")
	const declaration = `var AB_2 = pipeline.MustBind[ABOptions_2](Catalog, "a.b")`
	if !strings.Contains(all, declaration) || !strings.Contains(one, declaration) || strings.Count(one, "MustBind") != 1 {
		t.Errorf("the selection gives\n%s", one)
	}
}

func TestBadPackageName(t *testing.T) {
	for _, pkg := range []string{"", "_", "my-opt", "func", "p\nfunc init() {}"} {
		if _, err := Source(catalogfile.Of(hostile(t)), "", pkg, nil); err == nil || !strings.Contains(err.Error(), "cannot be the name of a package") {
			t.Errorf("%q gives %v", pkg, err)
		}
	}
}
