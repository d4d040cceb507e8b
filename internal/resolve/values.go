package resolve

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// add reports a problem with an option of the pass at hand.
func (r *Resolver) add(at report.Span, d diag.Diagnostic) {
	if r.entry != nil {
		d.Pass = r.entry.Name
	}
	r.list.Add(at, d)
}

// forTool reports whether a catalog's tool will read the options at hand.
func (r *Resolver) forTool() bool { return r.entry != nil && r.entry.FromCatalog() }

// checkedOptions reads options and, if each is valid, judges them as a whole.
func (r *Resolver) checkedOptions(schema *model.Schema, group *syntax.Group, owner report.Span, depth int) []model.Value {
	if !r.used.addOptions(schema, r.list, owner) {
		return schema.Defaults
	}
	before := r.list.Errors()
	values := r.options(schema, group, depth)
	if r.list.Errors() > before {
		return values
	}
	for _, d := range schema.Check(values) {
		at := owner
		if option, given := r.lastMention(schema, schema.Lookup(d.Option), group); given {
			at = option.Span()
		}
		r.add(at, d)
	}
	return values
}

func (r *Resolver) lastMention(schema *model.Schema, f *model.Field, group *syntax.Group) (syntax.Option, bool) {
	for _, option := range slices.Backward(group.Options) {
		if f != nil && schema.Lookup(r.keyOf(option)) == f {
			return option, true
		}
	}
	return syntax.Option{}, false
}

// options reads the options of a group over the schema's defaults.
func (r *Resolver) options(schema *model.Schema, group *syntax.Group, depth int) []model.Value {
	values := schema.Defaults
	for i := 0; i < len(group.Options); i++ {
		option := group.Options[i]
		if option.Blank() {
			continue
		}
		name := r.keyOf(option)
		if name == "" {
			r.emptyKey(group.Options, i)
			continue
		}
		f := schema.Lookup(name)
		if r.refuseRetiredOption(f, group, i) {
			continue
		}
		if f == nil {
			r.unknownOption(schema, option)
		}
		pieces := r.straySpace(schema, f, group.Options[i:])
		if pieces > 0 || f == nil {
			i += pieces
			continue
		}
		if schema.SharesDefaults(values) {
			values = slices.Clone(values)
		}
		r.lintOptionName(f, option)
		r.lintGap(f, group, i)
		r.occurrence(schema, f, option, &values[f.Index], depth)
	}
	return values
}

func (r *Resolver) keyOf(option syntax.Option) string {
	return r.nameIn(option).In(r.src)
}

// occurrence applies one mention of an option to its value so far.
func (r *Resolver) occurrence(schema *model.Schema, f *model.Field, option syntax.Option, into *model.Value, depth int) {
	if option.Bare() && f.Kind != model.Bool && f.Kind != model.Unknown {
		r.add(option.Span(), diag.Diagnostic{
			Code: report.BadValue, Option: f.Name, Message: "`" + f.Name + "` needs a value",
			Hint: "write `" + f.Name + "=VALUE`; its type is " + f.Type(),
		})
		return
	}
	if r.misjoined(schema, f, option) {
		return
	}
	if !r.checkWrapping(f, option) {
		return
	}
	in := f.ValueRules.Unwrap(r.src, option.Value)
	before := r.list.Errors()
	v := r.value(f, in, depth)
	if r.list.Errors() > before && !v.Present {
		return
	}
	r.lintEmptyValue(f, option, in)
	if f.Kind == model.Unknown {
		v.Items[0].Present = !option.Bare()
	}
	switch {
	case !into.Given:
	case f.List || f.Kind == model.Unknown:
		v.Items = append(into.Items, v.Items...)
	case !into.Equal(v):
		r.warnOption(option.Span(), report.RepeatedOption, f, "`"+f.Name+"` is given again with another value", "the last one wins; remove the other")
	}
	v.Given = true
	*into = v
}

// value reads what follows a `=`, already unwrapped. It is absent if it is bad.
func (r *Resolver) value(f *model.Field, in report.Span, depth int) model.Value {
	if !r.checkItems(f, in) {
		return model.Value{}
	}
	if f.Kind == model.Unknown {
		item := r.item(f, in, depth)
		return model.Value{Present: item.Present, Items: []model.Value{item}}
	}
	if !f.List {
		return r.item(f, in, depth)
	}
	if r.bracketedList(f, in) {
		return model.Value{}
	}
	v := model.Value{Present: true}
	if !in.Empty() && !f.Nests() {
		v.Items = make([]model.Value, 0, strings.Count(in.In(r.src), ",")+1)
	}
	for span := range f.ValueRules.Items(r.src, in) {
		item := r.item(f, asParsed(r.src, f, span), depth)
		v.Items = append(v.Items, item)
		v.Present = v.Present && item.Present
	}
	return v
}

func (r *Resolver) item(f *model.Field, in report.Span, depth int) model.Value {
	if (f.Nests() || f.HoldsPipeline) && depth >= syntax.MaxDepth {
		syntax.TooDeep(r.list, in)
		return model.Value{}
	}
	switch f.Kind {
	case model.Struct:
		group := r.parser.Options(in)
		if group == nil {
			return model.Value{}
		}
		return model.Value{Present: true, Items: r.checkedOptions(f.Struct, group, in, depth+1)}
	case model.Pipeline:
		return r.nestedPipeline(f, in, depth+1)
	case model.Map:
		return r.stringMap(f, in)
	}
	canonical, problem := f.ParseScalar(in.In(r.src))
	if problem != nil {
		r.badScalar(f, in, *problem)
		return model.Value{}
	}
	r.lintItem(f, in, canonical)
	if f.HoldsPipeline {
		return r.heldPipeline(f, in, depth+1)
	}
	return model.Scalar(canonical)
}

func (r *Resolver) stringMap(f *model.Field, in report.Span) model.Value {
	var entries model.MapEntries
	for span := range syntax.Items(r.src, in) {
		if problem := entries.AddText(f, span.In(r.src)); problem != nil {
			r.add(span, *problem)
		}
	}
	return entries.Value()
}

func (r *Resolver) nestedPipeline(f *model.Field, in report.Span, depth int) model.Value {
	before := r.list.Errors()
	var spec *syntax.Spec
	if r.forTool() {
		spec = r.tree(in, depth)
	} else { // a Go option may hold the empty pipeline
		spec = r.parser.Spec(in, depth)
	}
	if spec == nil {
		return model.Value{}
	}
	nodes := r.elements(spec, spec.Elements, top, depth)
	if r.forTool() && r.list.Errors() == before {
		if d, wrong := f.CheckAnchored(nodes); wrong {
			d.Guess = r.wrap(in, model.AnyAnchor)
			r.add(in, d)
		}
	}
	return model.Value{Present: true, Nodes: nodes}
}
