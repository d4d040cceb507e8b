package report

// Codes of the layered sources of options.
const (
	BadConfig      Code = "bad-config"
	NotAFlag       Code = "not-a-flag"
	Overridden     Code = "overridden"
	SkippedSection Code = "skipped-section"
	UnknownEnv     Code = "unknown-variable"
)

// Codes of the built-in systems' own rules. They spell these out, as they use only the public API.
const (
	BelowZ16     Code = "below-z16"
	IgnoredValue Code = "ignored-value"
)
