package nuphar

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/passes/internal/declare"
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Validate refuses the one target that Nuphar cannot generate code for.
func (o *Options) Validate() error {
	if o.Target.Get() != "stackvm" {
		return nil
	}
	return declare.Error([]diag.Diagnostic{declare.Invalid("nuphar_codegen_target", "use avx, avx2, avx512 or an LLVM target",
		"Nuphar cannot generate code for `stackvm`")})
}

// Warnings reports settings that Nuphar takes and then does not act on.
func (o *Options) Warnings() []diag.Diagnostic {
	var warnings []diag.Diagnostic
	names := []string{"nuphar_igemm_tile_m", "nuphar_igemm_tile_n", "nuphar_igemm_tile_k"}
	var given []string
	for i, tile := range []pipeline.Option[int32]{o.TileM, o.TileN, o.TileK} {
		if _, ok := tile.Lookup(); ok {
			given = append(given, names[i])
		}
	}
	if len(given) > 0 && len(given) < len(names) {
		warnings = append(warnings, declare.Ignored(given[0], "set nuphar_igemm_tile_m, _n and _k together",
			"`%s` has no effect unless all three tile sizes are set", given[0]))
	}
	if word := o.Permute.Get(); !slices.Contains([]string{"", "inner", "outer", "all"}, word) {
		warnings = append(warnings, declare.Ignored("nuphar_igemm_permute", "it knows inner, outer and all",
			"Nuphar does not know the permutation %q, and interchanges no loops", word))
	}
	if word := o.FastMath.Get(); !slices.Contains([]string{"", "polynormial_math", "short_polynormial_math"}, word) {
		warnings = append(warnings, declare.Ignored("nuphar_fast_math", "it knows polynormial_math and short_polynormial_math, spelt so",
			"Nuphar does not know the approximation %q: it keeps log exact and still approximates exp", word))
	}
	if word := o.Target.Get(); word != strings.ToLower(word) && slices.Contains([]string{"avx", "avx2", "avx512", "llvm"}, strings.ToLower(word)) {
		warnings = append(warnings, declare.Ignored("nuphar_codegen_target", "write it in lower case",
			"Nuphar does not know the instruction set %q, and hands it to TVM as a target", word))
	}
	return warnings
}
