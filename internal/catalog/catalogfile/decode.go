package catalogfile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/jsontree"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/internal/syntax"
)

// Decode checks all of text, the contents of the named file, and returns its
// table. The error is a *diag.Error.
func Decode(text, file string) (*Table, error) {
	d := decoder{list: report.List{File: file, Source: text}}
	var t *Table
	if root := d.tree(); root != nil && d.knownFormat(root) {
		t = d.catalog(root)
	}
	if err := d.list.Finish(nil); err != nil {
		return nil, err
	}
	return t, nil
}

const importHint = "`pipeopt catalog import TOOL` writes one"

// knownFormat comes before all other checks, which a newer format would fail.
func (d *decoder) knownFormat(root *value) bool {
	for key, v := range root.Members() {
		if key.Text != "format" {
			continue
		}
		switch format, err := strconv.ParseInt(v.Text, 10, 64); {
		case err != nil || v.Kind != jsontree.Number || format < 1:
			d.fail(v.At, "write `\"format\": "+strconv.Itoa(Format)+"`", "`format` must be a whole number above 0")
		case format > Format:
			d.fail(v.At, "upgrade pipeopt, or import the tool again with this one",
				"the catalog has format %d, which is newer than this pipeopt's format %d", format, Format)
		default:
			return true
		}
		return false
	}
	d.fail(root.At, importHint, "this is not a catalog: it has no field `format`")
	return false
}

func (d *decoder) catalog(root *value) *Table {
	o, _ := d.object(root, "a catalog", "format", "tool", "program", "dialects", "passes", "pipelines", "flags")
	flags := o.words("flags", "the name of a flag", syntax.IsName)
	t := &Table{
		program:  o.text("program"),
		dialects: o.words("dialects", "the name of a dialect", syntax.IsOperation),
		flags:    func() []string { return flags },
	}
	slices.Sort(flags)
	slices.Sort(t.dialects)
	if tool := o.need("tool", jsontree.String); tool != nil {
		if t.tool = tool.Text; t.tool == "" {
			d.fail(tool.At, "give the tool's version, which enters every key", "`tool` is empty")
		}
	}
	seen := map[string]bool{}
	for _, list := range []string{"passes", "pipelines"} {
		for _, v := range o.items(list) {
			e := d.entry(v, list == "pipelines")
			if e == nil {
				continue
			}
			if seen[e.Name] {
				d.fail(v.At, "remove one", "there are two entries named %s", printable.Quote(e.Name))
			}
			seen[e.Name] = true
			t.slots = append(t.slots, &slot{name: e.Name, entry: e})
		}
	}
	t.sort()
	return t
}

// name returns the object's name, or "" after an error.
func (o object) name() string {
	v := o.need("name", jsontree.String)
	if v == nil {
		return ""
	}
	if !syntax.IsName(v.Text) {
		o.fail(v.At, "a name has letters, digits and `_.$-+:`, and no `-` in front",
			"%s cannot be the name of %s", printable.Quote(v.Text), o.what)
		return ""
	}
	return v.Text
}

// entry returns an entry that is not sealed yet, or nil after an error.
func (d *decoder) entry(v *value, pipeline bool) *model.Entry {
	what := "a pass"
	if pipeline {
		what = "a pipeline"
	}
	o, ok := d.object(v, what, "name", "anchor", "unschedulable", "no_flag_form", "help", "options")
	if !ok {
		return nil
	}
	e := &model.Entry{
		Name: o.name(), Pipeline: pipeline, Anchor: o.text("anchor"), Help: o.text("help"), NoFlagForm: o.flag("no_flag_form"),
		Unschedulable: o.words("unschedulable", "the name of an operation", syntax.IsOperation),
	}
	if e.Anchor != "" && !syntax.IsOperation(e.Anchor) {
		d.fail(o.fields["anchor"].At, "write it like `func.func`", "%s cannot be the name of an operation", printable.Quote(e.Anchor))
	}
	var fields []*model.Field
	seen := map[string]bool{}
	for _, v := range o.items("options") {
		switch f := d.option(v); {
		case f == nil:
		case seen[f.Name]:
			d.fail(v.At, "remove one", "there are two options named %s", printable.Quote(f.Name))
		default:
			fields, seen[f.Name] = append(fields, f), true
		}
	}
	var err error
	if e.Schema, err = model.NewSchema(fields); err != nil {
		d.fail(v.At, "", "%s", err)
	}
	if err != nil || e.Name == "" {
		return nil
	}
	return e
}

