package report

// Errors of package pipeline/run.
const (
	BadMemo          Code = "bad-memo"
	BrokenIR         Code = "broken-ir"
	NoImplementation Code = "no-implementation"
	PassFailed       Code = "pass-failed"
)
