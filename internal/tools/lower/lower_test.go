package lower_test

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/internal/tests/jobtest"
	"github.com/pipeopt/pipeopt/internal/tests/testenv"
	"github.com/pipeopt/pipeopt/internal/tools/instrument"
	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/internal/tools/lower"
	"github.com/pipeopt/pipeopt/internal/tools/prove"
	"github.com/pipeopt/pipeopt/internal/trial"
	"github.com/pipeopt/pipeopt/pipeline"
)

func search(t *testing.T, tool, ir string, to []string, passes ...string) (*job.Job, *lower.Result) {
	t.Helper()
	ctx := context.Background()
	j, err := job.Open(ctx, append([]string{jobtest.Tool(t, tool), jobtest.File(t, "in.mlir", ir)}, passes...),
		job.Options{Grammar: syntax.GrammarOf(pipeline.Registry{}), MayLackPasses: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(j.Close)
	compiler, err := instrument.Compiler(ctx, j)
	if err != nil {
		t.Fatal(err)
	}
	save := func(name, text string) (string, error) { return jobtest.File(t, name+" script.mlir", text), nil }
	result, err := lower.Search(ctx, j.Case(compiler, 0), lower.Config{To: to, Prove: prove.For(j, to), SaveScript: save})
	if err != nil {
		t.Fatal(err)
	}
	return j, result
}

var llvm = []string{"llvm"}

func programs(t *testing.T) []txtar.File {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/programs.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

func TestLoweredProgramsPrintWhatTheyShould(t *testing.T) {
	for _, program := range programs(t) {
		words := strings.Fields(program.Name)
		for _, release := range []string{"19", "22"} {
			if len(words) > 2 && words[2] != release {
				continue
			}
			t.Run(words[0]+" "+release, func(t *testing.T) {
				if release == "19" && len(words) == 2 {
					testenv.Lengthy(t)
				}
				t.Parallel()
				j, result := search(t, "mlir-opt-"+release, string(program.Data), llvm)
				if !result.Lowered() || !result.Shortest || result.Unchecked != nil {
					t.Fatalf("got %+v", result)
				}
				lowered, err := j.Try(context.Background(), result.Pipeline, nil)
				if err != nil {
					t.Fatal(err)
				}
				run := []string{j.Companion("mlir-runner", "mlir-cpu-runner"), "-O0", "--entry-point-result=void"}
				for _, library := range prove.Libraries(j) {
					if library.IsRuntime() {
						run = append(run, "--shared-libs="+library.Path)
					}
				}
				ran, err := j.RunCompanion(context.Background(), lowered.IR, run...)
				if printed, _ := trial.Read(ran.IR); err != nil || strings.Join(strings.Fields(string(printed)), "") != words[1] {
					t.Errorf("after %s it prints %q (%v)\n%s", result.Pipeline, printed, err, ran.Messages)
				}
			})
		}
	}
}

func TestNoAddedPassCanBeLeftOut(t *testing.T) {
	t.Parallel()
	j, result := search(t, "mlir-opt-22", string(programs(t)[0].Data), llvm)
	translate := j.Companion("mlir-translate")
	for i, pass := range result.Passes {
		outcome, err := j.Try(context.Background(), result.Pipeline.Without(i, i+1), nil)
		if err == nil && outcome.OK() {
			outcome, err = j.RunCompanion(context.Background(), outcome.IR, translate, "--mlir-to-llvmir")
		}
		if err != nil || outcome.OK() {
			t.Errorf("%s does not need %s (%v)", result.Pipeline, pass, err)
		}
	}
}

func TestTableAgreesWithTheTools(t *testing.T) {
	listed := map[string]bool{}
	var all []string
	for _, tool := range []string{"mlir-opt-19", "mlir-opt-22"} {
		j := jobtest.Open(t, tool, jobtest.File(t, "in.mlir", "func.func @f() { return }"), "--cse")
		help, err := j.Help(context.Background())
		if err != nil {
			t.Fatal(err)
		}
		var rows []lower.Known
		rows, all = lower.KnownPasses(help.Passes)
		for _, row := range rows {
			listed[row.Pass] = true
			if said, err := exec.Command(tool, j.Input().Path(), "-p", "builtin.module("+row.Text+")").CombinedOutput(); err != nil && !row.Scripted {
				t.Errorf("%s cannot run %s: %s", tool, row.Text, said)
			}
		}
	}
	for _, pass := range all {
		if !listed[pass] {
			t.Errorf("neither tool has %s with its options", pass)
		}
	}
}

func TestOwnPassesAreKeptWhereTheyCanBe(t *testing.T) {
	matmul := string(programs(t)[0].Data)
	for passes, want := range map[string]string{
		"--convert-linalg-to-affine-loops --affine-loop-tile=tile-size=2": "convert-linalg-to-affine-loops,func.func(affine-loop-tile{tile-size=2}),lower-affine",
		"--one-shot-bufferize --cse --convert-linalg-to-std":              "(one-shot-bufferize,cse,",
	} {
		t.Run(passes, func(t *testing.T) {
			t.Parallel()
			_, result := search(t, "mlir-opt-22", matmul, llvm, strings.Fields(passes)...)
			cannotLink := strings.Contains(passes, "to-std")
			if !result.Lowered() || !strings.Contains(result.Pipeline.String(), want) || (len(result.Dropped) == 1) != cannotLink {
				t.Errorf("got %s, without %v", result.Pipeline, result.Dropped)
			}
		})
	}
}

const allocation = `func.func @f(%x: f32, %i: index) -> f32 {
  %m = memref.alloc() : memref<4xf32>
  memref.store %x, %m[%i] : memref<4xf32>
  %v = memref.load %m[%i] : memref<4xf32>
  return %v : f32
}`

func TestOtherTargets(t *testing.T) {
	testenv.Tool(t, "c++")
	for _, c := range []struct{ tool, ir, to, want string }{
		{"mlir-opt-19", allocation, "emitc", "promote-buffers-to-stack"},
		{"mlir-opt-22", allocation, "emitc", "promote-buffers-to-stack"},
		{"mlir-opt-22", string(programs(t)[0].Data), "affine,arith,memref,func,vector", "convert-linalg-to-affine-loops"},
	} {
		t.Run(c.tool+" "+c.to, func(t *testing.T) {
			t.Parallel()
			_, result := search(t, c.tool, c.ir, strings.Split(c.to, ","))
			if !result.Lowered() || !strings.Contains(result.Pipeline.String(), c.want) || strings.Contains(result.Checked, "compiles") != (c.to == "emitc") {
				t.Errorf("got %+v", result)
			}
		})
	}
}

func TestNoFalseSuccess(t *testing.T) {
	for ir, want := range map[string]string{
		"module { module { llvm.func @f() { llvm.return } } }": "leaves out the function `f`",
		`emitc.include "a.h"`: "emitc.include",
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			if _, result := search(t, "mlir-opt-22", ir, llvm); result.Lowered() || !strings.Contains(fmt.Sprint(result.Problem, result.Left), want) {
				t.Errorf("got %+v", result)
			}
		})
	}
}

func TestPassesOfAProjectAreLearnt(t *testing.T) {
	t.Parallel()
	source := jobtest.File(t, "a.f90", "subroutine fill(n, y)\n integer :: n, i\n real :: y(n)\n do i = 1, n\n  y(i) = i\n end do\nend subroutine\n")
	fir, err := exec.Command(jobtest.Tool(t, "flang-22"), "-fc1", "-emit-fir", source, "-o", "-").Output()
	if err != nil {
		t.Fatal(err)
	}
	if _, result := search(t, "fir-opt-22", string(fir), llvm); !result.Lowered() || result.Checked == "" {
		t.Errorf("got %+v", result)
	}
}
