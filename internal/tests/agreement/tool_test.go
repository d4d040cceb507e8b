package agreement

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pipeopt/pipeopt/internal/tests/testenv"
	"github.com/pipeopt/pipeopt/passes/mlir"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

var upstream = sync.OnceValue(func() *pipeline.Registry {
	registry, err := pipeline.NewRegistry(mlir.V22())
	if err != nil {
		panic(err)
	}
	return registry
})

// tool is a program that runs in a scratch folder, because some passes write files.
type tool struct{ path, dir string }

func newTool(t *testing.T, name string) tool { return tool{testenv.Tool(t, name), t.TempDir()} }

func (m tool) run(t *testing.T, input string, args ...string) (stdout, stderr string, ok bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, m.path, args...)
	var out, errs bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = m.dir, strings.NewReader(input), &out, &errs
	cmd.Env = append(os.Environ(), "LLVM_DISABLE_SYMBOLIZATION=1", "LLVM_DISABLE_CRASH_REPORT=1")
	err := cmd.Run()
	var exit *exec.ExitError
	if ctx.Err() != nil || err != nil && !errors.As(err, &exit) {
		t.Fatalf("%s %q: %v", m.path, args, err)
	}
	return out.String(), errs.String(), err == nil
}

// verdict is what mlir-opt makes of a pipeline. It prints a dump exactly when it
// accepts the text.
type verdict struct{ dump, complaint string }

func (v verdict) accepts() bool { return v.dump != "" }

// judge has the pipeline built but not run: it does not fit the input's operation.
func (m tool) judge(t *testing.T, spec string) verdict {
	t.Helper()
	_, stderr, _ := m.run(t, `"zz.zz"() : () -> ()`,
		"--dump-pass-pipeline", "--allow-unregistered-dialect", "--no-implicit-module", "--pass-pipeline="+spec)
	return verdictOf(stderr)
}

func (m tool) judgeFlags(t *testing.T, args []string) verdict {
	t.Helper()
	_, stderr, _ := m.run(t, "", append([]string{"--dump-pass-pipeline"}, args...)...)
	return verdictOf(stderr)
}

func verdictOf(stderr string) verdict {
	_, dump, found := strings.Cut(stderr, " passes:\n")
	if !found {
		return verdict{complaint: stderr}
	}
	// The outer anchor closes in the first column.
	if end := strings.Index(dump, "\n)"); end >= 0 {
		dump = dump[:end+2]
	}
	return verdict{dump: dump}
}

// codeOf returns the code of the first error, or "" if err is nil.
func codeOf(t *testing.T, err error) string {
	t.Helper()
	var invalid *diag.Error
	if errors.As(err, &invalid) {
		return invalid.Diagnostics[0].Code
	}
	if err != nil {
		t.Fatalf("not a *diag.Error: %v", err)
	}
	return ""
}

func readRows[Row any](t *testing.T, path string) []Row {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var rows []Row
	for decoder := json.NewDecoder(bufio.NewReader(file)); decoder.More(); {
		var row Row
		if err := decoder.Decode(&row); err != nil {
			t.Fatal(err)
		}
		rows = append(rows, row)
	}
	if len(rows) == 0 {
		t.Fatalf("%s has no rows", path)
	}
	return rows
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}
