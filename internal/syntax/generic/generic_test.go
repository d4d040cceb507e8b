package generic_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/syntax/generic"
	"github.com/pipeopt/pipeopt/internal/tests/jobtest"
)

// It has blocks, several results, values that are used before they are defined, aliases,
// resources, and strings that look like syntax.
const awkward = `#map = affine_map<(d0) -> (d0 + 1)>
#set = affine_set<(d0) : (d0 - 2 >= 0)>
func.func private @"odd (name"(i32) -> (i32, (i32) -> i32) attributes {note = "}) : %0 ^bb1 \22 ({"}
func.func @f(%c: i1, %a: i32, %i: index) -> i32 {
  %w = arith.constant dense_resource<blob> : tensor<1xi32>
  cf.br ^second
^first(%x: i32):
  %sum = arith.addi %x, %pair#0 : i32
  return %sum : i32
^second:
  %pair:2 = func.call @"odd (name"(%a) : (i32) -> (i32, (i32) -> i32)
  %j = affine.apply #map(%i)
  affine.if #set(%j) {
    %called = func.call_indirect %pair#1(%a) : (i32) -> i32
  }
  cf.cond_br %c, ^first(%a : i32), ^first(%pair#0 : i32)
}
{-# dialect_resources: { builtin: { blob: "0x0400000001000000" } } #-}
`

func TestTheToolReadsBackTheSameIR(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"mlir-opt-19", "mlir-opt-22"} {
		tool := jobtest.Tool(t, name)
		printed := func(ir string, flags ...string) string {
			cmd := exec.Command(tool, flags...)
			cmd.Stdin = strings.NewReader(ir)
			out, err := cmd.CombinedOutput()
			if err != nil {
				t.Fatalf("%s: %v\n%s\n%s", name, err, out, ir)
			}
			return string(out)
		}
		for _, flags := range [][]string{nil, {"--mlir-print-debuginfo"}} {
			module, err := generic.Parse(printed(awkward, append(flags, "--mlir-print-op-generic")...))
			if err != nil {
				t.Fatal(err)
			}
			clone, _ := module.Clone()
			if got, want := printed(clone.String()), printed(awkward); got != want {
				t.Errorf("%s %v: got\n%s\nwant\n%s", name, flags, got, want)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(awkward)
	f.Add(`#a = 1
"a.f"() <{sym_name = "f"}> ({
^bb0(%x: i32 loc("x")):
  %0:2 = "a.b"(%x) {k = #a} : (i32) -> (i32, i1)
  "a.br"(%0#1)[^bb1] : (i1) -> ()
^bb1:  // pred: ^bb0
  "a.return"() : () -> ()
}, {
}) : () -> ()
`)
	f.Fuzz(func(t *testing.T, text string) {
		module, err := generic.Parse(text)
		if err != nil {
			return
		}
		if clone, _ := module.Clone(); clone.String() != module.String() {
			t.Errorf("the clone is\n%s\nof\n%s", clone, module)
		}
	})
}
