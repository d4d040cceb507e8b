package trace

import (
	"context"
	"fmt"
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/tests/jobtest"
	"github.com/pipeopt/pipeopt/internal/tools/instrument"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// Its first loop is dead, and its second can be unrolled. opt prints nothing after either change.
const loops = `
define internal i32 @twice(i32 %x) {
  %y = add i32 %x, %x
  ret i32 %y
}
define i32 @lazy(i32 %x) noinline optnone {
  %y = add i32 %x, 0
  ret i32 %y
}
define i32 @"two loops"(ptr %p, i32 %x) mustprogress {
entry:
  br label %dead
dead:
  %i = phi i32 [ 0, %entry ], [ %i1, %dead ]
  %i1 = add nsw i32 %i, 1
  %more = icmp slt i32 %i1, 1000
  br i1 %more, label %dead, label %short
short:
  %j = phi i32 [ 0, %dead ], [ %j1, %short ]
  %v = load volatile i32, ptr %p
  %j1 = add i32 %j, 1
  %again = icmp slt i32 %j1, 3
  br i1 %again, label %short, label %end
end:
  %r = call i32 @twice(i32 %v)
  ret i32 %r
}
`

func TestOptCreditsEachChange(t *testing.T) {
	for _, tool := range []string{"opt-19", "opt-22"} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			j := jobtest.Open(t, tool, jobtest.File(t, "in.ll", loops), "-passes=function(loop(loop-deletion,loop-unroll-full),instsimplify),cgscc(inline),verify")
			report := traced(t, j)
			var got []string
			for _, pass := range report.Passes {
				got = append(got, fmt.Sprint(pass.Pass.Name, pass.Implied, pass.Functions, pass.Came()["load"], pass.Went()["define"]))
			}
			want := []string{
				"loop-simplifytrue [two loops] 0 0", "lcssatrue [two loops] 0 0", "loop-deletionfalse [two loops] 0 0", "loop-unroll-fullfalse [two loops] 2 0",
				"instsimplifyfalse [] 0 0", "inlinefalse [twice two loops] 0 1", "verifyfalse [] 0 0",
			}
			if !slices.Equal(got, want) || j.Starts() > 4 || len(report.Notes) != 1 || !strings.Contains(report.Notes[0], "`optnone`, as these are: lazy.") {
				t.Errorf("after %d starts: %q %q", j.Starts(), got, report.Notes)
			}
			if len(report.With(NeverRan)) > 0 {
				t.Error(rows(report))
			}
		})
	}
}

func TestOptAgreesWithItsOwnReport(t *testing.T) {
	t.Parallel()
	input := jobtest.File(t, "in.ll", loops)
	for _, level := range []string{"-O1", "-O3"} {
		j := jobtest.Open(t, "opt-22", input, level)
		report := traced(t, j)
		starts := j.Starts()
		log, err := exec.Command("opt-22", input, level, "-print-changed=quiet", "-disable-output").CombinedOutput()
		if err != nil {
			t.Fatal(err)
		}
		for class, name := range map[string]string{"InstCombinePass": "instcombine", "SimplifyCFGPass": "simplifycfg", "LCSSAPass": "lcssa", "LoopSimplifyPass": "loop-simplify"} {
			want := len(regexp.MustCompile(`IR Dump After `+class+` on `).FindAll(log, -1))
			for _, pass := range report.Passes {
				if pass.Pass.Name == name {
					want -= len(pass.Functions)
				}
			}
			if want != 0 {
				t.Errorf("%s: the changes by %s are off by %d", level, name, want)
			}
		}
		compiler, _ := instrument.Compiler(context.Background(), j)
		output, err := j.Case(compiler, 0).Control(context.Background())
		if err != nil {
			t.Fatal(err)
		}
		if ops, err := compiler.(trial.Counter).Count(context.Background(), trial.Case{}, output.IR); err != nil || !maps.Equal(ops, report.Last().Ops) || starts > 3 {
			t.Errorf("%s: after %d starts, the rows add up to %v, and the output has %v (%v)", level, starts, report.Last().Ops, ops, err)
		}
	}
}

func TestOptCrashes(t *testing.T) {
	t.Parallel()
	report := traced(t, jobtest.Open(t, "opt-22", jobtest.File(t, "in.ll", loops), "-passes=function(lcssa),function(loop(licm)),globaldce"))
	if got := rows(report); !strings.HasSuffix(got, "licm: failed") || !strings.HasPrefix(report.ShortMessages(), "LLVM ERROR: LICM requires") {
		t.Errorf("%s\n%s", got, report.ShortMessages())
	}
}

// The callee is inlined at -O2 and not at -Oz, by a threshold that opt does not print.
func TestLevelsKeepTheirThresholds(t *testing.T) {
	t.Parallel()
	input := jobtest.File(t, "in.ll", "define void @callee(ptr %p) {\n"+strings.Repeat("  store volatile i32 1, ptr %p\n", 25)+
		"  ret void\n}\ndefine void @caller(ptr %p) {\n  call void @callee(ptr %p)\n  ret void\n}\n")
	for level, stores := range map[string]int{"-O2": 50, "-Os": 25, "-Oz": 25} {
		if report := traced(t, jobtest.Open(t, "opt-22", input, level)); report.Folded || report.Last().Ops["store"] != stores {
			t.Errorf("%s gives %v in %d rows", level, report.Last().Ops, len(report.Passes))
		}
	}
}
