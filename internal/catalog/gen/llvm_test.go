package gen

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/tests/testenv"
	"github.com/pipeopt/pipeopt/passes/llvm"
)

const llvmDriver = `package main

import (
	"fmt"

	"github.com/pipeopt/pipeopt/pipeline"
)

func main() {
	level := Default.New()
	level.Level.Set(DefaultLevelO2)
	gvn := Gvn.New()
	gvn.Pre.Set(false)
	gvn.Memdep.Set(GvnMemdepMemoryssa)
	p, err := pipeline.Build(func(b *pipeline.Builder) {
		b.Add(Default.With(&level))
		b.Nest("function").Add(RequireAa, Gvn.With(&gvn))
	})
	if err != nil {
		panic(err)
	}
	fmt.Println(p.Text())
}
`

// To start at all, the program has to bind every pass of the catalog.
func TestAllOfLLVMCompilesAndBinds(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a program")
	}
	dir := t.TempDir()
	run := exec.Command("go", "run")
	for name, text := range map[string]string{"gen.go": generate(t, llvm.V22(), "main"), "main.go": llvmDriver} {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		run.Args = append(run.Args, path)
	}
	run.Dir = testenv.Root(t)
	out, err := run.CombinedOutput()
	if got := strings.TrimSpace(string(out)); got != "default<O2>,function(require<aa>,gvn<memoryssa;no-pre>) <nil>" {
		t.Errorf("%v\n%s", err, got)
	}
}
