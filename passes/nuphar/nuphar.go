// Package nuphar declares the settings of ONNX Runtime's Nuphar provider. It
// reads, checks and keys them; it compiles nothing.
//
// Nuphar takes its settings from a string and from the environment, which
// config.Settings and config.Env("") imitate.
//
// # Differences from upstream
//
//   - Upstream switches a key on for any value, even false. Here false, 0, no and off switch it
//     off, an empty value switches it on, and an unknown word is an error.
//   - Upstream's cache ignores the fast-math and tile settings, and so reuses stale code. Here they
//     are in the key.
//   - Upstream checks integers on use, and reads 8px as 8. Here they are checked at once: tile
//     sizes are at least 1, and the workload is at least 0.
//   - Upstream's trimming can leave trailing blanks. Ours leaves none.
//   - Upstream ignores tile sizes unless all three are set, and an unknown permutation too. Here
//     each gets a warning, as does an unknown fast-math word.
package nuphar

import (
	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/config"
)

// Pipeline is nuphar, the whole code generator. It has no expansion.
var Pipeline = pipeline.MustDefineLazily[Options](pipeline.Info{
	Name: "nuphar", Version: "1", Opaque: true, Help: "The settings of ONNX Runtime's Nuphar code generator",
}, nil)

// Options are Nuphar's 22 settings. Its enums take other words too, as Nuphar does.
// While Target asks the host, a key needs a part named host.
type Options struct {
	Target               pipeline.Option[string] `opt:"nuphar_codegen_target,optional" enum:"avx,avx2,avx512,llvm,*" host:"llvm|*native*|" group:"codegen" help:"Instruction set, or a TVM target; unset or llvm asks the host"`
	MatMulExec           pipeline.Option[string] `opt:"nuphar_matmul_exec,optional,nocase" enum:"extern_cpu,*" group:"codegen" help:"Unset or extern_cpu calls a library for matmul; any other word generates it"`
	IMatMulForceMKL      pipeline.Option[bool]   `opt:"nuphar_imatmul_force_mkl" group:"codegen" help:"Always call MKL for integer matmul"`
	ForceNoTensorize     pipeline.Option[bool]   `opt:"nuphar_force_no_tensorize" group:"codegen" help:"Never tensorize integer matmul"`
	ParallelMinWorkloads pipeline.Option[int32]  `opt:"nuphar_parallel_min_workloads" min:"0" group:"codegen" help:"Least work for a thread before a loop runs in parallel; 0 keeps loops serial"`

	TileM         pipeline.Option[int32]  `opt:"nuphar_igemm_tile_m,optional" min:"1" group:"igemm" help:"Tile size of integer GEMM along the batch; set all three"`
	TileN         pipeline.Option[int32]  `opt:"nuphar_igemm_tile_n,optional" min:"1" group:"igemm" help:"Tile size of integer GEMM along the output; set all three"`
	TileK         pipeline.Option[int32]  `opt:"nuphar_igemm_tile_k,optional" min:"1" group:"igemm" help:"Tile size of integer GEMM along the reduction; set all three"`
	Permute       pipeline.Option[string] `opt:"nuphar_igemm_permute,optional,nocase" enum:"inner,outer,all,*" group:"igemm" help:"The loops of integer GEMM to interchange"`
	SplitLastTile pipeline.Option[bool]   `opt:"nuphar_igemm_split_last_tile" group:"igemm" help:"Give an incomplete last tile code of its own"`

	FastMath       pipeline.Option[string] `opt:"nuphar_fast_math,nocase" default:"short_polynormial_math" enum:"polynormial_math,short_polynormial_math,*" group:"math" help:"How exp and log are approximated; any other word keeps log exact"`
	FastActivation pipeline.Option[string] `opt:"nuphar_fast_activation,nocase" default:"deep_cpu_activation" enum:"deep_cpu_activation,*" group:"math" help:"Sigmoid and tanh are approximated, whatever the word"`

	CachePath          pipeline.Option[string] `opt:"nuphar_cache_path,optional,nokey" group:"cache" help:"Folder of the cache; there is none if unset"`
	CacheSOName        pipeline.Option[string] `opt:"nuphar_cache_so_name,nokey" default:"jit.so" group:"cache" help:"Name of the shared library in the cache"`
	CacheModelChecksum pipeline.Option[string] `opt:"nuphar_cache_model_checksum,optional,nokey" group:"cache" help:"Checksum of the model that the library must be built from"`
	CacheForceNoJIT    pipeline.Option[string] `opt:"nuphar_cache_force_no_jit,optional,nokey,nocase" enum:"on,*" group:"cache" help:"With on, a cache miss is an error"`

	DumpPartition  pipeline.Option[bool]   `opt:"nuphar_dump_partition,nokey" group:"debug" help:"Log the nodes of each partition"`
	DumpFusedNodes pipeline.Option[bool]   `opt:"nuphar_dump_fused_nodes,nokey" group:"debug" help:"Log the nodes that were fused"`
	DumpAllOptions pipeline.Option[bool]   `opt:"dump_all_options,nokey" group:"debug" help:"Log every setting"`
	DumpModule     pipeline.Option[string] `opt:"codegen_dump_module,optional,nokey" group:"debug" help:"Format to save compiled modules in, such as ll"`
	DumpLower      pipeline.Option[string] `opt:"codegen_dump_lower,optional,nokey,nocase" enum:"verbose,concise,*" group:"debug" help:"Log functions after lowering"`
	DumpSchedule   pipeline.Option[string] `opt:"codegen_dump_schedule,optional,nokey,nocase" enum:"verbose,concise,*" group:"debug" help:"Log the schedules that were chosen"`
}

// FlagStyle says that Nuphar takes a string of settings, and flags in the way of gflags.
func (*Options) FlagStyle() config.Style { return config.Style{GFlags: true, OnlySettings: true} }
