package outline_test

import (
	"maps"
	"os/exec"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/internal/base/patch"
	"github.com/pipeopt/pipeopt/internal/syntax/outline"
	"github.com/pipeopt/pipeopt/internal/tests/jobtest"
)

const mlir = `#map = affine_map<(d0) -> (d0)>
module {
  func.func private @declared(i32)
  func.func @"a b"(%i: index) {
    %0 = affine.apply #map(%i)
    return
  }
  module @inner {
    "llvm.func"() <{sym_name = "g"}> ({
    }) : () -> ()
  }
}
`

const llvm = `; ModuleID = 'a.ll'
source_filename = "a.ll"

; Function Attrs: nounwind
define void @f() #12 {
  ret void, !dbg !7
}
declare void @g()
`

func TestTexts(t *testing.T) {
	for ir, want := range map[string]map[string]string{
		mlir: {
			"a b": "  func.func @\"a b\"(%i: index) {\n    %0 = affine.apply affine_map<(d0) -> (d0)>(%i)\n    return\n  }\n",
			"g":   "    \"llvm.func\"() <{sym_name = \"g\"}> ({\n    }) : () -> ()\n",
		},
		llvm:      {"f": "; Function Attrs: nounwind\ndefine void @f() #_ {\n  ret void, !dbg !_\n}\n"},
		"prose\n": {},
	} {
		if got := outline.Texts(patch.Lines(ir)); !maps.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// Functions lie in order inside the text, and hiding numbers twice hides no more.
func FuzzFunctions(f *testing.F) {
	f.Add(mlir)
	f.Add(llvm)
	f.Fuzz(func(t *testing.T, ir string) {
		lines, end := patch.Lines(ir), 0
		texts := outline.Texts(lines)
		for _, function := range outline.Functions(lines) {
			if function.Start < end || function.End <= function.Start || function.End > len(lines) || texts[function.Name] == "" {
				t.Fatalf("%+v follows line %d of %d", function, end, len(lines))
			}
			end = function.End
		}
		if once := outline.WithoutNumbers(ir); outline.WithoutNumbers(once) != once {
			t.Errorf("%q still has a number", once)
		}
	})
}

func TestPartsAreTheTools(t *testing.T) {
	tool := jobtest.Tool(t, "mlir-opt-22")
	for _, line := range []string{"// -----", "  // ----- // why", "module @c {} // -----", "// ----", "// -----0", "//-----"} {
		ir := "module @a {}\n" + line + "\nmodule @b {}\n"
		cmd := exec.Command(tool, "--split-input-file")
		cmd.Stdin = strings.NewReader(ir)
		out, err := cmd.Output()
		if got, want := len(outline.Parts(ir)), 1+strings.Count(string(out), "\n// -----\n"); err != nil || got != want {
			t.Errorf("%q: %d parts, and the tool has %d (%v)", line, got, want, err)
		}
	}
}
