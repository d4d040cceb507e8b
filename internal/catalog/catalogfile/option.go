package catalogfile

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/jsontree"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// schema reads the object's `options`, which lie inside depth structs. It returns nil
// after an error that leaves nothing to go by.
func (o object) schema(fromGo bool, depth int) *model.Schema {
	if depth > syntax.MaxDepth {
		o.fail(o.at, "", "structs nest deeper than the limit of %d levels", syntax.MaxDepth)
		return nil
	}
	var fields []*model.Field
	seen := map[string]bool{}
	for _, v := range o.items("options") {
		switch f := o.option(v, fromGo, depth); {
		case f == nil:
		case seen[f.Name]:
			o.fail(v.At, "remove one", "there are two options named %s", printable.Quote(f.Name))
		default:
			fields = append(fields, f)
			seen[f.Name] = true
		}
	}
	schema, err := model.NewSchema(fields)
	if err != nil {
		o.fail(o.at, "", "%s", err)
	}
	return schema
}

// option returns nil if it cannot tell the name or the type.
func (d *decoder) option(v *value, fromGo bool, depth int) *model.Field {
	shape := d.shapeOf(fromGo)
	o, ok := d.object(v, "an option", shape.optionFields...)
	if !ok {
		return nil
	}
	f := &model.Field{
		Name:          o.name(syntax.IsName),
		Optional:      true,
		List:          o.flag("list"),
		Help:          o.text("help"),
		Enum:          o.words("values", "", nil),
		File:          o.flag("file"),
		HoldsPipeline: o.flag("holds_pipeline"),
	}
	if !o.setType(f, shape.types) || f.Name == "" {
		return nil
	}
	if f.Kind == model.Enum && f.Enum == nil {
		d.fail(v.At, "list its words in `values`", "the enum %s has no values", printable.Quote(f.Name))
		return nil
	}
	if fromGo && !o.declaration(f, depth) {
		return nil
	}
	if shape.finishOption != nil {
		shape.finishOption(o, f)
	}
	f.Host = o.host(f)
	o.misfit(f, f.Enum != nil && f.Kind != model.Enum, "values", "make the type `enum`")
	o.misfit(f, f.List && f.Kind == model.Unknown, "list", "give the type of the items")
	o.misfit(f, f.File && !Markable(f), "file", "make the type `string`")
	o.misfit(f, f.HoldsPipeline && !Markable(f), "holds_pipeline", "make the type `string`")
	o.misfit(f, f.Host != nil && (f.Nests() || f.Kind == model.Map), "host", "mark the options inside it")
	if f.File && f.HoldsPipeline {
		d.fail(o.fields["holds_pipeline"].At, "remove one of the marks", "an option cannot both name a file and hold a pipeline")
	}
	switch given := o.fields["default"]; {
	case given == nil:
	case fromGo:
		o.misfit(f, f.Required, "default", "a required option has no default")
		f.Default = d.defaultOf(f, given)
		f.Optional = false
	case f.Kind == model.Unknown || f.Kind == model.Pipeline:
		o.misfit(f, true, "default", "remove it")
	default:
		f.ToolDefault = d.defaultOf(f, given)
	}
	return f
}

// misfit reports the named field of the option f, if it is wrong.
func (o object) misfit(f *model.Field, wrong bool, field, hint string) {
	if wrong {
		o.fail(o.fields[field].At, hint, "`%s` does not go with the type %s", field, TypeName(f))
	}
}

// TypeName returns the `type` of f, which for a list is that of its items.
func TypeName(f *model.Field) string { return (&model.Field{Kind: f.Kind, Bits: f.Bits}).Type() }

type optionType struct {
	name string
	kind model.Kind
	bits int
}

var (
	commonTypes = []optionType{
		{"bool", model.Bool, 0},
		{"int8", model.Int, 8}, {"int16", model.Int, 16}, {"int32", model.Int, 32}, {"int64", model.Int, 64},
		{"uint8", model.Uint, 8}, {"uint16", model.Uint, 16}, {"uint32", model.Uint, 32}, {"uint64", model.Uint, 64},
		{"float32", model.Float, 32}, {"float64", model.Float, 64},
		{"string", model.String, 0}, {"enum", model.Enum, 0}, {"pipeline", model.Pipeline, 0},
	}
	toolTypes = slices.Concat(commonTypes, []optionType{{"unknown", model.Unknown, 0}})
	goTypes   = slices.Concat(commonTypes, []optionType{
		{"duration", model.Duration, 0}, {"text", model.Text, 0}, {"map", model.Map, 0}, {"struct", model.Struct, 0},
	})
)

func (o object) setType(f *model.Field, types []optionType) bool {
	v := o.need("type", jsontree.String)
	if v == nil {
		return false
	}
	names := make([]string, len(types))
	for i, t := range types {
		if t.name == v.Text {
			f.Kind = t.kind
			f.Bits = t.bits
			return true
		}
		names[i] = t.name
	}
	hint := "the types are " + strings.Join(names, ", ")
	if !strings.Contains(v.Text, "int") && !strings.Contains(v.Text, "float") { // the nearest width is no advice
		hint = suggest.Hint(v.Text, names, hint)
	}
	o.fail(v.At, hint, "there is no type %s", printable.Quote(v.Text))
	return false
}

func (d *decoder) defaultOf(f *model.Field, v *value) model.Value {
	if !f.List {
		return d.item(f, v)
	}
	list := model.Value{Present: true}
	if v.Kind != jsontree.Array {
		d.fail(v.At, "", "the default of a list must be an array, not %s", v.Kind)
		return list
	}
	for _, item := range v.Items {
		list.Items = append(list.Items, d.item(f, item))
	}
	return list
}

func (d *decoder) item(f *model.Field, v *value) model.Value {
	switch f.Kind {
	case model.Map:
		return d.stringMap(v)
	case model.Struct:
		return d.structValue(f.Struct, v)
	case model.Pipeline:
		if v.Kind != jsontree.String || v.Text != "" {
			d.fail(v.At, "leave `default` out", "the default of a pipeline can only be empty")
		}
		return model.Value{Present: true}
	}
	return d.scalar(f, v, "default")
}

// scalar reads a value of f that stands in the named field.
func (d *decoder) scalar(f *model.Field, v *value, field string) model.Value {
	switch v.Kind {
	case jsontree.String, jsontree.Number, jsontree.Bool:
	default:
		d.fail(v.At, "leave `"+field+"` out if it is not known", "a %s of type %s cannot be %s", field, TypeName(f), v.Kind)
		return model.Value{}
	}
	if d.list.Errors() > report.Most {
		return model.Value{} // a message would list an enum's words, only to be dropped
	}
	canon, problem := f.ParseScalar(v.Text)
	if problem != nil {
		d.fail(v.At, problem.Hint, "bad %s: %s", field, problem.Message)
		return model.Value{}
	}
	return model.Scalar(canon)
}
