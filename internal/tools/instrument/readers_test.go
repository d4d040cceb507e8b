package instrument

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/trial"
)

func TestOperationsInLines(t *testing.T) {
	lines := []string{
		`    %0:2, %x = "a.b"(%1) ({`, `"builtin.module"() ({`, `  ^bb0(%a: i32):`, `  }) {"c.d" = 1} : () -> ()`,
		`define i32 @f() {`, `  %"a b" = tail call i32 @g()`, `  ret void`, `    i32 0, label %x`, `  ]`, `entry:`, `          cleanup`,
	}
	text := trial.Text(strings.Join(lines, "\n"))
	mlir, mlirErr := countOps(text, genericOpOf)
	llvm, llvmErr := countOps(text, instructionOf)
	if got := fmt.Sprint(mlir, llvm, mlirErr, llvmErr); got != "map[a.b:1 builtin.module:1] map[call:1 define:1 ret:1] <nil> <nil>" {
		t.Error(got)
	}
}

// The readers see the same lines however the stream is cut into writes.
func FuzzReaders(f *testing.F) {
	f.Add("Operations encountered:\n-----\n  a.b , 2\r\n    0.1 ( 1.0%)  CSE\n    0.1 (1.0%)  X\n    0.2 (2.0%)  CSE\n", 7)
	f.Add("Running pass: RequireAnalysisPass<NoOp> on f\nRunning pass: A on f\n   -----   0.5 ( 9%)  A #1\n", 60)
	f.Fuzz(func(t *testing.T, text string, cut int) {
		read := func(parts ...string) string {
			var stats statsReader
			var timing timingReader
			log := newLLVMLog()
			w := linesTo(func(line string) {
				stats.read(line)
				timing.read(line)
				log.read(line)
			})
			for _, part := range parts {
				if _, err := w.Write([]byte(part)); err != nil {
					t.Fatal(err)
				}
			}
			return fmt.Sprint(stats.tables, between(timing.timers), log.Usage)
		}
		cut = max(0, min(cut, len(text)))
		if whole, parts := read(text), read(text[:cut], text[cut:]); whole != parts {
			t.Errorf("%s and %s", whole, parts)
		}
	})
}

// Whatever opt prints, the log gives the input and a stage for each pass.
func FuzzChangeLog(f *testing.F) {
	const next = "*** IR Dump After RequireAnalysisPass<NoOpFunctionAnalysis> on f filtered out ***\n"
	const high = "*** IR Dump After RequireAnalysisPass<PassInstrumentationAnalysis> on f filtered out ***\n"
	f.Add("*** IR Dump At Start ***\n; ModuleID = 'a'\n; Function Attrs: optnone\ndefine void @f() {\n  ret void\n}\n" + high + next + next + high +
		"*** IR Dump After DCEPass on f ***\ndefine void @f() {\n  unreachable\n}\n" + next + "*** IR Pass LICMPass invalidated ***\n" +
		"*** IR Dump After NoOpModulePass on [module] ***\n" + high + next + high + next + "*** IR Dump After LCSSAPass on f ***\n; ModuleID = 'a'\n")
	f.Add("*** IR Dump At Start ***\n; ModuleID = 'a'\n*** IR Dump After DCEPass on f ***\n") // a change before the first mark
	p := passtree.Pipeline{Nodes: []passtree.Node{{Name: "function", Anchor: true, Children: []passtree.Node{
		{Name: "dce"}, {Name: "loop", Anchor: true, Children: []passtree.Node{{Name: "licm"}}},
	}}}}
	f.Fuzz(func(t *testing.T, text string) {
		log := newChangeLog(p.Steps(), nil)
		for _, line := range strings.Split(text, "\n") {
			log.read(line)
		}
		if log.endDump(); log.initial == nil {
			return
		}
		stages := slices.DeleteFunc(log.stages(p, 2, nil), func(s trial.Stage) bool { return s.Watched.Implied != nil })
		if len(stages) != 3 {
			t.Errorf("%d stages", len(stages))
		}
	})
}
