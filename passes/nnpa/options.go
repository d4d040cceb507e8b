package nnpa

import (
	"strconv"
	"strings"

	"github.com/pipeopt/pipeopt/passes/internal/declare"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Options are the accelerator's six options, the thirteen of onnx-mlir that steer
// its pipeline, and the byte order that onnx-mlir takes from its host.
type Options struct {
	StopAt        pipeline.Option[StopAt]    `opt:"nnpa-emission-target" default:"EmitZNONE" enum:"EmitZNONE,EmitZLowIR,EmitZHighIR" group:"nnpa" help:"The accelerator's IR to stop at, if any"`
	ClipToDLFloat pipeline.Option[bool]      `opt:"nnpa-clip-to-dlfloat-range" default:"true" group:"nnpa" help:"Keep the inputs of Softmax within the range of dlfloat16"`
	ZHighToONNX   pipeline.Option[bool]      `opt:"enable-zhigh-to-onnx" default:"true" group:"nnpa" help:"Run lone, cheap elementwise ops on the CPU after all"`
	LoadPlacement pipeline.Option[string]    `opt:"nnpa-load-device-placement-file,file" group:"nnpa" help:"JSON file of rules that assign ops to devices; its content enters the key"`
	SavePlacement pipeline.Option[string]    `opt:"nnpa-save-device-placement-file,nokey" group:"nnpa" help:"JSON file to record the assignment in"`
	Heuristic     pipeline.Option[Heuristic] `opt:"nnpa-placement-heuristic" default:"QualifyingOps" enum:"QualifyingOps,FasterOps,FasterOpsWSU,MuchFasterOpsWSU" group:"nnpa" help:"How to choose the ops for the accelerator"`

	Accelerators     pipeline.ListOption[string] `opt:"maccel" enum:"NNPA,NONE" group:"driver" help:"The accelerators to target"`
	CPU              pipeline.Option[string]     `opt:"mcpu" host:"native" group:"driver" help:"The processor to target; the accelerator needs z16 or later"`
	OptLevel         pipeline.Option[OptLevel]   `opt:"opt-level" default:"O0" enum:"O0,O1,O2,O3" group:"driver" help:"How hard to optimize; O3 tiles loops and uses SIMD"`
	Emit             pipeline.Option[Emission]   `opt:"emission-target" default:"EmitLib" enum:"EmitONNXBasic,EmitONNXIR,EmitMLIR,EmitLLVMIR,EmitObj,EmitLib,EmitJNI" group:"driver" help:"What to produce, and so how far to lower"`
	HybridPass       pipeline.Option[bool]       `opt:"onnx-hybrid-pass" default:"true" group:"driver" help:"Simplify ONNX ops in one pass and not in three"`
	DisableRecompose pipeline.Option[bool]       `opt:"disable-recompose" group:"driver" help:"Never form composite ops from their parts"`
	HostByteOrder    pipeline.Option[ByteOrder]  `opt:"host-byte-order" default:"little" enum:"little,big" group:"driver" help:"Byte order of the machine that compiles; big converts constants at compile time"`

	Profile          pipeline.Option[Level]  `opt:"profile-ir" default:"None" enum:"None,Onnx,ZHigh" group:"instrumentation" help:"Time every op of this IR; overrides instrument-stage and instrument-ops"`
	InstrumentStage  pipeline.Option[Level]  `opt:"instrument-stage" default:"Onnx" enum:"Onnx,ZHigh,ZLow" group:"instrumentation" help:"The IR to put probes in"`
	InstrumentOps    pipeline.Option[string] `opt:"instrument-ops" group:"instrumentation" help:"Patterns for the names of the ops to probe; none if empty or NONE"`
	InstrumentBefore pipeline.Option[bool]   `opt:"InstrumentBeforeOp" group:"instrumentation" help:"Put a probe before each such op"`
	InstrumentAfter  pipeline.Option[bool]   `opt:"InstrumentAfterOp" group:"instrumentation" help:"Put a probe after each such op"`
	ReportTime       pipeline.Option[bool]   `opt:"InstrumentReportTime" group:"instrumentation" help:"Have probes report the time"`
	ReportMemory     pipeline.Option[bool]   `opt:"InstrumentReportMemory" group:"instrumentation" help:"Have probes report the memory in use"`
}

// Warnings reports a processor that has no accelerator.
func (o *Options) Warnings() []diag.Diagnostic {
	cpu := o.CPU.Get()
	if level(cpu) >= 16 {
		return nil
	}
	state := "is not set"
	if cpu != "" {
		state = "is " + strconv.Quote(cpu)
	}
	return []diag.Diagnostic{declare.Problem(diag.SeverityWarning, "below-z16", "mcpu", "set `mcpu=z16` or later",
		"the accelerator needs z16 or later and `mcpu` %s, so all work stays on the CPU", state)}
}

// level returns 16 for z16 and so on, and 0 for a processor that is no IBM Z.
func level(cpu string) int {
	rest, isZ := strings.CutPrefix(strings.ToLower(cpu), "z")
	digits := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))]
	n, err := strconv.Atoi(digits)
	if !isZ || err != nil {
		return 0
	}
	return n
}
