package lower

import "github.com/pipeopt/pipeopt/internal/syntax/generic"

// This file is what is known of upstream's passes. A test holds it to releases 19 and 22.

// rule says when a pass is worth running.
type rule struct {
	anchor, pass, options string
	script                string // for the interpreter, where upstream has a pattern and no pass that applies it

	lowers string // patterns for operations, with spaces between them
	sign   string // if not empty, the IR must also hold this text, and the rule is taken only once
	to     string // if not empty, the rule serves only a target with this dialect
	spares string // if not empty, the rule is not for a target with this dialect
	learnt bool   // from a trial or from the name of the pass
	why    string // for a pass whose work does not show as operations that go
}

const (
	onFunc      = "func.func"
	interpreter = "transform-interpreter"
	anyOp       = "*"
	tensors     = "tensor<"
	bufferize   = "one-shot-bufferize"
	toBuffers   = "turns tensors into buffers"
	boundary    = "bufferize-function-boundaries"
	identity    = boundary + " function-boundary-type-conversion=identity-layout-map"
	views       = "memref.subview memref.expand_shape memref.collapse_shape memref.extract_strided_metadata memref.reinterpret_cast"
)

// upstreamRules are in the order in which the passes must run. Where several lower the
// same operations, the first is the usual one, and the others are tried if it leads nowhere.
var upstreamRules = []rule{
	{pass: "test-transform-dialect-erase-schedule", lowers: "transform.*"},
	{pass: "sparsifier", lowers: anyOp, sign: "#sparse_tensor.encoding", to: "llvm", why: "lowers sparse tensors, and all the rest"},

	// What machine-learning front ends emit.
	{anchor: onFunc, pass: "tosa-optional-decompositions", lowers: "tosa.transpose_conv2d"},
	{pass: "tosa-to-mlprogram", lowers: "tosa.variable*"},
	{anchor: onFunc, pass: "tosa-to-scf", lowers: "tosa.cond_if tosa.while_loop tosa.scatter"},
	{anchor: onFunc, pass: "tosa-to-linalg-named", lowers: "tosa.*conv* tosa.*pool* tosa.matmul tosa.fully_connected tosa.transpose"},
	{anchor: onFunc, pass: "tosa-to-linalg", lowers: "tosa.*"},
	{anchor: onFunc, pass: "tosa-infer-shapes", lowers: "tosa.*", sign: "tensor<*", why: "gives tensors their ranks"},
	{anchor: onFunc, pass: "tosa-make-broadcastable", lowers: "tosa.add tosa.sub tosa.mul tosa.maximum tosa.minimum", why: "gives operands the same rank"},
	{pass: "tosa-to-tensor", lowers: "tosa.reshape tosa.slice tosa.pad tosa.concat"},
	{pass: "tosa-to-arith", lowers: "tosa.const"},
	{pass: "tosa-to-arith", options: "include-apply-rescale", lowers: "tosa.apply_scale"},
	{pass: canonicalize, lowers: "tosa.const_shape tosa.identity"},
	{anchor: onFunc, pass: "lower-quant-ops", lowers: "quant.qcast quant.dcast"},
	{pass: "strip-func-quant-types", lowers: "quant.scast"},
	{pass: canonicalize, lowers: "quant.scast"},
	{pass: "convert-shape-constraints", lowers: "shape.cstr_*"},
	{pass: canonicalize, lowers: "shape.assuming* shape.const_witness"},
	{anchor: onFunc, pass: "shape-to-shape-lowering", lowers: "shape.num_elements"},
	{pass: "convert-shape-to-std", lowers: "shape.*"},

	// What cannot be bufferized as it is.
	{pass: interpreter, options: "entry-point=softmax", lowers: "linalg.softmax", sign: tensors, script: `
    %ops = transform.structured.match ops{["linalg.softmax"]} in %root : (!transform.any_op) -> !transform.any_op
    %parts = transform.structured.decompose_interface %ops : (!transform.any_op) -> !transform.any_op`},
	packing("linalg"), unpacking("linalg"), packing("tensor"), unpacking("tensor"),

	// Tensors become buffers.
	{pass: "convert-elementwise-to-linalg", lowers: "arith.* math.*", sign: tensors, spares: "tensor", why: "turns arithmetic on tensors into linalg"},
	{pass: bufferize, options: identity, lowers: anyOp, sign: tensors, to: "emitc", why: toBuffers},
	{pass: bufferize, options: boundary, lowers: anyOp, sign: tensors, spares: "tensor", why: toBuffers},
	{pass: bufferize, options: identity, lowers: anyOp, sign: tensors, spares: "tensor", why: toBuffers},
	{pass: bufferize, options: boundary + " allow-return-allocs-from-loops", lowers: anyOp, sign: tensors, spares: "tensor", why: toBuffers},
	{pass: interpreter, options: "entry-point=concat", lowers: "tensor.concat", sign: tensors, script: `
    %functions = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %functions {
      transform.apply_patterns.tensor.decompose_concat
    } : !transform.any_op`}, // only before release 21, where bufferizing has failed on it
	{pass: "buffer-results-to-out-params", options: "modify-public-functions hoist-static-allocs", lowers: "memref.alloc", to: "emitc", why: "lets no function return an array"},
	{pass: "bufferization-lower-deallocations", lowers: "bufferization.dealloc"},
	{pass: "convert-bufferization-to-memref", lowers: "bufferization.clone"},

	// Structured operations become loops.
	{pass: "async-func-to-async-runtime", lowers: "async.func"},
	{pass: "async-to-async-runtime", lowers: "async.execute async.await* async.create_group async.add_to_group"},
	{pass: "convert-async-to-llvm", lowers: "async.*", to: "llvm"},
	{pass: "convert-linalg-to-affine-loops", lowers: "linalg.*", to: "affine"},
	{pass: "convert-linalg-to-loops", lowers: "linalg.*"},
	{anchor: onFunc, pass: "lower-vector-mask", lowers: "vector.mask"},
	{anchor: onFunc, pass: "lower-vector-multi-reduction", lowers: "vector.multi_reduction"},
	{anchor: onFunc, pass: "test-vector-scan-lowering", lowers: "vector.scan"},
	{pass: "convert-vector-to-scf", lowers: "vector.print vector.transfer_*"},
	{pass: "expand-realloc", lowers: "memref.realloc"},
	{pass: "memref-expand", lowers: "memref.reshape memref.atomic_rmw"},
	{pass: "normalize-memrefs", lowers: "memref.alloc* func.func", sign: "floordiv", why: "takes the layouts out of memrefs"},
	{pass: "fold-memref-alias-ops", lowers: views, to: "emitc"},
	{pass: "expand-strided-metadata", lowers: views},
	{pass: "affine-expand-index-ops", lowers: "affine.*linearize_index"},
	{pass: "lower-affine", lowers: "affine.*"},
	{pass: "scf-forall-to-for", lowers: "scf.forall"},

	// Arithmetic that no target has.
	{pass: "convert-complex-to-standard", lowers: "complex.*"},
	{pass: "convert-math-to-funcs", lowers: "math.ipowi"},
	{pass: "arith-expand", lowers: "arith.ceildiv* arith.floordiv*"},

	// To EmitC.
	{anchor: onFunc, pass: "promote-buffers-to-stack", lowers: "memref.alloc", to: "emitc"},
	{anchor: onFunc, pass: "promote-buffers-to-stack", options: "max-alloc-size-in-bytes=1048576", lowers: "memref.alloc", to: "emitc"},
	{pass: "lift-cf-to-scf", lowers: "cf.*", to: "emitc"},
	{pass: "arith-expand", lowers: "arith.max* arith.min*", to: "emitc"},
	{pass: "convert-math-to-emitc", lowers: "math.*", to: "emitc"},
	{pass: "convert-math-to-libm", lowers: "math.*", to: "emitc"},
	{pass: "convert-to-emitc", lowers: "arith.* func.* scf.* memref.*", to: "emitc"},
	{pass: "convert-memref-to-emitc", lowers: "memref.*", to: "emitc"},
	{pass: "convert-scf-to-emitc", lowers: "scf.*", to: "emitc"},
	{pass: "convert-arith-to-emitc", lowers: "arith.*", to: "emitc"},
	{pass: "convert-func-to-emitc", lowers: "func.*", to: "emitc"},

	// To LLVM.
	{pass: "convert-scf-to-cf", lowers: "scf.*", spares: "emitc"},
	{pass: "convert-vector-to-llvm", lowers: "vector.*", to: "llvm"},
	{pass: "convert-math-to-llvm", lowers: "math.*", to: "llvm"},
	{pass: "convert-math-to-libm", lowers: "math.*"},
	{pass: "convert-math-to-funcs", lowers: "math.*"},
	{pass: "convert-to-llvm", lowers: "arith.* cf.* complex.* func.* index.* memref.* ub.*", to: "llvm"},
	{pass: "finalize-memref-to-llvm", lowers: "memref.*", to: "llvm"},
	{pass: "convert-complex-to-llvm", lowers: "complex.*", to: "llvm"},
	{pass: "convert-arith-to-llvm", lowers: "arith.*", to: "llvm"},
	{pass: "convert-index-to-llvm", lowers: "index.*", to: "llvm"},
	{pass: "convert-ub-to-llvm", lowers: "ub.*", to: "llvm"},
	{pass: "convert-func-to-llvm", lowers: "func.*", to: "llvm"},
	{pass: "convert-cf-to-llvm", lowers: "cf.*", to: "llvm"},
	{pass: reconcile, lowers: generic.CastOp},
	{pass: canonicalize, lowers: anyOp},
}

