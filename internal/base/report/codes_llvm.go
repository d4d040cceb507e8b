package report

// The codes that only LLVM's language has.
const (
	NotOpt      Code = "not-opt"
	LegacyFlags Code = "legacy-flags"
	TestOnly    Code = "test-only"
)
