package report

// Errors of package pipeline/run.
const (
	NoImplementation Code = "no-implementation"
	PassFailed       Code = "pass-failed"
)
