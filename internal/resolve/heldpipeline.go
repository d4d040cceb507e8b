package resolve

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
)

// heldPipeline lints a string that the tool will parse as a pipeline. Its value
// has what could be resolved, because the files named in it belong in the key.
func (r *Resolver) heldPipeline(f *model.Field, in report.Span, depth int) model.Value {
	inner := *r
	inner.parser.Strict = true
	if r.forTool() {
		inner.table = r.entry.Home
	}
	outerDemote := r.list.Demote
	before := r.list.Errors()
	r.list.Demote = "in the pipeline that `" + f.Name + "` holds"
	v := model.Scalar(in.In(r.src))
	if spec := inner.parser.Spec(in, depth); spec != nil {
		v.Nodes = inner.elements(spec, spec.Elements, parent{model.AnyAnchor, report.Nowhere}, depth)
	}
	r.list.Demote = outerDemote
	v.HidesInputs = r.list.Errors() > before && mentionsInputs(v.Text, inner.table)
	return v
}

// mentionsInputs reports whether text holds the name of a pass whose key can depend
// on more than its text. It must not go by our tree: after a mistake, the tool may
// run what we took for a comment or for a value.
func mentionsInputs(text string, table model.Table) bool {
	separates := func(c rune) bool { return strings.ContainsRune(",(){}<>=\"' \t\n\v\f\r", c) }
	for _, word := range strings.FieldsFunc(text, separates) {
		entry := table.Lookup(word)
		if entry != nil && slices.ContainsFunc(entry.Fields, func(f *model.Field) bool { return f.HasInputs() || f.Nests() }) {
			return true
		}
	}
	return false
}

// HeldPipeline reads the whole text as the value of a string option that holds a
// pipeline, for a value that came from no spec.
func (r *Resolver) HeldPipeline(f *model.Field) model.Value {
	var v model.Value
	if in, ok := r.whole(); ok {
		v = r.heldPipeline(f, in, 1)
	}
	v.Present = true
	v.Text = r.src // with any byte-order mark
	return v
}
