package pipeline

import (
	"slices"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// pipelineString lints a string that the tool will parse as a pipeline. Its value
// has what could be resolved, because the files named in it belong in the key.
func (r *resolver) pipelineString(f *model.Field, in report.Span, depth int) model.Value {
	inner := *r
	inner.strict = true
	if r.entry != nil && r.entry.Home != nil {
		inner.table = r.entry.Home
	}
	demote, before := r.list.Demote, r.list.Errors()
	r.list.Demote = "in the pipeline that `" + f.Name + "` holds"
	v := model.Scalar(in.In(r.src))
	_, elements := inner.syntaxOf(in, depth, true)
	v.Nodes = inner.elements(elements, model.AnyAnchor, depth)
	r.list.Demote, r.used = demote, inner.used
	// The tool may run text that we cannot read, or the passes ahead of a mistake.
	v.HidesInputs = r.list.Errors() > before && mayHaveInputs(v.Text, inner.table)
	return v
}

// mayHaveInputs reports whether any word of text names a pass whose key can depend
// on more than its text. It needs no parse, since a name has only one spelling.
func mayHaveInputs(text string, table model.Table) bool {
	for word := range syntax.Words(text) {
		entry := table.Lookup(word)
		if entry != nil && slices.ContainsFunc(entry.Fields, func(f *model.Field) bool { return !f.Plain }) {
			return true
		}
	}
	return false
}

// loadPipelineString is pipelineString for a value that came from no text.
func loadPipelineString(home model.Table, f *model.Field, text string, list *report.List) model.Value {
	r := newResolver(text, home, []ParseOption{AllowUnknown()})
	var v model.Value
	if in, ok := r.whole(); ok {
		v = r.pipelineString(f, in, 1)
	}
	if err := r.finish(); err != nil {
		list.Errorf(report.Nowhere, report.BadValue, "in `%s`: %v", f.Name, err).Option = f.Name
	}
	v.Present, v.Text = true, text // with any byte-order mark
	return v
}
