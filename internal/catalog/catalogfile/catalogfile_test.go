package catalogfile_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/internal/tests/testenv"
)

// The built-in catalogs are indexed and not decoded, which must come to the same.
func TestIndexAgreesWithDecode(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Root(t), "passes", "*", "*-22.json"))
	if len(paths) != 2 {
		t.Fatalf("the catalogs are %s", paths)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		decoded, err := catalogfile.Decode(string(text), path)
		if err != nil {
			t.Fatal(err)
		}
		for _, table := range []*catalogfile.Table{decoded, catalogfile.Index(string(text))} {
			if table.Contents().Encode(false) != string(text) {
				t.Errorf("%s does not come back as it was", path)
			}
		}
	}
}

func TestEachLanguageHasItsOwnFields(t *testing.T) {
	for text, want := range map[string]string{
		`"passes": [{"name": "a", "anchor": "func.func"}]`:                          "MLIR 1",
		`"rules": "mlir-16", "passes": [{"name": "a"}]`:                             "MLIR 1; rules mlir-16",
		`"language": "llvm", "passes": [{"name": "a", "levels": ["loop"]}]`:         "LLVM 1; opt",
		`"language": "llvm", "passes": [{"name": "a", "from_go": true}]`:            "LLVM ",
		`"passes": [{"name": "a", "levels": ["loop"]}]`:                             "refused",
		`"passes": [{"name": "print<a>"}]`:                                          "refused",
		`"language": "llvm", "passes": [{"name": "a"}]`:                             "refused",
		`"language": "c", "passes": [{"name": "a"}]`:                                "refused",
		`"passes": [{"name": "a", "options": [{"name": "b", "type": "duration"}]}]`: "refused",
	} {
		got := "refused"
		if table, err := catalogfile.Decode(`{"format": 2, "tool": "1", `+text+`}`, "a.json"); err == nil {
			got = fmt.Sprint(table.LanguageName(), " ", table.Lookup("a").Tool)
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
