package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// This file reports on the names of passes.

func (r *Resolver) empty(at report.Span) {
	d := r.list.Errorf(at, report.Empty, "the pipeline is empty")
	switch example := r.examplePass(); {
	case example == "":
		d.Hint = "name at least one pass"
	case r.table.Lookup(example).FromCatalog():
		d.Hint = "write one such as `builtin.module(" + example + ")`"
	default:
		d.Hint = "write one such as `" + example + "`"
	}
}

// examplePass returns a pass of the table that is valid anywhere with no options, or "".
func (r *Resolver) examplePass() string {
	for _, name := range append([]string{"cse"}, model.Offered(r.table)...) {
		entry := r.table.Lookup(name)
		if entry == nil || entry.Anchor != "" || entry.Unschedulable != nil || entry.Deprecated != "" {
			continue
		}
		if entry.Check(entry.Defaults) == nil {
			return name
		}
	}
	return ""
}

// unknownPass reports e, which stands under the anchor. That is empty where the
// nesting is not the text's to say.
func (r *Resolver) unknownPass(e *syntax.Element, anchor string) {
	name := e.Name.In(r.src)
	d := r.list.Errorf(e.Name, report.UnknownPass, "unknown pass %s", printable.Quote(name))
	if !r.list.Kept(d) {
		return
	}
	d.Pass = name
	if r.explainRetiredPass(d, e.Name) {
		return
	}
	pass, options, assigns := strings.Cut(name, "=")
	switch entry := r.table.Lookup(pass); {
	case assigns && entry != nil && len(e.Groups) == 0 && r.accepts(entry, entry.Schema, options):
		mended := pass + "{" + options + "}"
		d.Hint = "options go in braces: " + printable.Quote(mended)
		d.Edit = report.Replace(e.Name, mended)
	case assigns:
		d.Hint = "an option goes inside the braces of its pass, where spaces separate options"
	case slices.Contains(upstreamAnchors, name):
		d.Hint = "an anchor holds passes in parentheses: `" + name + "(" + r.examplePass() + ")`"
	default:
		r.suggestPass(d, e, anchor)
	}
}

// suggestPass proposes the pass that e may have meant, nested so that it can run.
func (r *Resolver) suggestPass(d *diag.Diagnostic, e *syntax.Element, anchor string) {
	name := suggest.Nearest(d.Pass, model.Offered(r.table))
	if name == "" {
		d.Hint = r.noNearPass()
		return
	}
	d.Hint = "did you mean " + printable.Quote(name) + "?"
	entry := r.table.Lookup(name)
	mended := name + r.src[e.Name.End:e.Span().End]
	switch nest, ok := nestFor(entry, anchor); {
	case !ok && entry.Anchor != "":
		d.Hint += " It runs on `" + entry.Anchor + "`"
	case !ok:
		d.Hint += " It cannot run on `" + anchor + "`"
	case nest == "":
		d.Guess = report.Replace(e.Name, name)
	default:
		d.Hint += " It runs under `" + nest + "(...)`"
		d.Guess = report.Replace(e.Span(), nest+"("+mended+")")
	}
}

// lintPassName reports a known pass that the tool would not take under that name,
// or that is on its way out.
func (r *Resolver) lintPassName(entry *model.Entry, at report.Span) {
	if name := at.In(r.src); r.parser.Strict && name != entry.Name {
		r.refuseAlias(at, entry.Name)
	}
	if entry.Deprecated != "" {
		d := r.list.Warnf(at, report.Deprecated, "`%s` is deprecated", entry.Name)
		d.Pass = entry.Name
		d.Hint = entry.Deprecated
	}
	if entry.FromCatalog() {
		return
	}
	if system := model.InnerSystem(r.table, entry.Name); system != "" {
		d := r.list.Warnf(at, report.NotInTool, "the catalog's tool has no pass `%s`", entry.Name)
		d.Pass = entry.Name
		d.Hint = "it is read as an inner pass of the built-in system " + system + ", which only that compiler runs"
		if m, found := r.retired(entry.Name, "", ""); found {
			d.Hint += "; if MLIR's former pass was meant: " + m.Hint()
		}
	}
}

func (r *Resolver) refuseAlias(at report.Span, name string) {
	d := r.list.Errorf(at, report.NotMLIR, "mlir-opt does not take the alias `%s`", at.In(r.src))
	d.Hint = "write `" + name + "`"
	d.Edit = report.Replace(at, name)
}

// noNearPass returns the hint for an unknown pass that resembles no other. A command
// has advice that would not suit a program that embeds the library.
func (r *Resolver) noNearPass() string {
	return cmp.Or(r.config.PassAdvice, "no registered pass has a name like it")
}
