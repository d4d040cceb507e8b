package llvm_test

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/patch"
	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/internal/catalog/probe"
	"github.com/pipeopt/pipeopt/internal/tests/testenv"
	"github.com/pipeopt/pipeopt/passes/llvm"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
)

func source(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name + ".json")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestBothRoutesReadTheWholeFile(t *testing.T) {
	for _, name := range llvm.Names() {
		lazy, _ := llvm.Lookup(name)
		validated, err := catalog.Parse(source(t, name))
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range []*catalog.Catalog{lazy, validated} {
			if diff := patch.Unified(name, source(t, name), catalogfile.Of(c).Contents().Encode(false)); diff != "" {
				t.Error(diff)
			}
		}
	}
}

func TestBuiltInEqualsAFreshImport(t *testing.T) {
	for _, name := range llvm.Names() {
		t.Run(name, func(t *testing.T) {
			if name != "llvm-22" {
				testenv.Lengthy(t)
			}
			t.Parallel()
			result, err := probe.Import(context.Background(), testenv.Tool(t, strings.Replace(name, "llvm", "opt", 1)), probe.Config{Timeout: 2 * time.Minute})
			if err != nil {
				t.Fatal(err)
			}
			if diff := patch.Unified(name, source(t, name), result.Encode(false)); diff != "" {
				t.Errorf("run go generate ./passes/llvm:\n%s", diff)
			}
		})
	}
}

func TestBadCatalogs(t *testing.T) {
	for pass, want := range map[string]string{
		`{"name": "a"}`:                                                                                     "needs at least one level",
		`{"name": "a", "levels": ["block"]}`:                                                                "`block` cannot be a level",
		`{"name": "a<b", "levels": ["loop"]}`:                                                               "cannot be the name",
		`{"name": "a", "levels": ["loop"], "anchor": "x"}`:                                                  "no field `anchor`",
		`{"name": "a", "levels": ["loop"], "holds": "x"}`:                                                   "`x` is no level",
		`{"name": "a", "levels": ["loop"], "needs": "x"}`:                                                   "can only be `loop-mssa`",
		`{"name": "a", "levels": ["module"], "needs": "loop-mssa"}`:                                         "only a loop pass",
		`{"name": "a", "levels": ["loop"], "options": [{"name": "b", "type": "bool", "bare": true}]}`:       "`bare` does not go",
		`{"name": "a", "levels": ["loop"], "options": [{"name": "b", "type": "string", "only_on": true}]}`:  "`only_on` does not go",
		`{"name": "a", "levels": ["loop"], "options": [{"name": "b", "type": "string", "sign_bit": true}]}`: "`sign_bit` does not go",
	} {
		_, err := catalog.Parse(`{"format": 2, "tool": "x", "language": "llvm", "passes": [` + pass + `]}`)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", pass, err, want)
		}
	}
}
