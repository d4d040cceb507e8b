package passes_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// findings returns the code and option of each warning and error for a spec.
func findings(t *testing.T, spec string) string {
	t.Helper()
	var found []string
	note := func(d diag.Diagnostic) { found = append(found, string(d.Severity)+" "+d.Code+" "+d.Option) }
	var invalid *diag.Error
	if _, err := builtin.Parse(spec, pipeline.OnWarning(note)); errors.As(err, &invalid) {
		for _, d := range invalid.Diagnostics {
			note(d)
		}
	}
	return strings.Join(found, "; ")
}

func TestRules(t *testing.T) {
	const below = "warning below-z16 mcpu"
	for spec, want := range map[string]string{
		"pipeline{vector-size=5 reduction-2d-tile-sizes=1}":                              "",
		"pipeline{vectorize vector-size=5}":                                              "error invalid-options reduction-1d-tile-size",
		"pipeline{vectorize reduction-2d-tile-sizes=}":                                   "error invalid-options reduction-2d-tile-sizes",
		"pipeline{vectorize reduction-2d-tile-sizes=1,2,3}":                              "error invalid-options reduction-2d-tile-sizes",
		"pipeline{vector-size=0}":                                                        "error out-of-range vector-size",
		"tf-jitrt-tile-reduction{reduction-vector-size=5} // pipeopt:ignore not-in-tool": "error invalid-options reduction-1d-tile-size",

		"nnpa": below, "nnpa{mcpu=arch14}": below, "nnpa{mcpu=native}": below, "nnpa{mcpu=z15}": below, "nnpa{mcpu=x86-64}": below,
		"nnpa{mcpu=z16}": "", "nnpa{mcpu=Z16}": "", "nnpa{mcpu=z17}": "",

		"glow{glow_enable_sanitize_inputs=100}":                    "",
		"glow{glow_enable_sanitize_inputs=101}":                    "error out-of-range glow_enable_sanitize_inputs",
		"glow{glow_enable_sanitize_inputs=-1}":                     "error out-of-range glow_enable_sanitize_inputs",
		"glow{enable-P2P}":                                         "warning deprecated glow_enable_p2p",
		"glow{enable-DRT}":                                         "warning deprecated glow_enable_drt",
		"glow{glow_backend_specific_opts=a=}":                      "error invalid-options glow_backend_specific_opts",
		"glow{glow_backend_specific_opts==1}":                      "",
		"glow{glow_available_devices=0,,1}":                        "",
		"glow{glow_available_devices=0,x}":                         "warning ignored-value glow_available_devices",
		"glow{glow_sparsenn_partitioning_pair_sls_with=Tile,Relu}": "warning ignored-value glow_sparsenn_partitioning_pair_sls_with",
		"glow-ir{instrument-debug-format=BIN}":                     "error bad-value instrument-debug-format",
		"nuphar{nuphar_codegen_target=stackvm}":                    "error invalid-options nuphar_codegen_target",
		"nuphar{nuphar_codegen_target=AVX2}":                       "warning ignored-value nuphar_codegen_target",
		"nuphar{nuphar_igemm_tile_n=8}":                            "warning ignored-value nuphar_igemm_tile_n",
		"nuphar{nuphar_igemm_permute=INNER}":                       "",
		"nuphar{nuphar_igemm_permute=both}":                        "warning ignored-value nuphar_igemm_permute",
		"nuphar{nuphar_fast_math=polynomial_math}":                 "warning ignored-value nuphar_fast_math",
		"nuphar{nuphar_cache_version=1}":                           "error unknown-option nuphar_cache_version",
	} {
		if got := findings(t, spec); got != want {
			t.Errorf("%s gives %q, want %q", spec, got, want)
		}
	}
}

func TestGlowCountsDoNotWrap(t *testing.T) {
	for _, name := range strings.Fields(`max_active_requests max_active_requests_per_instance max_queue_size executor_threads
		nnpi_memory nnpi_timeout_ms interpreter_memory cpu_memory habana_memory num_compilation_threads device_init_timeout_ms`) {
		if got := findings(t, "glow{glow_"+name+"=-1}"); got != "error out-of-range glow_"+name {
			t.Errorf("glow_%s=-1 gives %q", name, got)
		}
	}
}
