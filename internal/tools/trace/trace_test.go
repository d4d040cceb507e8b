package trace

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/tests/jobtest"
	"github.com/pipeopt/pipeopt/internal/tools/instrument"
	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/internal/tools/lower"
	"github.com/pipeopt/pipeopt/internal/trial"
)

const loopMLIR = "testdata/loop.mlir"

func traced(t *testing.T, j *job.Job, to ...string) *Report {
	t.Helper()
	compiler, err := instrument.Compiler(context.Background(), j)
	if err != nil {
		t.Fatal(err)
	}
	report, err := Run(context.Background(), j.Case(compiler, 0), Config{Target: lower.Config{To: to}})
	if err != nil {
		t.Fatal(err)
	}
	report.Command = j.CommandLine(nil, "")
	return report
}

func rows(r *Report) string {
	var lines []string
	for _, pass := range r.Passes {
		lines = append(lines, fmt.Sprint(pass.Pass.Name, ": ", pass.Status()))
	}
	return strings.Join(lines, ", ")
}

func TestEachStepEqualsAPlainRun(t *testing.T) {
	const (
		mlir     = "builtin.module(func.func(cse,lower-affine),gpu.module(cse),inline,func.func(canonicalize{max-iterations=3}))"
		mlirRows = "cse: changed, lower-affine: changed, cse: never ran, inline: changed, canonicalize: no change"
	)
	withResource := jobtest.File(t, "in.mlir", `module @named {
	  func.func @f() -> tensor<1xi32> {
	    %unused = arith.constant 1 : i32
	    %c = arith.constant dense_resource<blob> : tensor<1xi32>
	    return %c : tensor<1xi32>
	  }
	}
	{-# dialect_resources: { builtin: { blob: "0x0400000007000000" } } #-}`)
	for _, c := range []struct {
		name, tool, input, pipeline, want string
		flags                             []string
		mostStarts                        int
	}{
		{"in one run", "mlir-opt-22", loopMLIR, mlir, mlirRows, nil, 4},
		{"an older release", "mlir-opt-19", loopMLIR, mlir, mlirRows, nil, 4},
		{"a downstream tool", "fir-opt-22", loopMLIR, "builtin.module(func.func(cse),inline)", "cse: changed, inline: changed", nil, 4},
		{"by prefixes", "mlir-opt-16", loopMLIR, mlir, mlirRows, nil, 15},
		{"resources and locations", "mlir-opt-22", withResource, "builtin.module(cse,strip-debuginfo)",
			"cse: changed, strip-debuginfo: changed", []string{"--mlir-print-debuginfo"}, 4},
		{"the barrier itself", "mlir-opt-22", loopMLIR, "builtin.module(print-op-stats,cse)", "print-op-stats: no change, cse: changed", nil, 10},
		{"opt", "opt-22", "testdata/loop.ll", "sroa,dce,lcssa,loop-mssa(licm),loop-deletion", "sroa: changed, dce: no change, lcssa: changed, licm: changed, loop-deletion: no change", []string{"-S"}, 3},
		{"opt without loops", "opt-19", jobtest.File(t, "in.ll", "define void @f() { ret void }"), "cgscc(inline,function(loop(indvars)))",
			"inline: no change, indvars: never ran", []string{"-S"}, 6},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			j := jobtest.Open(t, c.tool, append([]string{c.input, "-p", c.pipeline}, c.flags...)...)
			report := traced(t, j)
			if rows(report) != c.want || len(report.Notes) > 0 || j.Starts() > c.mostStarts {
				t.Fatalf("after %d starts: %s %s", j.Starts(), rows(report), report.Notes)
			}
			dir := t.TempDir()
			if err := report.Dump(context.Background(), dir, j.Extension(), j.Protect); err != nil {
				t.Fatal(err)
			}
			files, _ := filepath.Glob(filepath.Join(dir, "*"))
			if len(files) != len(report.Passes)+1 {
				t.Fatalf("the files are %s", files)
			}
			for n, file := range files {
				want, err := exec.Command(c.tool, append([]string{c.input, "-p", j.Pipeline.First(n).String()}, c.flags...)...).Output()
				got, _ := os.ReadFile(file)
				if err != nil || string(got) != string(want) {
					t.Errorf("%s has\n%s\nbut the tool prints (%v)\n%s", file, got, err, want)
				}
				if n > 0 && report.Passes[n-1].Timed != report.Passes[n-1].Ran {
					t.Errorf("pass %d has ran=%v and timed=%v", n, report.Passes[n-1].Ran, report.Passes[n-1].Timed)
				}
			}
			if c.pipeline == mlir && fmt.Sprint(report.Passes[0].Changes(), report.Input.Ops.Total()) != "[math -1] 16" {
				t.Errorf("cse has %v, of %v", report.Passes[0].Changes(), report.Input.Ops)
			}
		})
	}
}

// `any` runs its passes only where all of them fit, so here cse never runs, although
// it would alone.
func TestOneRunIsNotBelievedBlindly(t *testing.T) {
	t.Parallel()
	j := jobtest.Open(t, "mlir-opt-22", loopMLIR, "-p", "builtin.module(any(convert-gpu-to-nvvm,cse))")
	if got := rows(traced(t, j)); got != "convert-gpu-to-nvvm: never ran, cse: never ran" {
		t.Error(got)
	}
}

