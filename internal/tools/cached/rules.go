package cached

import (
	"path"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/source/cmdline"
)

// A rule names flags and passes that cannot be cached. Where the tool can be watched,
// the rules on files only save a wasted attempt; elsewhere they are the guard.
type rule struct {
	reason Reason
	does   string   // completes "`NAME` ..."
	flags  []string // patterns, as path.Match reads them
	passes []string // likewise; in mlir-opt a pass is a flag too
}

// rules comes from the --help-hidden and the pass lists of release 22.
var rules = []rule{
	{
		reason: Information,
		does:   "prints information and compiles nothing",
		flags: []string{
			"h", "help", "help-hidden", "help-list", "help-list-hidden", "version",
			"list-passes", "print-passes", "print-pipeline-passes", "show-dialects",
		},
	},
	{
		reason: Timing,
		does:   "measures the run",
		flags:  []string{"time-*", "*-timing", "timing", "track-memory", "profile-actions-to", "mlir-print-stacktrace-on-diagnostic"},
	},
	{
		reason: SideOutput,
		does:   "writes a file besides the output",
		flags: []string{
			"*-dot-file", "*-dot-only", "*-output-file", "*-remarks-output", "debugify-export", "dot-cfg-mssa",
			"memprof-export-to-dot", "polly-dot", "polly-export", "verify-di-preserve-export", "x86-lvi-load-dot",
			"*-write-summary", "as-secure-log-file", "attributor-dump-dep-graph", "dump-thin-cg-sccs",
			"amdgpu-module-splitting-print-*", "ir-dump-directory", "log-actions-to", "lto-stats-file",
			"mlir-generate-reproducer", "mlir-pass-pipeline-crash-reproducer", "mlir-print-ir-tree-dir",
			"opt-bisect-print-ir-path", "polly-dump-*", "print-on-crash-path", "remark-format", "save-stats",
			"spirv-save-validation-files-with-prefix", "split-dwarf-output", "thin-link-bitcode-file",
		},
		passes: []string{"snapshot-op-locations", "dot-callgraph", "dot-cfg", "dot-cfg-only", "dot-ddg", "dot-*dom*", "insert-gcov-profiling", "polly-export-jscop"},
	},
	{
		reason: HiddenInput,
		does:   "reads files that the command does not name",
		flags:  []string{"run-reproducer", "polly-import", "*-interactive-channel-base", "mlir-enable-debugger-hook", "thinlto-workload-def"},
		passes: []string{"function-import", "polly-import-jscop"},
	},
	{
		reason: OtherProgram,
		does:   "may start another program or use a vendor's toolkit",
		flags: []string{
			"attributor-view-*", "dfa-jump-view-*", "exec-on-ir-change", "pgo-view-*", "polly-show*", "polly-view-*",
			"print-changed", "view-*-dags", "view-block-*", "view-edge-bundles", "view-slp-tree",
		},
		passes: []string{"gpu-module-to-binary", "gpu-to-cubin", "gpu-to-hsaco", "gpu-lower-to-*-pipeline", "view-callgraph", "view-cfg*", "view-*dom*"},
	},
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // the patterns are well formed
		return matched
	})
}

// checkRules refuses a command that has a flag or a pass of a rule. A pass is found
// anywhere in a flag's value, since options can hold pipelines.
func checkRules(inv *cmdline.Invocation) *Refusal {
	for _, arg := range inv.All(cmdline.Pipeline, cmdline.Pass, cmdline.Own, cmdline.Unknown) {
		names := append(strings.FieldsFunc(arg.Value, isSeparator), arg.Name)
		for _, r := range rules {
			if matchesAny(r.flags, arg.Name) {
				return refuse(r.reason, "%s %s", quote("--"+arg.Name), r.does)
			}
			for _, name := range names {
				if matchesAny(r.passes, name) {
					return refuse(r.reason, "%s %s", quote(name), r.does)
				}
			}
		}
		switch {
		case arg.Value == "-":
			return refuse(HiddenInput, "%s names a standard stream", quote("--"+arg.Name))
		case arg.Value == "help" || arg.Value == "+help":
			return refuse(Information, "%s prints information", quote("--"+arg.Name+"="+arg.Value))
		case slices.Contains(names, "gpu-triple"): // of the sparsifier, which then builds a GPU binary
			return refuse(OtherProgram, "`gpu-triple` may start another program or use a vendor's toolkit")
		}
	}
	return nil
}

// signsInIR returns the words by which an input can name a file or run a pass that
// the rules refuse: assembler directives, and the passes of a transform script.
func signsInIR(family cmdline.Family) []string {
	if family == cmdline.Opt || family == cmdline.LLC {
		return []string{".incbin", ".INCBIN", ".include ", ".include\t", `.include\`, ".INCLUDE", ".secure_log_unique"}
	}
	return []string{`"snapshot-op-locations`, `"gpu-module-to-binary`, `"gpu-lower-to-`, `"transform-preload-library`}
}
