package agreement

import (
	"os"
	"path/filepath"
	"testing"
)

const (
	loops = `func.func @f(%a: memref<8xf32>, %b: memref<8xf32>, %x: f32) {
  affine.for %i = 0 to 8 { affine.store %x, %a[%i] : memref<8xf32> }
  affine.for %i = 0 to 8 {
    %v = affine.load %a[%i] : memref<8xf32>
    affine.store %v, %b[%i] : memref<8xf32>
  }
  return
}`
	sparse = `#Sparse = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
func.func @f(%v: tensor<8xf32, #Sparse>) -> index {
  %n = sparse_tensor.number_of_entries %v : tensor<8xf32, #Sparse>
  return %n : index
}`
)

// Each pair has one and the same dump, so a key made of the dump would be wrong.
func TestPairsWithOneDump(t *testing.T) {
	m := newTool(t, "mlir-opt-22")
	a, b, c := filepath.Join(m.dir, "a"), filepath.Join(m.dir, "b"), filepath.Join(m.dir, "c")
	for _, path := range []string{a, b, c, a + "," + b} {
		if err := os.MkdirAll(path, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for _, pair := range []struct {
		a, b, input  string
		otherOutputs bool // on this input
	}{
		{"func.func(affine-loop-unroll{unroll-factor=-1})", "func.func(affine-loop-unroll{unroll-factor=-1 unroll-full-threshold=1})", loops, true},
		{"sparsifier{enable-runtime-library=true}", "sparsifier{enable-runtime-library=false}", sparse, true},
		{`nvvm-attach-target{l={"` + a + "," + b + `",` + c + "}}", "nvvm-attach-target{l=" + a + "," + b + "," + c + "}", "gpu.module @g {}", true},
		{"affine-loop-fusion{compute-tolerance=0.3}", "affine-loop-fusion{compute-tolerance=0.30000001}", loops, false},
	} {
		var dumps, keys, outputs [2]string
		for i, spec := range []string{"builtin.module(" + pair.a + ")", "builtin.module(" + pair.b + ")"} {
			p := must(upstream().Parse(spec))(t)
			dumps[i], keys[i], outputs[i] = m.judge(t, spec).dump, must(p.Key())(t).String(), m.compile(t, pair.input, spec)
			if text := must(p.Text())(t); m.compile(t, pair.input, text) != outputs[i] {
				t.Errorf("%s compiles differently from %s", text, spec)
			}
		}
		if dumps[0] != dumps[1] || keys[0] == keys[1] || (outputs[0] != outputs[1]) != pair.otherOutputs {
			t.Errorf("%s and %s:\ndumps %q\nkeys %q\noutputs %q", pair.a, pair.b, dumps, keys, outputs)
		}
	}
}

func (m tool) compile(t *testing.T, input, spec string) string {
	t.Helper()
	output, stderr, ok := m.run(t, input, "--pass-pipeline="+spec)
	if !ok {
		t.Fatalf("%s: %s", spec, stderr)
	}
	return output
}