func TestRegisteredPipelines(t *testing.T) {
	t.Parallel()
	report := traced(t, jobtest.Open(t, "mlir-opt-19", loopMLIR, "--buffer-deallocation-pipeline"))
	if len(report.Passes) < 5 || len(report.Notes) > 0 {
		t.Errorf("it is not expanded: %s %s", rows(report), report.Notes)
	}

	// The expansion drops this option.
	sparse := jobtest.File(t, "in.mlir", `#sparse = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
	func.func @f(%a: tensor<8xf32, #sparse>) -> index {
	  %n = sparse_tensor.number_of_entries %a : tensor<8xf32, #sparse>
	  return %n : index
	}`)
	report = traced(t, jobtest.Open(t, "mlir-opt-22", sparse, "--sparsifier=enable-runtime-library=true"))
	if rows(report) != "sparsifier: changed" || len(report.Notes) != 1 {
		t.Errorf("got %s %s", rows(report), report.Notes)
	}
}

func TestRowsUpToTheFailure(t *testing.T) {
	for pass, ending := range map[string]string{
		"func.func(test-pass-crash)":             "died of SIGABRT",
		"func.func(test-pass-create-invalid-ir)": "ended with status 1",
		"affine-loop-unroll":                     "ended with status 1", // it cannot be scheduled, so no pass starts
	} {
		t.Run(pass, func(t *testing.T) {
			t.Parallel()
			pass := strings.Replace(pass, "invalid-ir", "invalid-ir{emit-invalid-ir}", 1)
			report := traced(t, jobtest.Open(t, "mlir-opt-22", loopMLIR, "-p", "builtin.module(gpu.module(cse),cse,"+pass+",inline)"))
			if report.Failure == nil || report.Failure.Pass.String() != pass || report.Failure.Ending.String() != ending {
				t.Fatalf("got %s: %s", rows(report), report.FailureText())
			}
			if !strings.HasPrefix(rows(report), "cse: never ran, cse: changed, ") || !report.Passes[1].Timed || len(report.Notes) > 0 {
				t.Errorf("got %s %s", rows(report), report.Notes)
			}
		})
	}
}

func TestWhatIsLeft(t *testing.T) {
	t.Parallel()
	j := jobtest.Open(t, "mlir-opt-22", loopMLIR, "--convert-scf-to-cf", "--lower-affine", "--convert-arith-to-llvm",
		"--finalize-memref-to-llvm", "--convert-func-to-llvm")
	lowering := traced(t, j, "llvm").Lowering
	got := map[string]string{}
	for _, l := range lowering.Left {
		got[l.Op] = fmt.Sprint(l.FromInput, l.MadeBy, l.TooEarly, l.LoweredBy[:min(len(l.LoweredBy), 1)])
	}
	for op, want := range map[string]string{
		"scf.for":   "false [1] &{0 1} [convert-scf-to-cf]",
		"math.sqrt": "true [] <nil> [convert-math-to-llvm]",
	} {
		if got[op] != want {
			t.Errorf("%s: got %s, want %s", op, got[op], want)
		}
	}
	if lowering.Mended == nil || len(lowering.MendedLeft) > 0 {
		t.Fatalf("the mended pipeline %v leaves %v", lowering.Mended, lowering.MendedLeft)
	}
	out, err := exec.Command("mlir-opt-22", loopMLIR, "--mlir-print-op-generic", "-p", lowering.Mended.String()).Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile(`"([\w.]+)"\(`).FindAllStringSubmatch(string(out), -1) {
		if op := match[1]; op != passtree.ModuleAnchor && trial.DialectOf(op) != "llvm" {
			t.Errorf("%s leaves %s", lowering.Mended, op)
		}
	}
	if j.Starts() > lowering.Tried/2 {
		t.Errorf("%d passes took %d starts", lowering.Tried, j.Starts())
	}
}

// Folding removes this operation, which must not hide the pass that is meant for it.
func TestWhatIsLeftIsDead(t *testing.T) {
	t.Parallel()
	input := jobtest.File(t, "in.mlir", "func.func @f(%x: f32) {\n%unused = math.sqrt %x : f32\nreturn\n}")
	left := traced(t, jobtest.Open(t, "mlir-opt-19", input, "--convert-func-to-llvm"), "llvm").Lowering.Left
	if len(left) != 1 || !strings.HasPrefix(fmt.Sprint(left[0].LoweredBy), "[convert-math-to-llvm ") {
		t.Errorf("got %v", left)
	}
}

// No pass makes these operations, but they cannot be lowered while they are on tensors.
func TestTooEarlyForTheInput(t *testing.T) {
	t.Parallel()
	j := jobtest.Open(t, "mlir-opt-22", "../../../examples/driver/testdata/sum.mlir", "--convert-linalg-to-loops",
		"--one-shot-bufferize=bufferize-function-boundaries", "--convert-scf-to-cf", "--convert-to-llvm", "--reconcile-unrealized-casts")
	lowering := traced(t, j, "llvm").Lowering
	want := "builtin.module(one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-loops,convert-scf-to-cf,convert-to-llvm,reconcile-unrealized-casts)"
	if fmt.Sprint(lowering.Mended) != want || len(lowering.MendedLeft) > 0 {
		t.Errorf("%v leaves %v", lowering.Mended, lowering.MendedLeft)
	}
}
