package pipeline

import (
	"reflect"
	"slices"
	"strconv"
	"time"
	"unsafe"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
)

// load returns the values of the struct at base. It applies every check that the
// parser would, since Set applies none, and reports to list.
func (p *plan) load(base unsafe.Pointer, list *report.List) []model.Value {
	before := list.Errors()
	p.checkWhole(base, list)
	values := slices.Clone(p.schema.Defaults)
	for i := range p.slots {
		s := &p.slots[i]
		f, c := s.field, s.in(base)
		switch now, count := c.status(); {
		case now == uninitialised:
			list.Errorf(report.Nowhere, report.Invalid, "the option `%s` of %v was never initialised", f.Name, p.typ).Hint =
				"start from the definition's New or Parse, not from a struct literal"
			return nil
		case now == absent && f.Required:
			list.Errorf(report.Nowhere, report.Required, "the option `%s` is required", f.Name).Option = f.Name
		case now == absent && !f.Optional:
			list.Errorf(report.Nowhere, report.Invalid, "the option `%s` was cleared, but is not optional", f.Name).Option = f.Name
		case now == absent || f.Kind == model.Unknown && count == 0:
		case f.List || f.Kind == model.Unknown:
			items := make([]model.Value, count)
			for j := range items {
				items[j] = p.loadItem(s, c, j, list)
			}
			values[f.Index] = model.Value{Present: true, Items: items}
		default:
			values[f.Index] = p.loadItem(s, c, 0, list)
		}
		values[f.Index].Given = !values[f.Index].Equal(f.Default)
	}
	if list.Errors() == before {
		for _, d := range p.rules.violations(base) {
			list.Add(report.Nowhere, d)
		}
	}
	return values
}

func (p *plan) loadItem(s *slot, c cell, i int, list *report.List) model.Value {
	f := s.field
	now, held, value := c.item(i)
	var text string
	switch f.Kind {
	case model.Struct:
		return model.Value{Present: true, Items: s.nested.load(value.Addr().UnsafePointer(), list)}
	case model.Map:
		return model.MapValue(value.Convert(reflect.TypeFor[map[string]string]()).Interface().(map[string]string))
	case model.Pipeline:
		return p.loadPipeline(f, value.Interface().(*Pipeline), list)
	case model.Text:
		if now == broken {
			list.Errorf(report.Nowhere, report.BadValue, "the value of `%s` has no text: %s", f.Name, *held).Option = f.Name
		}
		return model.Scalar(*held)
	case model.Bool:
		text = strconv.FormatBool(value.Bool())
	case model.Int:
		text = strconv.FormatInt(value.Int(), 10)
	case model.Uint:
		text = strconv.FormatUint(value.Uint(), 10)
	case model.Float:
		text = model.FormatFloat(value.Float(), f.Bits)
	case model.Duration:
		text = time.Duration(value.Int()).String()
	default:
		text = value.String()
	}
	canonical, problem := f.ParseScalar(text)
	if problem != nil {
		list.Add(report.Nowhere, *problem)
	} else if canonical != text {
		list.Errorf(report.Nowhere, report.BadValue, "`%s` was set to %s, which must be spelt `%s`",
			f.Name, printable.Quote(text), canonical).Option = f.Name
	}
	if f.HoldsPipeline {
		return p.loadHeldPipeline(f, text, list)
	}
	return model.Scalar(text)
}

func (p *plan) loadPipeline(f *model.Field, value *Pipeline, list *report.List) model.Value {
	nodes := value.list()
	if d, wrong := f.CheckAnchored(nodes); wrong && p.home != nil {
		list.Add(report.Nowhere, d)
	}
	return model.Value{Present: true, Nodes: nodes}
}

func (p *plan) loadHeldPipeline(f *model.Field, text string, list *report.List) model.Value {
	r := newResolver(text, tableOr(p.home, model.Declared{}), parseConfig{AllowUnknown: true})
	v := r.HeldPipeline(f)
	if err := r.Finish(); err != nil {
		list.Errorf(report.Nowhere, report.BadValue, "in `%s`: %v", f.Name, err).Option = f.Name
	}
	return v
}

// store writes values, which are valid, into the struct at base.
func (p *plan) store(base unsafe.Pointer, values []model.Value) {
	for i := range p.slots {
		s := &p.slots[i]
		c, v := s.in(base), values[s.field.Index]
		if !v.Present {
			c.Clear()
			continue
		}
		items := s.field.Each(v)
		c.reset(len(items))
		for j, item := range items {
			_, held, value := c.item(j)
			s.storeItem(held, value, item)
		}
	}
}

// storeItem may drop errors, because canonical text always parses.
func (s *slot) storeItem(held *string, into reflect.Value, v model.Value) {
	switch s.field.Kind {
	case model.Struct:
		s.nested.store(into.Addr().UnsafePointer(), v.Items)
	case model.Map:
		into.Set(reflect.ValueOf(v.Map()).Convert(into.Type()))
	case model.Pipeline:
		into.Set(reflect.ValueOf(newPipeline(v.Nodes)))
	case model.Text:
		*held = v.Text
	case model.Bool:
		into.SetBool(v.Text == "true")
	case model.Int:
		n, _ := strconv.ParseInt(v.Text, 10, 64)
		into.SetInt(n)
	case model.Uint:
		n, _ := strconv.ParseUint(v.Text, 10, 64)
		into.SetUint(n)
	case model.Float:
		x, _ := model.ParseFloat(v.Text)
		into.SetFloat(x)
	case model.Duration:
		d, _ := time.ParseDuration(v.Text)
		into.SetInt(int64(d))
	default:
		into.SetString(v.Text)
	}
}
