package resolve

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/migration"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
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

// mayHold reports whether IR commonly has the operation inner directly inside outer.
// A hint must not propose any other nesting: the tool would take it and run nothing.
func mayHold(outer, inner string) bool {
	switch {
	case inner == "builtin.module" || inner == model.AnyAnchor || inner == outer:
		return false
	case outer == "builtin.module":
		return inner != "gpu.func" && inner != "spirv.func"
	case outer == "gpu.module":
		return inner == "gpu.func" || inner == "llvm.func" || inner == "func.func"
	case outer == "spirv.module":
		return inner == "spirv.func"
	}
	// Upstream's other anchors are functions and the like. Of other operations we know nothing.
	return !slices.Contains(upstreamAnchors, outer) && !strings.HasSuffix(outer, "func")
}

// nestFor returns the anchor that a pass needs around it to run under outer, which
// is "" if it needs none. It returns false if there is no such anchor.
func nestFor(entry *model.Entry, outer string) (anchor string, ok bool) {
	switch {
	case !entry.Fits(outer):
		return entry.Anchor, mayHold(outer, entry.Anchor)
	case slices.Contains(entry.Unschedulable, outer):
		return "func.func", mayHold(outer, "func.func") && !slices.Contains(entry.Unschedulable, "func.func")
	}
	return "", true
}

// checkPlace reports a pass that cannot run under its anchor, and returns whether
// the tool takes it there. The whole element stands at whole, if it is in the text.
func (r *Resolver) checkPlace(entry *model.Entry, name, whole report.Span, in parent) bool {
	if r.nesting != nil {
		return true // Arrange judges it
	}
	nest, canNest := nestFor(entry, in.name)
	if nest == "" && canNest {
		return true
	}
	fits := entry.Fits(in.name)
	d := diag.Diagnostic{
		Code: report.WrongAnchor, Pass: entry.Name,
		Message: "`" + entry.Name + "` runs on `" + entry.Anchor + "`, not on " + printable.Quote(in.name),
	}
	switch {
	case fits:
		d.Severity = diag.SeverityWarning
		d.Code = report.Unschedulable
		d.Message = "`" + entry.Name + "` cannot be scheduled on `" + in.name + "`"
		d.Hint = "nest it under an operation that it can run on"
		if canNest {
			d.Hint += ", such as `" + nest + "(" + entry.Name + ")`"
			d.Guess = r.wrap(whole, nest)
		}
	case entry.Anchor == model.AnyAnchor:
		d.Message = "`" + entry.Name + "` holds passes for several kinds of operation, so it cannot stand under " + printable.Quote(in.name)
		d.Hint = "nest it under `any`, or write its passes out"
	case in.at != report.Nowhere && r.whyNoAnchor(in.name) != "":
		d.Hint = "replace " + printable.Quote(in.name) + " by `" + entry.Anchor + "`"
		d.Guess = report.Replace(in.at, entry.Anchor)
	case canNest:
		d.Hint = "nest it: " + printable.Quote(in.name+"("+nest+"("+entry.Name+"))")
		d.Guess = r.wrap(whole, nest)
		if in.name == "builtin.module" { // this is how the tool nests the pass when it is a flag
			d.Edit, d.Guess = d.Guess, diag.Edit{}
		}
	default:
		d.Hint = "move it out of " + printable.Quote(in.name) + ": `" + entry.Anchor + "(" + entry.Name + ")`"
	}
	r.list.Add(name, d)
	return fits
}

func (r *Resolver) wrap(whole report.Span, anchor string) diag.Edit {
	if whole == report.Nowhere || r.list.Full() {
		return diag.Edit{}
	}
	return syntax.Wrap(r.src, whole, anchor)
}

// lintAnchor warns of an anchor whose passes will never run.
func (r *Resolver) lintAnchor(name string, at report.Span, outer string) {
	if name == model.AnyAnchor || r.nesting != nil {
		return
	}
	if name == outer && !r.isLLVMAdaptor(name) {
		r.list.Warnf(at, report.RepeatedAnchor, "this runs only on a `%s` that is directly inside another", name).Hint =
			"unless the IR nests that way, remove one of the two"
	}
	why := r.whyNoAnchor(name)
	if why == "" {
		return
	}
	d := r.list.Warnf(at, report.UnknownAnchor, "%s, so the passes inside never run", why)
	if !r.list.Kept(d) {
		return
	}
	if r.table.Lookup(name) != nil {
		d.Hint = "options go in braces, and a comma separates passes"
		return
	}
	meant := r.nearestAnchor(name)
	if meant == "" {
		d.Hint = "an anchor looks like `func.func`"
		return
	}
	d.Hint = "did you mean `" + meant + "`?"
	if at != report.Nowhere {
		d.Guess = report.Replace(at, meant)
	}
}

func (r *Resolver) isLLVMAdaptor(name string) bool {
	return r.config.AllowUnknown && slices.Contains(llvmAdaptors, name)
}

// nearestAnchor returns the operation that a name may have meant, or "".
func (r *Resolver) nearestAnchor(name string) string {
	if renamed := migration.RenamedAnchor(name); renamed != "" {
		return renamed
	}
	if own := r.ownOperationLike(name); own != "" {
		return own
	}
	known := slices.Concat(upstreamAnchors, model.Anchors(r.table))
	if near := slices.IndexFunc(known, func(op string) bool { return suggest.Distance(name, op, 1) <= 1 }); near >= 0 {
		return known[near]
	}
	// The dialect may be left out, or be one that the operation has moved from.
	operation := "." + name[strings.LastIndexByte(name, '.')+1:]
	if same := slices.IndexFunc(known, func(op string) bool { return strings.HasSuffix(op, operation) }); same >= 0 {
		return known[same]
	}
	return suggest.Nearest(name, known)
}

// whyNoAnchor says why name cannot be an anchor. It returns "" where it may well be one.
func (r *Resolver) whyNoAnchor(name string) string {
	if slices.Contains(upstreamAnchors, name) || r.isLLVMAdaptor(name) {
		return ""
	}
	quoted := printable.Quote(name)
	dialect, _, dotted := strings.Cut(name, ".")
	prefix := dialect + "."
	dialects := r.table.Dialects()
	switch {
	case !dotted && r.table.Lookup(name) != nil:
		return quoted + " is a pass, not an operation"
	case slices.Contains(model.Anchors(r.table), name):
		return ""
	case !dotted:
		return "there is no operation " + quoted
	case slices.ContainsFunc(upstreamAnchors, func(op string) bool { return strings.HasPrefix(op, prefix) }):
		return "the dialect `" + dialect + "` has no operation " + quoted + " that passes can run on"
	case r.ownOperationLike(name) != "":
		return "the catalog has no operation " + quoted
	case len(dialects) > 0 && !r.config.AllowUnknown && !slices.Contains(dialects, dialect):
		return "the catalog's tool has no dialect " + printable.Quote(dialect)
	case suggest.Distance(name, "func.func", 1) <= 1 || suggest.Distance(name, "builtin.module", 2) <= 2:
		return "there is no operation " + quoted
	}
	return ""
}
