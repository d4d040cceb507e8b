// Package glow declares the two sets of flags of the Glow compiler as of November
// 2021. It reads, checks and keys them; it compiles nothing.
//
// Glow reads [Options] with gflags and [IROptions] with llvm::cl, which
// config.GFlags and config.LLVM imitate.
//
// # Differences from upstream
//
//   - A negative value wraps around upstream in eleven counts, sizes and timeouts. Here it is an
//     error.
//   - Upstream skips unknown flags in a flag file. Here they are errors.
//   - By upstream's code, a value set through enable-DRT or enable-P2P is reset when parsing ends.
//     Here it stays, with a warning about the name.
//   - Upstream parses the backend map when a network is added, and half applies a bad one. Here it
//     is checked at once, and a bad one changes nothing.
//   - Unknown kinds in glow_sparsenn_partitioning_pair_sls_with, which upstream skips in silence,
//     get a warning. So do bad ids in glow_available_devices.
//   - Upstream gives glow_save_onnxifi_dag_in_zip_mode another flag's default, and several flags
//     another's help. Here each has its own.
//   - The option instrument-debug-format is an enum here. Upstream has a string, which it checks
//     only on use.
//   - An llvm::cl scalar that is given twice is an error in LLVM 14. Here the last one wins, as in
//     LLVM 22.
package glow

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pipeopt/pipeopt/passes/internal/declare"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/config"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Pipeline is glow, the whole compiler. It has no expansion.
var Pipeline = pipeline.MustDefineLazily[Options](pipeline.Info{
	Name: "glow", Version: "1", Opaque: true, Help: "The flags of the Glow compiler and its run time",
}, nil)

// Validate refuses a backend setting with no value, as Glow does.
func (o *Options) Validate() error {
	var problems []diag.Diagnostic
	settings := o.BackendSpecificOpts.Get()
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if settings[key] == "" {
			problems = append(problems, declare.Invalid("glow_backend_specific_opts", "write each item as `key=value`",
				"the backend setting %q has no value", key))
		}
	}
	return declare.Error(problems)
}

// Warnings reports items that Glow cannot use in the two strings that it splits at commas.
func (o *Options) Warnings() []diag.Diagnostic {
	var warnings []diag.Diagnostic
	for _, id := range items(o.AvailableDevices.Get()) {
		if _, err := strconv.ParseUint(strings.TrimSpace(id), 10, 32); err != nil {
			warnings = append(warnings, declare.Ignored("glow_available_devices", "write it like `0,1`", "%q is no device id", id))
		}
	}
	kinds := []string{"LayerNorm", "Tile", "Concat", "Tanh"}
	for _, kind := range items(o.SparseNNPartitioningPairSLSWith.Get()) {
		if !slices.Contains(kinds, kind) {
			warnings = append(warnings, declare.Ignored("glow_sparsenn_partitioning_pair_sls_with",
				"it knows "+strings.Join(kinds, ", "), "Glow skips the node kind %q", kind))
		}
	}
	return warnings
}

func items(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
}

// FlagStyle says that Glow reads its flags with gflags.
func (*Options) FlagStyle() config.Style { return config.Style{GFlags: true} }
