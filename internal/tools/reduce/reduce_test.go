//go:build unix

package reduce_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pipeopt/pipeopt/internal/tests/jobtest"
	"github.com/pipeopt/pipeopt/internal/tests/testenv"
	"github.com/pipeopt/pipeopt/internal/tools/bugreport"
	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/internal/tools/reduce"
	"github.com/pipeopt/pipeopt/internal/trial"
)

const (
	loopMLIR = "../trace/testdata/loop.mlir"
	loopLL   = "../trace/testdata/loop.ll"
)

// request is what the command's flags say.
type request struct {
	test    string
	timeout time.Duration
	workers int
}

func (r request) reduce(j *job.Job) (*reduce.Result, error) {
	config := reduce.Config{Workers: r.workers}
	if r.test != "" {
		config.Test = func(ctx context.Context, _, output trial.IR) (trial.Outcome, error) {
			return j.Pipe(ctx, r.test, output)
		}
	}
	return reduce.Reduce(context.Background(), j.Case(j, r.timeout), config)
}

// savedCut is a failure that has been cut before a pass, and saved.
type savedCut struct {
	*bugreport.Folder
	before int
}

// reduced reduces a job, and saves the result.
func reduced(t *testing.T, j *job.Job, r request, want string) (*reduce.Result, savedCut) {
	t.Helper()
	result, err := r.reduce(j)
	if err != nil {
		t.Fatal(err)
	}
	if want != "" && result.Pipeline.String() != want {
		t.Errorf("got %s, want %s", result.Pipeline, want)
	}
	folder, err := bugreport.Prepare(j, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	kept := trial.File(j.NewFile())
	cut, err := result.Cut(context.Background(), func(ir trial.IR) (trial.IR, error) { return kept, trial.Write(ir, kept.Path()) })
	if err != nil {
		t.Fatal(err)
	}
	rest := result.Pipeline.Without(0, cut)
	saved, err := folder.Save(context.Background(), bugreport.Failure{
		ShowsIn: result.ShowsIn, Before: kept, Small: kept, Test: r.test, Hangs: r.timeout, Pipe: [][]string{j.Words(&rest, folder.Input())},
	})
	if err != nil || !saved.Confirmed {
		t.Fatalf("%+v, %v", saved, err)
	}
	return result, savedCut{folder, cut}
}

// runSaved returns what the saved script prints, which must fail.
func runSaved(t *testing.T, saved savedCut) string {
	t.Helper()
	out, err := exec.Command("sh", saved.Script).CombinedOutput()
	if err == nil {
		t.Errorf("%s does not fail", saved.Script)
	}
	return string(out)
}

func TestOneCrashAmong128(t *testing.T) {
	t.Parallel()
	passes := make([]string, 128)
	for i := range passes {
		passes[i] = fmt.Sprintf("canonicalize{max-iterations=%d}", i+1)
	}
	passes[77] = "func.func(test-pass-crash)"
	j := jobtest.Open(t, "mlir-opt-22", loopMLIR, "-p", "builtin.module("+strings.Join(passes, ",")+")")
	reduced(t, j, request{workers: 8}, "builtin.module(test-pass-crash)")
	if t.Logf("%d runs", j.Starts()); j.Starts() > 30 {
		t.Errorf("it took %d runs", j.Starts())
	}
}

// In MLIR 22, vectorizing a tile that is no whole number of vectors gives wrong code.
func TestWrongSums(t *testing.T) {
	t.Parallel()
	runner := jobtest.Tool(t, "mlir-runner-22")
	input := filepath.Join(testenv.Root(t), "examples", "driver", "testdata", "sum.mlir")
	j := jobtest.Open(t, "mlir-opt-22", input, "-p", "builtin.module("+
		"one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},"+
		"func.func(convert-linalg-to-affine-loops,cse,affine-loop-tile{tile-size=12},affine-super-vectorize{virtual-vector-size=8}),"+
		"convert-vector-to-scf,lower-affine,convert-scf-to-cf,convert-vector-to-llvm,convert-to-llvm,reconcile-unrealized-casts)")
	test := "sum=$(" + job.Quote(runner) + ` -O0 2>/dev/null) || exit 125; test "$sum" = 2.096128e+06`
	result, saved := reduced(t, j, request{test: test}, "")

	text := result.Pipeline.String()
	guilty := result.Pipeline.Steps()[result.Guilty].Pass.Name
	if !strings.Contains(text, "affine-loop-tile") || strings.Contains(text, "cse") || guilty != "affine-super-vectorize" {
		t.Errorf("got %s, and %s is guilty", text, guilty)
	}
	if ir, err := os.ReadFile(saved.Before); err != nil || !strings.Contains(string(ir), "step 12") || strings.Contains(string(ir), "vector") {
		t.Errorf("the saved IR is not tiled and scalar: %v\n%s", err, ir)
	}
	runSaved(t, saved)
}

// Without the first pass the interpreter fails too, but with another message. The
// library lives in the process, so the IR cannot be cut between the two.
func TestAnotherErrorIsNotTheFailure(t *testing.T) {
	t.Parallel()
	library := jobtest.File(t, "library.mlir", `module attributes {transform.with_named_sequence} {
	  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
	    %wrong = transform.cast %root : !transform.any_op to !transform.op<"func.func">
	    transform.yield
	  }
	}`)
	needed := "transform-preload-library{transform-library-paths=" + library + "},transform-interpreter"
	j := jobtest.Open(t, "mlir-opt-22", loopMLIR, "-p", "builtin.module(cse,"+needed+",inline)")
	result, saved := reduced(t, j, request{}, "builtin.module("+needed+")")
	if out := runSaved(t, saved); result.Guilty != 1 || saved.before != 0 || !strings.Contains(out, "incompatible payload") {
		t.Errorf("pass %d is guilty, the cut is before %d, and the script says\n%s", result.Guilty, saved.before, out)
	}
}

func TestFatalErrorOfOpt(t *testing.T) {
	t.Parallel()
	j := jobtest.Open(t, "opt-22", loopLL, "-passes=sroa,instcombine,loop-rotate,licm,gvn")
	_, saved := reduced(t, j, request{}, "loop(licm)")
	if out := runSaved(t, saved); !strings.Contains(out, "LICM requires MemorySSA") {
		t.Errorf("the script says %s", out)
	}
}

// The two passes undo each other, so the pipeline never reaches its fixed point.
func TestHang(t *testing.T) {
	const endless = "composite-fixed-point-pass{pipeline=linalg-generalize-named-ops,linalg-specialize-generic-ops max-iterations=2000000000}"
	input := jobtest.File(t, "in.mlir", `func.func @f(%a: memref<4xf32>, %b: memref<4xf32>) {
	  linalg.exp ins(%a : memref<4xf32>) outs(%b : memref<4xf32>)
	  return
	}`)
	j := jobtest.Open(t, "mlir-opt-22", input, "-p", "builtin.module(cse,"+endless+")")
	// The limit follows a good run, so that a busy machine does not look like a hang.
	cse := j.Pipeline.First(1)
	good, err := j.Run(context.Background(), job.Run{Pipeline: &cse})
	if err != nil || !good.OK() {
		t.Fatal(good.Ending, err)
	}
	result, _ := reduced(t, j, request{timeout: max(10*good.Elapsed, 500*time.Millisecond)}, "builtin.module("+endless+")")
	if result.Failure != "the tool did not end in time" {
		t.Errorf("the failure is that %s", result.Failure)
	}
}

func TestFailingOnlySometimes(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]string{
		"at first": "! mkdir MARK",
		"later":    "mkdir MARK",
	} {
		j := jobtest.Open(t, "opt-22", loopLL, "-passes=sroa,gvn")
		test = strings.ReplaceAll(test, "MARK", job.Quote(t.TempDir()+"/mark"))
		result, err := request{test: test}.reduce(j)
		var none *reduce.NoFailure
		if result != nil || !errors.As(err, &none) || !strings.Contains(none.Reason, "only sometimes") {
			t.Errorf("%s: got %v, %v", name, result, err)
		}
	}
}
