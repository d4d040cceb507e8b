package cmdline

// This file is the one table of what is known of the tools' flags without a catalog.

// families is a set with a bit for each Family.
type families uint8

const (
	none      families = 0
	other     families = 1 << Other
	mlirOpt   families = 1 << MLIROpt
	translate families = 1 << Translate
	opt       families = 1 << Opt
	llc       families = 1 << LLC

	mlir = mlirOpt | translate
	llvm = opt | llc
	all  = mlir | llvm
)

func (set families) has(f Family) bool { return set&(1<<f) != 0 }

// names has no dashes. For passes, and in a row of no family, they are patterns, as path.Match reads them.
type names = []string

// row describes some flags. Their effects count for a tool of any family, since a
// tool has the flags of all the libraries that it links.
type row struct {
	of      families
	role    Role
	kind    Kind
	effects Effect
	names   names
}

var flagTable = []row{
	// The output and the passes.
	{all | other, Output, Valued, WritesFile, names{"o"}},
	{mlirOpt | other, Pipeline, Valued, 0, names{"pass-pipeline"}},
	{mlirOpt, Pipeline, Valued, 0, names{"p"}},
	{llvm, Pipeline, Valued, 0, names{"passes", "p"}},
	{opt, Level, Switch, 0, names{"O0", "O1", "O2", "O3", "Os", "Oz"}},

	// All tools. The debug flags exist only in builds with assertions, which tests commonly run on.
	{all, Own, Switch, 0, names{"W", "color", "debug", "print-all-options", "print-options", "stats", "stats-json"}},
	{all, Own, Switch, Informs, names{"h", "help", "help-hidden", "help-list", "help-list-hidden", "version"}},
	{all, Own, Switch, Measures | Instruments, names{"time-passes"}},
	{all, Own, Valued, 0, names{"debug-buffer-size", "debug-counter", "debug-only"}},
	{all, Own, Valued, WritesFile, names{"info-output-file"}},

	// MLIR's tools.
	{mlir, Own, Switch, 0, names{
		"allow-unregistered-dialect", "mlir-disable-threading", "mlir-print-assume-verified", "mlir-print-debuginfo",
		"mlir-print-local-scope", "mlir-print-op-generic", "mlir-print-op-on-diagnostic",
		"mlir-print-unique-ssa-ids", "mlir-print-value-users", "mlir-use-nameloc-as-prefix",
	}},
	{mlir, Own, Switch, AbridgesIR, names{"mlir-pretty-debuginfo", "mlir-print-skip-regions"}},
	{mlir, Own, Switch, HidesIR, names{"verify-diagnostics"}},
	{mlir, Own, Switch, Measures, names{"mlir-print-stacktrace-on-diagnostic"}},
	{mlir, Own, Switch, Measures | Instruments, names{"mlir-timing"}},
	{mlir, Own, Switch, SplitsInput, names{"split-input-file"}},
	{mlir, Own, Switch, ShowsSpelling, names{"no-implicit-module"}},
	{mlir, Own, Valued, 0, names{"mlir-print-elementsattrs-with-hex-if-larger", "output-split-marker"}},
	{mlir, Own, Valued, AbridgesIR, names{"mlir-elide-elementsattrs-if-larger", "mlir-elide-resource-strings-if-larger"}},
	{mlir, Own, Valued, Instruments, names{"mlir-output-format", "mlir-timing-display"}},
	{mlirOpt, Own, Switch, 0, names{
		"elide-resource-data-from-bytecode", "mlir-disable-diagnostic-notes", "mlir-print-debug-counter",
		"mlir-very-unsafe-disable-verifier-on-parsing", "verify-each", "verify-roundtrip",
	}},
	{mlirOpt, Own, Switch, HidesIR, names{"emit-bytecode"}},
	{mlirOpt, Own, Switch, Informs, names{"list-passes", "show-dialects"}},
	{mlirOpt, Own, Switch, Instruments, names{
		"mlir-pass-statistics", "mlir-print-ir-after", "mlir-print-ir-after-all", "mlir-print-ir-after-change",
		"mlir-print-ir-after-failure", "mlir-print-ir-before", "mlir-print-ir-before-all",
		"mlir-print-ir-module-scope",
	}},
	{mlirOpt, Own, Switch, Instruments | ShowsSpelling, names{"dump-pass-pipeline"}},
	{mlirOpt, Own, Switch, ReadsUnnamed, names{"mlir-enable-debugger-hook", "run-reproducer"}},
	{mlirOpt, Own, Switch, WritesFile, names{"mlir-pass-pipeline-local-reproducer"}},
	{mlirOpt, Own, Valued, 0, names{
		"log-mlir-actions-filter", "mlir-debug-counter", "mlir-diagnostic-verbosity-level",
		"mlir-pass-statistics-display", "remark-policy", "remarks-filter", "remarks-filter-analyse",
		"remarks-filter-failed", "remarks-filter-missed", "remarks-filter-passed",
	}},
	{mlirOpt, Own, Valued, HidesIR, names{"emit-bytecode-version"}},
	{mlirOpt, Own, Valued, LoadsPlugin, names{"load-dialect-plugin"}},
	{mlirOpt | llvm, Own, Valued, LoadsPlugin, names{"load-pass-plugin"}},
	{mlirOpt, Own, Valued, Measures | WritesFile, names{"profile-actions-to"}},
	{mlirOpt, Own, Valued, ReadsFile, names{"irdl-file"}},
	{mlirOpt, Own, Valued, WritesFile, names{
		"log-actions-to", "mlir-generate-reproducer", "mlir-pass-pipeline-crash-reproducer",
		"mlir-print-ir-tree-dir", "remark-format", "remarks-output-file",
	}},
	{translate, Own, Switch, 0, names{
		"declare-variables-at-top", "deserialize-spirv", "export-smtlib", "import-llvm", "import-wasm",
		"irdl-to-cpp", "mlir-to-cpp", "mlir-to-llvmir", "serialize-spirv",
	}},

	// LLVM's tools.
	{llvm, Own, Switch, 0, names{
		"data-sections", "disable-verify", "function-sections", "pass-remarks-with-hotness", "print-module-scope",
		"verify-each", "verify-machineinstrs",
	}},
	{llvm, Own, Switch, Informs | Instruments, names{"print-pipeline-passes"}},
	{llvm, Own, Switch, Instruments, names{"print-after-all", "print-before-all"}},
	{llvm, Own, Switch, Instruments | StartsProgram, names{"print-changed"}},
	{llvm, Own, Switch, Measures | WritesFile, names{"time-trace"}},
	{llvm, Own, Switch, WritesFile, names{"save-stats"}},
	{llvm, Own, Valued, 0, names{
		"code-model", "filetype", "filter-print-funcs", "float-abi", "fp-contract", "frame-pointer", "march",
		"mattr", "mcpu", "mtriple", "opt-bisect-limit", "pass-remarks", "pass-remarks-analysis",
		"pass-remarks-filter", "pass-remarks-format", "pass-remarks-missed", "relocation-model", "target-abi",
	}},
	{llvm, Own, Valued, Instruments, names{"print-after", "print-before"}},
	{llvm, Own, Valued, LoadsPlugin, names{"load"}},
	{llvm, Own, Valued, Measures, names{"time-trace-granularity"}},
	{llvm, Own, Valued, Measures | WritesFile, names{"time-trace-file"}},
	{llvm, Own, Valued, WritesFile, names{"pass-remarks-output"}},
	{opt, Own, Switch, 0, names{
		"S", "debugify-each", "disable-simplify-libcalls", "enable-debugify", "f", "module-hash", "module-summary",
		"strip-debug", "strip-named-metadata",
	}},
	{opt, Own, Switch, HidesIR, names{"disable-output", "thinlto-bc"}},
	{opt, Own, Switch, Informs, names{"print-passes"}},
	{opt, Own, Switch, Instruments, names{"debug-pass-manager"}},
	{opt, Own, Valued, 0, names{"aa-pipeline", "data-layout", "inline-threshold", "internalize-public-api-list", "pgo-kind"}},
	{opt, Own, Valued, ReadsFile, names{"internalize-public-api-file", "profile-file"}},
	{opt, Own, Valued, WritesFile, names{"debugify-export", "thin-link-bitcode-file"}},
	{llc, Own, Switch, 0, names{"asm-verbose", "enable-new-pm", "fast-isel", "global-isel", "show-mc-encoding"}},
	{llc, Own, Valued, 0, names{
		"I", "M", "output-asm-variant", "regalloc", "run-pass", "split-dwarf-file", "start-after", "start-before",
		"stop-after", "stop-before", "x", "x86-asm-syntax",
	}},
	{llc, Own, Valued, WritesFile, names{"split-dwarf-output"}},
	{llc, Own, Prefix, 0, names{"O"}},

	// Rarer flags, from the --help-hidden of release 22. Only their effects are known.
	{none, Own, Unsure, Measures, names{"time-*", "*-timing", "timing", "track-memory"}},
	{none, Own, Unsure, Instruments, names{"time-passes-per-run"}},
	{none, Own, Unsure, WritesFile, names{
		"*-dot-file", "*-dot-only", "*-output-file", "*-remarks-output", "*-write-summary",
		"amdgpu-module-splitting-print-*", "as-secure-log-file", "attributor-dump-dep-graph", "dot-cfg-mssa",
		"dump-thin-cg-sccs", "ir-dump-directory", "lto-stats-file", "memprof-export-to-dot",
		"opt-bisect-print-ir-path", "polly-dot", "polly-dump-*", "polly-export", "print-on-crash-path",
		"spirv-save-validation-files-with-prefix", "verify-di-preserve-export", "x86-lvi-load-dot",
	}},
	{none, Own, Unsure, ReadsUnnamed, names{"*-interactive-channel-base", "polly-import", "thinlto-workload-def"}},
	{none, Own, Unsure, StartsProgram, names{
		"attributor-view-*", "dfa-jump-view-*", "exec-on-ir-change", "pgo-view-*", "polly-show*", "polly-view-*",
		"view-*-dags", "view-block-*", "view-edge-bundles", "view-slp-tree",
	}},
}

// passTable has the passes that do more than change the IR, from the lists of release 22.
var passTable = []row{
	{of: mlir, effects: WritesFile, names: names{"snapshot-op-locations"}},
	{of: mlir, effects: StartsProgram, names: names{
		"gpu-module-to-binary", "gpu-to-cubin", "gpu-to-hsaco", "gpu-lower-to-*-pipeline",
		"gpu-triple", // an option of the sparsifier, which then builds a GPU binary
	}},
	{of: llvm, effects: WritesFile, names: names{
		"dot-callgraph", "dot-cfg", "dot-cfg-only", "dot-ddg", "dot-*dom*",
		"dot-machine-cfg", "dot-regions*", "dot-scops*", "insert-gcov-profiling", "polly-export-jscop",
	}},
	{of: llvm, effects: ReadsUnnamed, names: names{"function-import", "polly-import-jscop"}},
	{of: llvm, effects: StartsProgram, names: names{"view-callgraph", "view-cfg*", "view-*dom*", "view-regions*", "view-scops*"}},
}
