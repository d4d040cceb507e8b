package pipeline

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// upstreamAnchors lists the operations of MLIR 19 to 22 that are isolated from
// above, which a pass manager demands. A tool cannot be asked for its operations.
// The list is complete for each dialect in it; the likeliest come first.
var upstreamAnchors = []string{
	"builtin.module", "func.func", "gpu.module", "gpu.func", "llvm.func", "spirv.module", "spirv.func",
	"acc.firstprivate.recipe", "acc.global_ctor", "acc.global_dtor", "acc.private.recipe", "acc.reduction.recipe",
	"acc.routine", "async.func", "emitc.class", "emitc.expression", "emitc.file", "emitc.func", "gpu.all_reduce",
	"irdl.dialect", "llvm.mlir.alias", "llvm.mlir.global", "llvm.mlir.ifunc", "ml_program.func", "ml_program.subgraph",
	"omp.declare_mapper", "omp.declare_reduction", "omp.private", "omp.target", "pdl.pattern", "pdl_interp.func",
	"shape.func", "shape.function_library", "smt.solver", "spirv.ARM.Graph", "transform.alternatives",
	"transform.named_sequence", "transform.structured.replace", "wasmssa.func", "wasmssa.global",
}

// llvmAdaptors is what LLVM's -passes text nests under.
var llvmAdaptors = []string{"module", "cgscc", "function", "loop", "loop-mssa", "machine-function", "coro-cond"}

func wrongAnchor(e *model.Entry, parent string) diag.Diagnostic {
	d := diag.Diagnostic{
		Code: report.WrongAnchor, Pass: e.Name,
		Message: "`" + e.Name + "` runs on `" + e.Anchor + "`, not on " + printable.Quote(parent),
		Hint:    "nest it: " + printable.Quote(parent+"("+e.Anchor+"("+e.Name+"))"),
	}
	switch e.Anchor {
	case "builtin.module":
		d.Hint = "move it out of " + printable.Quote(parent) + ": `builtin.module(" + e.Name + ")`"
	case model.AnyAnchor:
		d.Message = "`" + e.Name + "` holds passes for several kinds of operation, so it cannot stand under " + printable.Quote(parent)
	}
	return d
}

// lintAnchor warns of an anchor whose passes will never run.
func (r *resolver) lintAnchor(node *model.Node, parent string) {
	name := node.Name
	if name == model.AnyAnchor || r.allowUnknown && slices.Contains(llvmAdaptors, name) {
		return
	}
	if name == parent {
		r.list.Warnf(node.At, report.RepeatedAnchor, "this runs only on a `%s` that is directly inside another", name).Hint =
			"unless the IR nests that way, remove one of the two"
	}
	if slices.Contains(upstreamAnchors, name) {
		return
	}
	message := r.whyNoAnchor(name)
	if message == "" {
		return
	}
	d := r.list.Warnf(node.At, report.UnknownAnchor, "%s, so the passes inside never run", message)
	switch {
	case !r.list.Kept(d):
	case r.table.Lookup(name) != nil:
		d.Hint = "options go in braces, and a comma separates passes"
	default:
		known := slices.Concat(upstreamAnchors, r.registeredAnchors())
		if i := slices.IndexFunc(known, func(op string) bool { return strings.HasSuffix(op, "."+name) }); i >= 0 {
			name = known[i] // the dialect was left out
		}
		d.Hint = suggest.Hint(name, known, "an anchor looks like `func.func`")
	}
}

// whyNoAnchor says why name, which is not upstream's, cannot be an anchor. It
// returns "" where it may well be one.
func (r *resolver) whyNoAnchor(name string) string {
	quoted := printable.Quote(name)
	dialect, _, dotted := strings.Cut(name, ".")
	dialects := r.table.Dialects()
	switch {
	case !dotted && r.table.Lookup(name) != nil:
		return quoted + " is a pass, not an operation"
	case slices.Contains(r.registeredAnchors(), name):
		return ""
	case !dotted:
		return "there is no operation " + quoted
	case slices.ContainsFunc(upstreamAnchors, func(op string) bool { return strings.HasPrefix(op, name[:len(dialect)+1]) }):
		return "the dialect `" + dialect + "` has no operation " + quoted + " that passes can run on"
	case len(dialects) > 0 && !r.allowUnknown && !slices.Contains(dialects, dialect):
		return "the catalog's tool has no dialect " + printable.Quote(dialect)
	case suggest.Distance(name, "func.func", 1) <= 1 || suggest.Distance(name, "builtin.module", 2) <= 2:
		return "there is no operation " + quoted
	}
	return ""
}

func (r *resolver) registeredAnchors() []string {
	if l, ok := r.table.(*layers); ok {
		return l.anchors()
	}
	return nil
}