// option returns nil if it cannot tell the name or the type.
func (d *decoder) option(v *value) *model.Field {
	o, ok := d.object(v, "an option", "name", "type", "list", "values", "default", "file", "holds_pipeline", "host", "help")
	if !ok {
		return nil
	}
	f := &model.Field{
		Name: o.name(), Optional: true, List: o.flag("list"), Help: o.text("help"),
		Enum: o.words("values", "", nil), File: o.flag("file"), HoldsPipeline: o.flag("holds_pipeline"),
	}
	if !o.setType(f) || f.Name == "" {
		return nil
	}
	if f.Kind == model.Enum && f.Enum == nil {
		d.fail(v.At, "list its words in `values`", "the enum %s has no values", printable.Quote(f.Name))
		return nil
	}
	f.Host = o.host(f)
	misfit := func(wrong bool, field, hint string) {
		if wrong {
			d.fail(o.fields[field].At, hint, "`%s` does not go with the type %s", field, TypeName(f))
		}
	}
	misfit(f.Enum != nil && f.Kind != model.Enum, "values", "make the type `enum`")
	misfit(f.List && f.Kind == model.Unknown, "list", "give the type of the items")
	misfit(f.File && !Markable(f), "file", "make the type `string`")
	misfit(f.HoldsPipeline && !Markable(f), "holds_pipeline", "make the type `string`")
	misfit(f.Host != nil && f.Kind == model.Pipeline, "host", "mark the options of the passes in it")
	if f.File && f.HoldsPipeline {
		d.fail(o.fields["holds_pipeline"].At, "remove one of the marks", "an option cannot both name a file and hold a pipeline")
	}
	if given := o.fields["default"]; given != nil {
		if f.Kind == model.Unknown || f.Kind == model.Pipeline {
			misfit(true, "default", "remove it")
		} else {
			f.ToolDefault = d.toolDefault(f, given)
		}
	}
	return f
}

// TypeName returns the `type` of f, which for a list is that of its items.
func TypeName(f *model.Field) string { return (&model.Field{Kind: f.Kind, Bits: f.Bits}).Type() }

type optionType struct {
	name string
	kind model.Kind
	bits int
}

var optionTypes = [...]optionType{
	{"bool", model.Bool, 0},
	{"int8", model.Int, 8}, {"int16", model.Int, 16}, {"int32", model.Int, 32}, {"int64", model.Int, 64},
	{"uint8", model.Uint, 8}, {"uint16", model.Uint, 16}, {"uint32", model.Uint, 32}, {"uint64", model.Uint, 64},
	{"float32", model.Float, 32}, {"float64", model.Float, 64},
	{"string", model.String, 0}, {"enum", model.Enum, 0}, {"pipeline", model.Pipeline, 0}, {"unknown", model.Unknown, 0},
}

func (o object) setType(f *model.Field) bool {
	v := o.need("type", jsontree.String)
	if v == nil {
		return false
	}
	names := make([]string, len(optionTypes))
	for i, t := range optionTypes {
		if names[i] = t.name; t.name == v.Text {
			f.Kind, f.Bits = t.kind, t.bits
			return true
		}
	}
	hint := "the types are " + strings.Join(names, ", ")
	if !strings.Contains(v.Text, "int") && !strings.Contains(v.Text, "float") { // the nearest width is no advice
		hint = suggest.Hint(v.Text, names, hint)
	}
	o.fail(v.At, hint, "there is no type %s", printable.Quote(v.Text))
	return false
}

func (d *decoder) toolDefault(f *model.Field, v *value) model.Value {
	if !f.List {
		return d.scalar(f, v)
	}
	list := model.Value{Present: true}
	if v.Kind != jsontree.Array {
		d.fail(v.At, "", "the default of a list must be an array, not %s", v.Kind)
		return list
	}
	for _, item := range v.Items {
		list.Items = append(list.Items, d.scalar(f, item))
	}
	return list
}

func (d *decoder) scalar(f *model.Field, v *value) model.Value {
	switch v.Kind {
	case jsontree.String, jsontree.Number, jsontree.Bool:
	default:
		d.fail(v.At, "leave `default` out if it is not known", "a default of type %s cannot be %s", TypeName(f), v.Kind)
		return model.Value{}
	}
	if d.list.Errors() > report.Most {
		return model.Value{} // a message would list an enum's words, only to be dropped
	}
	canon, problem := f.ParseScalar(v.Text)
	if problem != nil {
		d.fail(v.At, problem.Hint, "bad default: %s", problem.Message)
	}
	return model.Scalar(canon)
}
