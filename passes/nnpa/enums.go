package nnpa

// Emission is a kind of output.
type Emission string

// The kinds of output, from the least lowered on.
const (
	EmitONNXBasic Emission = "EmitONNXBasic"
	EmitONNXIR    Emission = "EmitONNXIR"
	EmitMLIR      Emission = "EmitMLIR"
	EmitLLVMIR    Emission = "EmitLLVMIR"
	EmitObj       Emission = "EmitObj"
	EmitLib       Emission = "EmitLib"
	EmitJNI       Emission = "EmitJNI"
)

// StopAt is the accelerator's IR at which lowering ends.
type StopAt string

// With EmitZNONE, the [Emission] alone decides.
const (
	EmitZNONE   StopAt = "EmitZNONE"
	EmitZLowIR  StopAt = "EmitZLowIR"
	EmitZHighIR StopAt = "EmitZHighIR"
)

// Heuristic chooses the ops that run on the accelerator.
type Heuristic string

// The heuristics, from the most eager on.
const (
	QualifyingOps    Heuristic = "QualifyingOps"    // all that can
	FasterOps        Heuristic = "FasterOps"        // those estimated to gain
	FasterOpsWSU     Heuristic = "FasterOpsWSU"     // those that gain after changes of layout
	MuchFasterOpsWSU Heuristic = "MuchFasterOpsWSU" // those that then gain much
)

// OptLevel is a degree of optimization.
type OptLevel string

// The degrees of optimization.
const (
	O0 OptLevel = "O0"
	O1 OptLevel = "O1"
	O2 OptLevel = "O2"
	O3 OptLevel = "O3"
)

// Level is an IR that can be probed.
type Level string

// LevelNone is only for Options.Profile, and LevelZLow only for Options.InstrumentStage.
const (
	LevelNone  Level = "None"
	LevelONNX  Level = "Onnx"
	LevelZHigh Level = "ZHigh"
	LevelZLow  Level = "ZLow"
)

// ByteOrder is the order of the bytes in a machine's words.
type ByteOrder string

// The byte orders.
const (
	LittleEndian ByteOrder = "little"
	BigEndian    ByteOrder = "big"
)
