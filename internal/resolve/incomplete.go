package resolve

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// The tool of an incomplete catalog may well have a pass or an option that the
// catalog lacks, so that is a warning and no error. Such a name is assumed to exist,
// with options of unknown type. Its key then holds the tool's version and each value
// as it is spelt, and the marks of the options beside it still apply. A closed catalog
// knows which names can be such, and any other is an error.

// toolCatalog is a table that describes a tool.
type toolCatalog interface {
	model.Table
	Tool() string
	ValueRules() syntax.Rules
	Incomplete() bool
	MayHave(name string, known func() []string) bool
	Operations() []string
}

// incompleteCatalog returns the first incomplete catalog in a table, or nil.
func incompleteCatalog(table model.Table) toolCatalog {
	for _, layer := range model.Tables(table) {
		if catalog, ok := layer.(toolCatalog); ok && catalog.Incomplete() {
			return catalog
		}
	}
	return nil
}

// lacks returns the incomplete catalog whose tool may have a pass that the table
// lacks, or nil. A system's inner pass of that name is a mere namesake.
func (r *Resolver) lacks(name string, entry *model.Entry) toolCatalog {
	if entry != nil && entry.FromCatalog() || entry == nil && r.config.AllowUnknown {
		return nil
	}
	if entry != nil && model.InnerSystem(r.table, name) == "" {
		return nil
	}
	if !syntax.IsName(name) || slices.Contains(upstreamAnchors, name) {
		return nil
	}
	if catalog := incompleteCatalog(r.table); catalog != nil && catalog.MayHave(name, catalog.Names) {
		return catalog
	}
	return nil
}

// assumePass warns of a pass that the catalog lacks, and returns an entry for it.
func (r *Resolver) assumePass(catalog toolCatalog, at report.Span) *model.Entry {
	name := at.In(r.src)
	r.warnLacking(at, name, "", "the pass "+printable.Quote(name), catalog.Names)
	return &model.Entry{Schema: &model.Schema{}, Name: name, Tool: catalog.Tool(), Home: catalog, ValueRules: catalog.ValueRules()}
}

// assumeOptions returns entry with the options that e gives and an incomplete
// catalog lacks, and warns of them unless it lacks the whole pass.
func (r *Resolver) assumeOptions(entry *model.Entry, e *syntax.Element) *model.Entry {
	if len(e.Groups) == 0 || !entry.FromCatalog() || incompleteCatalog(entry.Home) == nil {
		return entry
	}
	var fields []*model.Field
	assumed := map[string]bool{}
	for _, option := range e.Groups[0].Options {
		name := r.keyOf(option)
		// A number is rather a piece of a value that a space has cut off.
		if entry.Lookup(name) != nil || assumed[name] || !syntax.IsName(name) || strings.Trim(name, "0123456789.") == "" {
			continue
		}
		if entry.Home.Lookup(entry.Name) != nil && !incompleteCatalog(entry.Home).MayHave(name, entry.Names) {
			continue
		}
		assumed[name] = true
		fields = append(fields, &model.Field{Name: name, Optional: true, ValueRules: entry.ValueRules})
		if entry.Home.Lookup(entry.Name) != nil {
			what := "the option " + printable.Quote(name) + " of `" + entry.Name + "`"
			r.warnLacking(syntax.Unwrap(r.src, option.Key), entry.Name, name, what, entry.Names)
		}
	}
	if fields == nil || !r.used.addCopies(len(fields)+len(entry.Fields), r.list, e.Name) {
		return entry
	}
	for _, f := range entry.Declared {
		own := *f // a schema numbers its fields
		fields = append(fields, &own)
	}
	schema, err := model.NewSchema(fields)
	if err != nil {
		return entry
	}
	extended := *entry
	extended.Schema = schema
	return &extended
}

// warnLacking reports the name at a span, which may be a slip for one of known.
func (r *Resolver) warnLacking(at report.Span, pass, option, what string, known func() []string) {
	d := r.list.Warnf(at, report.NotInCatalog, "the catalog lacks %s, so it is not checked", what)
	if !r.list.Kept(d) {
		return
	}
	d.Pass = pass
	d.Option = option
	d.Hint = "the catalog is incomplete, and C++ may declare it"
	if m, found := r.retired(pass, option, ""); found {
		d.Hint = "if MLIR's former one was meant: " + m.Hint()
		return
	}
	if meant := suggest.Slip(at.In(r.src), known()); meant != "" {
		d.Code = report.NearMiss
		d.Hint = "did you mean " + printable.Quote(meant) + "?"
		d.Guess = report.Replace(at, meant)
	}
}

// ownOperationLike returns the operation of a project's that name is a slip for, or "".
func (r *Resolver) ownOperationLike(name string) string {
	catalog := incompleteCatalog(r.table)
	if catalog == nil || slices.Contains(catalog.Operations(), name) {
		return ""
	}
	return suggest.Slip(name, catalog.Operations())
}
