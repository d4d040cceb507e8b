package report

// Codes that only `pipeopt check` raises. The first two are errors.
const (
	Unreadable Code = "unreadable"
	BadRunLine Code = "bad-run-line"

	OuterAnchor    Code = "outer-anchor"
	ChangedDefault Code = "changed-default"
	ChangedMeaning Code = "changed-meaning"
	ChangedNesting Code = "changed-nesting"
	ChangedJob     Code = "changed-job"
	NowFails       Code = "now-fails"
	NowLeaves      Code = "now-leaves"
	RemovedPass    Code = "removed-pass"
)

// Warnings about a name that a catalog lacks, where the tool may still have it.
const (
	NearMiss     Code = "near-miss"
	NotInCatalog Code = "not-in-catalog"
)
