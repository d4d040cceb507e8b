package migration_test

import (
	"strings"
	"testing"
)

// Each row follows one piece of advice. The sign is what the old pipeline's output has,
// and what that of the advice must have too.
func TestAdviceWorks(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts real tools")
	}
	const oneShot = "one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map}"
	inputs := readInputs(t)
	for _, c := range []struct {
		from                      int
		input, old, advised, sign string
	}{
		{19, "identity", "func-bufferize", oneShot, "@f(%arg0: memref<4xf32>) -> memref<4xf32>"},
		{17, "identity", "func.func(tensor-bufferize)", oneShot, "memref.store"},
		{19, "wide", "math-legalize-to-f32", "math-extend-to-supported-types{extra-types=f80,f128}", "math.sin %arg0 : f128"},
		{19, "half", "math-legalize-to-f32", "math-extend-to-supported-types", "arith.extf"},
		{19, "branch", "convert-func-to-llvm", "convert-func-to-llvm,convert-arith-to-llvm,convert-cf-to-llvm", "llvm.cond_br"},
		{20, "transpose", "convert-vector-to-llvm,convert-arith-to-llvm", "convert-vector-to-llvm,convert-ub-to-llvm", "llvm.mlir."},
		{17, "vector-print", "convert-vector-to-llvm", "convert-vector-to-scf,convert-vector-to-llvm", "llvm.call @printF32"},
		{19, "thread-id", "gpu.module(convert-gpu-to-llvm-spv)", "gpu.module(convert-gpu-to-llvm-spv{use-64bit-index})", "i64 to index"},
		{19, "add", "tosa-validate{profile=bi}", "tosa-attach-target{profiles=pro_int},tosa-validate", "tosa.add"},
		{19, "add", "tosa-validate{level=none}", "tosa-attach-target{level=none profiles=pro_int},tosa-validate", "tosa.add"},
		{19, "allocation", "func.func(buffer-deallocation)", "buffer-deallocation-pipeline", "memref.dealloc"},
		{17, "identity", "one-shot-bufferize", "one-shot-bufferize,buffer-deallocation-pipeline", "memref.alloc"},
		{17, "branch", "convert-func-to-llvm{data-layout=e}", "set-llvm-module-datalayout{data-layout=e},convert-func-to-llvm", `llvm.data_layout = "e"`},
	} {
		t.Run(c.old, func(t *testing.T) {
			t.Parallel()
			for release, passes := range map[int]string{c.from: c.old, 22: c.advised} {
				if output := compile(t, release, inputs[c.input], "--pass-pipeline="+inModule(passes)); !strings.Contains(output, c.sign) {
					t.Errorf("release %d makes no %s of %s:\n%s", release, c.sign, passes, output)
				}
			}
		})
	}
}
