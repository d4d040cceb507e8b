package passes_test

import (
	"slices"
	"strings"
	"testing"
)

func TestPassCounts(t *testing.T) {
	for spec, want := range map[string]int{
		"pipeline": 54, "pipeline{one-shot-bufferize}": 50, "pipeline{vectorize}": 60,
		"pipeline{vectorize one-shot-bufferize legalize-i1-tensors codegen-transpose}": 63,
		"tf-jitrt-specialization-pipeline":                                             3,

		"nnpa{emission-target=EmitONNXBasic}": 0, "nnpa{emission-target=EmitONNXIR}": 2,
		"nnpa{nnpa-emission-target=EmitZHighIR}": 2 + 21, "nnpa{nnpa-emission-target=EmitZHighIR host-byte-order=big}": 2 + 22,
		"nnpa{nnpa-emission-target=EmitZLowIR}": 25, "nnpa{emission-target=EmitMLIR}": 35, "nnpa": 36,
	} {
		if got := len(slices.Collect(must(builtin.Parse(spec)).Passes())); got != want {
			t.Errorf("%s has %d passes, want %d", spec, got, want)
		}
	}
}

func TestForwardedOptions(t *testing.T) {
	const (
		first  = "tf-jitrt-symbolic-shape-optimization{optimize-only-constraints=true} "
		last   = "convert-vector-to-scf{full-unroll=true} tf-jitrt-math-approximation{oplist=all}"
		toMLIR = "onnx-to-mlir-stage{target-cpu=false}"
		zhigh  = "nnpa{nnpa-emission-target=EmitZHighIR "
		onnx   = "nnpa{emission-target=EmitONNXIR nnpa-placement-heuristic="
	)
	for spec, want := range map[string]string{
		"pipeline{vector-size=16}": first + last,
		"pipeline{vectorize}":      first + "tf-jitrt-tile-reduction{reduction-2d-tile-sizes=4,4} " + last,
		"pipeline{vectorize vector-size=16 reduction-1d-tile-size=64 reduction-2d-tile-sizes=2,3}": first +
			"tf-jitrt-tile-reduction{reduction-1d-tile-size=64 reduction-2d-tile-sizes=2,3 reduction-vector-size=16} " +
			"tf-jitrt-tile-cwise{cwise-tile-size=16} tf-jitrt-tile-fill{cwise-tile-size=16} " + last,

		"nnpa{opt-level=O3 disable-recompose}": toMLIR + " onnx-hybrid-transform{recomposition=false} " +
			"onnx-to-krnl-stage{enable-cse=true opt-level=O3} krnl-to-llvm-stage{enable-cse=true}",
		onnx + "FasterOps}":        toMLIR + " device-placement{use-faster=true}",
		onnx + "FasterOpsWSU}":     toMLIR + " device-placement{use-faster-wsu=true}",
		onnx + "MuchFasterOpsWSU}": toMLIR + " device-placement{use-much-faster-wsu=true}",
		zhigh + "nnpa-load-device-placement-file=a nnpa-save-device-placement-file=b}": toMLIR +
			" device-placement{load-config-file=a save-config-file=b}",
		zhigh + "instrument-ops=x InstrumentBeforeOp InstrumentReportMemory}": toMLIR +
			" instrument{instrument-before=true instrument-ops=x report-memory=true}",
		zhigh + "profile-ir=Onnx instrument-ops=x InstrumentAfterOp InstrumentReportTime}": toMLIR +
			" instrument{instrument-after=true instrument-ops=onnx.* report-time=true}",
		zhigh + "profile-ir=ZHigh}": toMLIR +
			" instrument{instrument-after=true instrument-before=true instrument-ops=onnx.*,zhigh.* report-time=true}",
	} {
		var withOptions []string
		for step := range must(builtin.Parse(spec)).Passes() {
			if text := must(step.Text()); text != step.Name() {
				withOptions = append(withOptions, text)
			}
		}
		if got := strings.Join(withOptions, " "); got != want {
			t.Errorf("%s\n got %s\nwant %s", spec, got, want)
		}
	}
}
