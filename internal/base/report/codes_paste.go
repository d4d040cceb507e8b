package report

// Codes for pasted text. The first is an error.
const (
	Ambiguous    Code = "ambiguous"
	PipelineOnly Code = "pipeline-only"
)
