package llvm_test

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/pipeopt/pipeopt/internal/tests/testenv"
	"github.com/pipeopt/pipeopt/internal/tools/process"
	"github.com/pipeopt/pipeopt/passes/llvm"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/catalog"
)

func registryOf(t testing.TB, sources ...pipeline.Source) *pipeline.Registry {
	t.Helper()
	registry, err := pipeline.NewRegistry(sources...)
	if err != nil {
		t.Fatal(err)
	}
	return registry
}

// opt is one release of the real tool, with its built-in catalog.
type opt struct {
	t        *testing.T
	path     string
	scratch  process.Scratch
	catalog  *catalog.Catalog
	registry *pipeline.Registry
}

func newOpt(t *testing.T, release string) *opt {
	t.Helper()
	if testing.Short() {
		t.Skip("it starts opt")
	}
	builtin, _ := llvm.Lookup("llvm-" + release)
	return &opt{t, testenv.Tool(t, "opt-"+release), process.Scratch{Dir: t.TempDir()}, builtin, registryOf(t, builtin)}
}

func eachRelease(t *testing.T, test func(*testing.T, *opt)) {
	t.Parallel()
	for _, release := range []string{"19", "22"} {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			test(t, newOpt(t, release))
		})
	}
}

func (o *opt) run(input string, args ...string) process.Result {
	o.t.Helper()
	command := process.Command{Path: o.path, Args: args, Stdin: strings.NewReader(input), Env: process.NoBacktrace(), Timeout: time.Minute}
	result, err := process.Run(context.Background(), o.scratch.Confine(command))
	if err != nil {
		o.t.Fatal(err)
	}
	return result
}

// print returns the pipeline that opt builds from a text, or "" and why it refuses.
// The status does not tell, because opt also fails if it cannot read its own print.
func (o *opt) print(spec string) (printed, why string) {
	o.t.Helper()
	result := o.run("", "-mtriple=x86_64-unknown-linux-gnu", "-print-pipeline-passes", "-disable-verify", "-disable-output", "-passes="+spec)
	why, _, _ = strings.Cut(string(result.Stderr), "\n")
	return strings.TrimSpace(string(result.Stdout)), why
}

// compilation is what comes of the sample: the IR, and each pass and analysis that ran.
type compilation struct {
	ok        bool
	ir, trace string
}

func (o *opt) compile(spec string) compilation {
	o.t.Helper()
	sample, err := os.ReadFile("testdata/sample.ll")
	if err != nil {
		o.t.Fatal(err)
	}
	result := o.run(string(sample), "-S", "-debug-pass-manager", "-passes="+spec)
	var trace strings.Builder
	for _, line := range strings.SplitAfter(string(result.Stderr), "\n") {
		if strings.HasPrefix(line, "Running ") {
			trace.WriteString(line)
		}
	}
	return compilation{result.OK(), string(result.Stdout), trace.String()}
}
