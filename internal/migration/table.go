package migration

import "slices"

// This file is the table of migrations from MLIR 16 to 22. It was made by comparing imports
// of 16, 17 and 19 to 22, so a change "after 17" came in 18 or in 19. Tests hold every row
// against the catalogs, and every certain one against both tools.

const (
	oneShot = "it takes the place of all the `*-bufferize` passes, so run it once, on the module, and check the result"
	// Without the second option, the arguments of functions get strided layouts.
	oneShotOptions = "bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map"
	toBinary       = "attach a target with `nvvm-attach-target` or `rocdl-attach-target`, then run `gpu-module-to-binary`"
	tosaTarget     = "run `tosa-attach-target` first, and give it the "
	noSuccessor    = "nothing takes its place"
	testsOnly      = "it is left only in builds with the test passes"
	checkOptions   = "check its options and the result"
)

// migrations has the rows for one value of an option before the row for all others.
var migrations = slices.Concat([]Migration{
	{Last: 16, Pass: "convert-memref-to-llvm", New: "finalize-memref-to-llvm", Certain: true},
	{Last: 16, Pass: "convert-openacc-to-llvm", Advice: "the translation to LLVM IR takes OpenACC operations as they are"},
	{Last: 16, Pass: "gpu-lower-memory-space-attributes", Advice: "`convert-gpu-to-nvvm` and `convert-gpu-to-rocdl` map the memory spaces themselves"},
	{Last: 16, Pass: "scf-parallel-loop-collapsing", New: "test-scf-parallel-loop-collapsing", Certain: true},
	{Last: 16, Pass: "linalg-fold-unit-extent-dims", Option: "fold-one-trip-loops-only", Advice: "the pass always folds unit dimensions too"},

	{Last: 17, Pass: "allocate-arm-sme-tiles", Advice: "`convert-arm-sme-to-llvm` allocates the tiles"},
	{Last: 17, Pass: "arith-bufferize", New: "one-shot-bufferize", With: oneShotOptions, Advice: oneShot},
	{Last: 17, Pass: "bufferization-bufferize", New: "one-shot-bufferize", With: oneShotOptions, Advice: oneShot},
	{Last: 17, Pass: "convert-linalg-to-llvm", Advice: "lower Linalg with a pass such as `convert-linalg-to-loops`"},
	{Last: 17, Pass: "gpu-to-cubin", Advice: toBinary},
	{Last: 17, Pass: "gpu-to-hsaco", Advice: toBinary},
	{Last: 17, Pass: "linalg-bufferize", New: "one-shot-bufferize", With: oneShotOptions, Advice: oneShot},
	{Last: 17, Pass: "llvm-type-consistency", Advice: noSuccessor},
	{Last: 17, Pass: "post-sparsification-rewrite", New: "lower-sparse-ops-to-foreach", Advice: "`lower-sparse-foreach-to-scf` does the rest"},
	{Last: 17, Pass: "shape-bufferize", New: "one-shot-bufferize", With: oneShotOptions, Advice: oneShot},
	{Last: 17, Pass: "sparse-compiler", New: "sparsifier", Advice: checkOptions},
	{Last: 17, Pass: "tensor-bufferize", New: "one-shot-bufferize", With: oneShotOptions, Advice: oneShot},
	{Last: 17, Pass: "vector-bufferize", New: "one-shot-bufferize", With: oneShotOptions, Advice: oneShot},
	{Last: 17, Pass: "canonicalize", Option: "region-simplify", Value: "true", New: "region-simplify=aggressive", Certain: true},
	{Last: 17, Pass: "canonicalize", Option: "region-simplify", Value: "false", New: "region-simplify=disabled", Certain: true},
	{Last: 17, Pass: "convert-arith-to-spirv", Option: "enable-fast-math", Advice: "the `fastmath` flags of each operation decide"},
	{Last: 17, Pass: "convert-func-to-llvm", Option: "data-layout", Advice: "run `set-llvm-module-datalayout` first, and give it this option"},
	{Last: 17, Pass: "convert-vector-to-llvm", Option: "enable-arm-sme", Advice: "run `convert-arm-sme-to-llvm`"},
	{Last: 17, Pass: "enable-arm-streaming", Option: "enable-za", Advice: "choose a `za-mode`"},
	{Last: 17, Pass: "enable-arm-streaming", Option: "mode", Advice: "choose a `streaming-mode`"},
	{Last: 17, Pass: "gpu-to-llvm", Option: "gpu-binary-annotation", Advice: toBinary},
	{Last: 17, Pass: "one-shot-bufferize", Option: "allow-return-allocs", Drop: true, Advice: "a function may always return an allocation, and a loop with `allow-return-allocs-from-loops`"},
	{Last: 17, Pass: "one-shot-bufferize", Option: "create-deallocs", Drop: true, Advice: "to free buffers, run `buffer-deallocation-pipeline` afterwards"},
	{Last: 17, Pass: "sparse-gpu-codegen", Option: "num_threads", New: "num-threads"},
	{Last: 17, Pass: "sparse-tensor-conversion", Option: "s2s-strategy", Advice: noSuccessor},
	{Last: 17, Pass: "sparsification", Option: "enable-gpu-libgen", Advice: "run `sparse-gpu-codegen{num-threads=0}`"},
	{Last: 17, Pass: "sparsification", Option: "enable-index-reduction", Advice: noSuccessor},

	{Last: 19, Pass: "arith-int-narrowing", New: "arith-int-range-narrowing", Advice: "it narrows by an analysis of ranges, so check the result"},
	{Last: 19, Pass: "convert-gpu-launch-to-vulkan-launch", Advice: "lower the launch with `gpu-module-to-binary` and `gpu-to-llvm`"},
	{Last: 19, Pass: "finalizing-bufferize", New: "one-shot-bufferize", With: oneShotOptions, Advice: oneShot},
	{Last: 19, Pass: "func-bufferize", New: "one-shot-bufferize", With: oneShotOptions, Advice: oneShot},
	{Last: 19, Pass: "launch-func-to-vulkan", Advice: "lower the launch with `gpu-module-to-binary` and `gpu-to-llvm`"},
	{Last: 19, Pass: "math-legalize-to-f32", New: "math-extend-to-supported-types", Advice: "it fails on `f80` and `f128` unless `extra-types` lists them"},
	{Last: 19, Pass: "openacc-legalize-data", New: "openacc-legalize-data-values", Advice: "it covers data constructs too, unless `apply-to-acc-data-construct=false`"},
	{Last: 19, Pass: "scf-bufferize", New: "one-shot-bufferize", With: oneShotOptions, Advice: oneShot},
	{Last: 19, Pass: "convert-gpu-to-llvm-spv", Option: "index-bitwidth", Advice: "`use-64bit-index` chooses between 32 and 64 bits"},

	{Last: 20, Pass: "buffer-deallocation", Advice: "run `buffer-deallocation-pipeline` on the module, on IR that frees no buffer yet, and check the result"},
	{Last: 20, Pass: "convert-to-spirv", Advice: testsOnly + ", as `test-convert-to-spirv`; otherwise run the `convert-*-to-spirv` pass of each dialect"},
	{Last: 20, Pass: "affine-loop-fusion", Option: "fusion-compute-tolerance", New: "compute-tolerance", Certain: true},
	{Last: 20, Pass: "affine-loop-fusion", Option: "fusion-fast-mem-space", New: "fast-mem-space", Certain: true},
	{Last: 20, Pass: "affine-loop-fusion", Option: "fusion-local-buf-threshold", New: "local-buf-threshold", Certain: true},
	{Last: 20, Pass: "affine-loop-fusion", Option: "fusion-maximal", New: "maximal", Certain: true},
	{Last: 20, Pass: "convert-vector-to-llvm", Option: "vector-transform-options", Advice: "use `vector-contract-lowering` and `vector-transpose-lowering`"},

	{Last: 21, Pass: "convert-mesh-to-mpi", New: "convert-shard-to-mpi", Certain: true, Advice: "the dialect `mesh` is now `shard`"},
	{Last: 21, Pass: "linalg-named-op-conversion", New: "simplify-depthwise-conv", Certain: true},
	{Last: 21, Pass: "mesh-spmdization", New: "shard-partition", Certain: true, Advice: "the dialect `mesh` is now `shard`"},
	{Last: 21, Pass: "affine-loop-unroll", Option: "unroll-full", Value: "false", Drop: true, Certain: true},
	{Last: 21, Pass: "affine-loop-unroll", Option: "unroll-full", New: "unroll-factor=-1", Certain: true, Unless: "unroll-factor"},
	{Last: 21, Pass: "convert-vector-to-llvm", Option: "vector-contract-lowering", Value: "matmul", New: "vector-contract-lowering=llvmintr", Certain: true},
	{Last: 21, Pass: "convert-vector-to-llvm", Option: "vector-transpose-lowering", Value: "flat", New: "vector-transpose-lowering=llvmintr", Certain: true},
	{Last: 21, Pass: "tosa-validate", Option: "extension", Advice: tosaTarget + "`extensions`"},
	{Last: 21, Pass: "tosa-validate", Option: "level", Advice: tosaTarget + "`level`"},
	{Last: 21, Pass: "tosa-validate", Option: "profile", Advice: tosaTarget + "`profiles`, where `bi` is now `pro_int` and `mi` is `pro_fp`"},
	{Last: 21, Pass: "wrap-emitc-func-in-class", Option: "named-attribute", Advice: noSuccessor},
},
	opaquePointers(true, "convert-func-to-llvm", "finalize-memref-to-llvm"),
	opaquePointers(false, "convert-async-to-llvm", "convert-cf-to-llvm", "convert-gpu-to-nvvm", "convert-gpu-to-rocdl", "convert-nvgpu-to-nvvm",
		"convert-scf-to-openmp", "convert-spirv-to-llvm", "convert-vector-to-llvm", "gpu-to-llvm", "lower-host-to-llvm"),
)