// Release 19 drops a transpose that changes nothing, which is wrong once it copies buffers.
const foldTransposes = `
    %functions = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %functions {
      transform.apply_patterns.canonicalization
    } : !transform.any_op`

// packing and unpacking take the dialect, as these operations have moved from tensor to linalg.
func packing(dialect string) rule {
	return rule{pass: interpreter, options: "entry-point=" + dialect + "_pack", lowers: dialect + ".pack", sign: tensors, script: `
    %ops = transform.structured.match ops{["` + dialect + `.pack"]} in %root : (!transform.any_op) -> !transform.op<"` + dialect + `.pack">
    transform.foreach %ops : !transform.op<"` + dialect + `.pack"> {
    ^each(%op: !transform.op<"` + dialect + `.pack">):
      %parts:3 = transform.structured.lower_pack %op : (!transform.op<"` + dialect + `.pack">)
        -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)
    }` + foldTransposes}
}

func unpacking(dialect string) rule {
	return rule{pass: interpreter, options: "entry-point=" + dialect + "_unpack", lowers: dialect + ".unpack", sign: tensors, script: `
    %ops = transform.structured.match ops{["` + dialect + `.unpack"]} in %root : (!transform.any_op) -> !transform.op<"` + dialect + `.unpack">
    transform.foreach %ops : !transform.op<"` + dialect + `.unpack"> {
    ^each(%op: !transform.op<"` + dialect + `.unpack">):
      %parts:4 = transform.structured.lower_unpack %op : (!transform.op<"` + dialect + `.unpack">)
        -> (!transform.op<"tensor.empty">, !transform.op<"linalg.transpose">, !transform.op<"tensor.collapse_shape">, !transform.op<"tensor.extract_slice">)
    }` + foldTransposes}
}
