package cmdline

import "slices"

// optLevels are opt's flags that stand for `default<O2>` and the like.
var optLevels = []string{"O0", "O1", "O2", "O3", "Os", "Oz"}

func (f Family) isPipelineFlag(name string) bool {
	switch f {
	case MLIROpt:
		return name == "pass-pipeline" || name == "p"
	case Opt, LLC:
		return name == "passes" || name == "p"
	case Other:
		return name == "pass-pipeline"
	}
	return false
}

// TakesPassesText reports whether the family's pipelines are LLVM's -passes text.
func (f Family) TakesPassesText() bool { return f == Opt || f == LLC }

// PipelineFlag returns the flag that takes the family's pipeline, with its dashes.
func (f Family) PipelineFlag() string {
	if f.TakesPassesText() {
		return "-passes"
	}
	return "--pass-pipeline"
}

// flagSet holds flags by how they take their values.
type flagSet struct{ switches, valued, prefixes []string }

func (f Family) flagSets() []flagSet {
	switch f {
	case MLIROpt:
		return []flagSet{commonFlags, mlirFlags, mlirOptFlags}
	case Translate:
		return []flagSet{commonFlags, mlirFlags, translateFlags}
	case Opt:
		return []flagSet{commonFlags, llvmFlags, optFlags}
	case LLC:
		return []flagSet{commonFlags, llvmFlags, llcFlags}
	}
	return nil
}

func (f Family) kindOf(name string) (kind Kind, found bool) {
	for _, set := range f.flagSets() {
		switch {
		case slices.Contains(set.switches, name):
			return Switch, true
		case slices.Contains(set.valued, name):
			return Valued, true
		case slices.Contains(set.prefixes, name):
			return Prefix, true
		}
	}
	return Unsure, false
}

// The debug flags exist only in builds with assertions, which tests commonly run on.
var commonFlags = flagSet{
	switches: []string{
		"W", "color", "debug", "h", "help", "help-hidden", "help-list", "help-list-hidden",
		"print-all-options", "print-options", "stats", "stats-json", "time-passes", "version",
	},
	valued: []string{"debug-buffer-size", "debug-counter", "debug-only", "info-output-file"},
}

var mlirFlags = flagSet{
	switches: []string{
		"allow-unregistered-dialect", "mlir-disable-threading", "mlir-pretty-debuginfo",
		"mlir-print-assume-verified", "mlir-print-debuginfo", "mlir-print-local-scope",
		"mlir-print-op-generic", "mlir-print-op-on-diagnostic", "mlir-print-skip-regions",
		"mlir-print-stacktrace-on-diagnostic", "mlir-print-unique-ssa-ids", "mlir-print-value-users",
		"mlir-timing", "mlir-use-nameloc-as-prefix", "no-implicit-module", "split-input-file",
		"verify-diagnostics",
	},
	valued: []string{
		"mlir-elide-elementsattrs-if-larger", "mlir-elide-resource-strings-if-larger",
		"mlir-output-format", "mlir-print-elementsattrs-with-hex-if-larger", "mlir-timing-display",
		"output-split-marker",
	},
}

var mlirOptFlags = flagSet{
	switches: []string{
		"dump-pass-pipeline", "elide-resource-data-from-bytecode", "emit-bytecode", "list-passes",
		"mlir-disable-diagnostic-notes", "mlir-enable-debugger-hook",
		"mlir-pass-pipeline-local-reproducer", "mlir-pass-statistics", "mlir-print-debug-counter",
		"mlir-print-ir-after-all", "mlir-print-ir-after-change", "mlir-print-ir-after-failure",
		"mlir-print-ir-after", "mlir-print-ir-before", "mlir-print-ir-before-all", "mlir-print-ir-module-scope",
		"mlir-very-unsafe-disable-verifier-on-parsing", "run-reproducer", "show-dialects",
		"verify-each", "verify-roundtrip",
	},
	valued: []string{
		"emit-bytecode-version", "irdl-file", "load-dialect-plugin", "load-pass-plugin",
		"log-actions-to", "log-mlir-actions-filter", "mlir-debug-counter",
		"mlir-diagnostic-verbosity-level", "mlir-generate-reproducer",
		"mlir-pass-pipeline-crash-reproducer", "mlir-pass-statistics-display",
		"mlir-print-ir-tree-dir", "profile-actions-to", "remark-format",
		"remark-policy", "remarks-filter", "remarks-filter-analyse", "remarks-filter-failed",
		"remarks-filter-missed", "remarks-filter-passed", "remarks-output-file",
	},
}

var translateFlags = flagSet{
	switches: []string{
		"declare-variables-at-top", "deserialize-spirv", "export-smtlib", "import-llvm", "import-wasm",
		"irdl-to-cpp", "mlir-to-cpp", "mlir-to-llvmir", "serialize-spirv",
	},
}

var llvmFlags = flagSet{
	switches: []string{
		"data-sections", "disable-verify", "function-sections", "pass-remarks-with-hotness",
		"print-after-all", "print-before-all", "print-changed", "print-module-scope",
		"print-pipeline-passes", "save-stats", "time-trace", "verify-each", "verify-machineinstrs",
	},
	valued: []string{
		"code-model", "filetype", "filter-print-funcs", "float-abi", "fp-contract", "frame-pointer",
		"load", "load-pass-plugin", "march", "mattr", "mcpu", "mtriple", "opt-bisect-limit",
		"pass-remarks", "pass-remarks-analysis", "pass-remarks-filter", "pass-remarks-format",
		"pass-remarks-missed", "pass-remarks-output", "print-after", "print-before",
		"relocation-model", "target-abi", "time-trace-file", "time-trace-granularity",
	},
}

var optFlags = flagSet{
	switches: []string{
		"S", "debug-pass-manager", "debugify-each", "disable-output", "disable-simplify-libcalls",
		"enable-debugify", "f", "module-hash", "module-summary", "print-passes", "strip-debug",
		"strip-named-metadata", "thinlto-bc",
	},
	valued: []string{
		"aa-pipeline", "data-layout", "debugify-export", "inline-threshold",
		"internalize-public-api-file", "internalize-public-api-list", "pgo-kind", "profile-file",
		"thin-link-bitcode-file",
	},
}

var llcFlags = flagSet{
	switches: []string{"asm-verbose", "enable-new-pm", "fast-isel", "global-isel", "show-mc-encoding"},
	valued: []string{
		"I", "M", "output-asm-variant", "regalloc", "run-pass", "split-dwarf-file", "split-dwarf-output",
		"start-after", "start-before", "stop-after", "stop-before", "x", "x86-asm-syntax",
	},
	prefixes: []string{"O"},
}
