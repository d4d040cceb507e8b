package report

// Code names a kind of diagnostic. Codes are stable between releases, and each
// has an entry in docs/diagnostics.md.
type Code = string

// Errors.
const (
	Syntax        Code = "syntax"
	Unclosed      Code = "unclosed-bracket"
	Empty         Code = "empty"
	Encoding      Code = "encoding"
	Limit         Code = "limit"
	NotMLIR       Code = "not-mlir"
	UnknownPass   Code = "unknown-pass"
	UnknownOption Code = "unknown-option"
	BadValue      Code = "bad-value"
	OutOfRange    Code = "out-of-range"
	Spacing       Code = "spacing"
	Required      Code = "required"
	Invalid       Code = "invalid-options"
	BadAnchor     Code = "bad-anchor"
	WrongAnchor   Code = "wrong-anchor"
	BadFlag       Code = "bad-flag"
	NoFlagForm    Code = "no-flag-form"
	Cycle         Code = "cycle"
	Unprintable   Code = "unprintable"
	NeedsHost     Code = "needs-host"
	BadPart       Code = "bad-part"
)

// Warnings.
const (
	UnknownAnchor   Code = "unknown-anchor"
	RepeatedAnchor  Code = "repeated-anchor"
	NotInTool       Code = "not-in-tool"
	Unschedulable   Code = "unschedulable"
	CommaInValue    Code = "comma-in-value"
	NoSpace         Code = "no-space"
	EmptyValue      Code = "empty-value"
	EmptyKey        Code = "empty-key"
	ValueRules      Code = "value-rules"
	Octal           Code = "octal"
	OddCharacter    Code = "odd-character"
	RepeatedOption  Code = "repeated-option"
	Deprecated      Code = "deprecated"
	PipelineString  Code = "pipeline-string"
	DroppedPipeline Code = "dropped-pipeline"
	Advice          Code = "advice"
	NoKey           Code = "no-key"
	TooMany         Code = "too-many"
)