// opaquePointers returns the rows for the option that went with typed pointers.
func opaquePointers(certain bool, passes ...string) []Migration {
	const option = "use-opaque-pointers"
	var rows []Migration
	for _, pass := range passes {
		rows = append(rows,
			Migration{Last: 17, Pass: pass, Option: option, Value: "false", Advice: "typed pointers are gone, so remove it and expect `!llvm.ptr`"},
			Migration{Last: 17, Pass: pass, Option: option, Drop: true, Certain: certain, Advice: "pointers are always opaque"},
		)
	}
	return rows
}

// renamedAnchors were renamed before 16. A tool takes the old name and runs nothing, so
// the new one always changes the code.
var renamedAnchors = map[string]string{
	"builtin.func": "func.func",
	"spv.func":     "spirv.func",
	"spv.module":   "spirv.module",
}

var jobChanges = []JobChange{
	{
		Last: 17, Pass: "one-shot-bufferize", Work: "frees the buffers that it allocates",
		Add:     []string{"buffer-deallocation-pipeline"},
		Instead: []string{"buffer-deallocation", "ownership-based-buffer-deallocation"},
		Unless:  "create-deallocs", Unseen: true,
	},
	{
		Last: 19, Pass: "convert-func-to-llvm", Work: "lowers the dialects `arith` and `cf`",
		Add:     []string{"convert-arith-to-llvm", "convert-cf-to-llvm"},
		Instead: []string{"convert-to-llvm"},
	},
	{Last: 17, Pass: "convert-vector-to-llvm", Work: "lowers `vector.print` of a vector", Add: []string{"convert-vector-to-scf"}, Before: true},
	{
		Last: 20, Pass: "convert-vector-to-llvm", Work: "builds vectors without `ub.poison`",
		Add: []string{"convert-ub-to-llvm"}, Instead: []string{"convert-to-llvm"},
	},
	{Last: 19, Pass: "convert-gpu-to-llvm-spv", Work: "makes an `index` 64 bits wide", Option: "use-64bit-index", Unless: "index-bitwidth", Unseen: true},
}

// changedDefaults lists the options whose default changed; the catalogs have the values.
// It says of each whether the old value, written out, gives the old code.
var changedDefaults = map[passOption]bool{
	{"affine-data-copy-generate", "generate-dma"}: true,
	{"convert-gpu-to-rocdl", "chipset"}:           false, // what it does for each chipset changed too
	{"nvvm-attach-target", "features"}:            false, // the old version of PTX was raised for a newer chip, and is now refused
	{"rocdl-attach-target", "abi"}:                true,
}

type passOption struct{ Pass, Option string }
