package mlir_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/catalog/catalogfile"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
)

// A new release fails this test until each of its new text options has been judged.
func TestEveryTextOptionIsMarkedOrListedAsPlain(t *testing.T) {
	data, err := os.ReadFile("testdata/unmarked.txt")
	if err != nil {
		t.Fatal(err)
	}
	used := map[string]bool{}
	for _, line := range strings.Split(string(data), "\n") {
		if words := strings.Fields(line); len(words) > 0 && words[0] != "#" {
			for _, option := range words[1:] {
				used[words[0]+" "+option] = false
			}
		}
	}
	for _, name := range mlir.Names() {
		c, _ := mlir.Lookup(name)
		for _, e := range catalogfile.Of(c).Contents().Entries {
			for _, f := range e.Fields {
				id := e.Name + " " + f.Name
				_, plain := used[id]
				if marked := f.File || f.HoldsPipeline || f.Host != nil; catalogfile.Markable(f) && marked == plain {
					t.Errorf("%s: %s must be either in internal/catalog/probe/marks.go or in testdata/unmarked.txt", name, id)
				}
				if plain {
					used[id] = true
				}
			}
		}
	}
	for id, found := range used {
		if !found {
			t.Errorf("no catalog has %s", id)
		}
	}
}

func keyOf(t *testing.T, spec string) (pipeline.Key, error) {
	t.Helper()
	registry, err := pipeline.NewRegistry(mlir.V22())
	if err != nil {
		t.Fatal(err)
	}
	p, err := registry.Parse(spec)
	if err != nil {
		t.Fatal(err)
	}
	return p.Key()
}

func TestInputFilesEnterTheKey(t *testing.T) {
	dir := filepath.ToSlash(t.TempDir())
	const preload = "transform-preload-library{transform-library-paths=DIR/a}"
	for _, spec := range []string{
		preload, "transform-preload-library{transform-library-paths=DIR}",
		"gpu-module-to-binary{l=DIR/a}", "gpu-module-to-binary{toolkit=DIR}",
		"nvvm-attach-target{l=DIR/a}", "rocdl-attach-target{l=DIR/a}", "xevm-attach-target{l=DIR/a}",
		"inline{default-pipeline=" + preload + "}", "inline{op-pipelines=any(" + preload + ")}",
		"test-dynamic-pipeline{dynamic-pipeline=" + preload + "}",
		"composite-fixed-point-pass{pipeline=inline{default-pipeline=" + preload + "}}",
	} {
		keys := map[pipeline.Key]bool{}
		for _, content := range []string{"one", "two"} {
			if err := os.WriteFile(dir+"/a", []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
			key, err := keyOf(t, strings.ReplaceAll(spec, "DIR", dir))
			if err != nil {
				t.Fatal(err)
			}
			keys[key] = true
		}
		if len(keys) != 2 {
			t.Errorf("%s keeps its key when the file changes", spec)
		}
	}
}

func TestNativeTargetGivesNoKey(t *testing.T) {
	for _, spec := range []string{
		"nvvm-attach-target{chip=native}", "sparsifier{gpu-chip=native}", "gpu-module-to-binary{opts=-arch=native}",
		"inline{default-pipeline=rocdl-attach-target{chip=native}}",
	} {
		if _, err := keyOf(t, spec); err == nil || !strings.Contains(err.Error(), "needs-host") {
			t.Errorf("%s gives %v", spec, err)
		}
	}
}
