package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"
	"unsafe"

	"github.com/pipeopt/pipeopt/internal/model"
)

// plan is all that reflection has to say about an option struct.
type plan struct {
	typ    reflect.Type
	schema *model.Schema
	slots  []slot // by Field.Index
	rules  *structRules
	home   model.Table // the catalog that the struct is bound to, if any
}

// slot is where one option lies in its struct.
type slot struct {
	field  *model.Field
	offset uintptr
	typ    reflect.Type // the Option or ListOption
	item   reflect.Type // its type argument
	nested *plan        // of a Struct
}

func (s *slot) in(base unsafe.Pointer) cell {
	return reflect.NewAt(s.typ, unsafe.Add(base, s.offset)).Interface().(cell)
}

var plans sync.Map // reflect.Type to *plan

// scope is what lies around an option struct that is being planned.
type scope struct {
	outer  []reflect.Type // the option structs that hold it
	passes model.Table    // for the defaults of pipelines; nil if there are none
}

// planOf returns the plan of t. Plans are shared, unless they depend on the scope's passes.
func planOf(t reflect.Type, in scope) (*plan, error) {
	if p, ok := plans.Load(t); ok && in.passes == nil {
		return p.(*plan), nil
	}
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("%v is not a struct", t)
	}
	if slices.Contains(in.outer, t) {
		return nil, fmt.Errorf("%v holds itself", t)
	}
	in.outer = append(in.outer, t)
	p := &plan{typ: t, rules: rulesOf(t)}
	if err := errors.Join(p.collect(t, 0, "", in), checkHooks(t)); err != nil {
		return nil, err
	}
	fields := make([]*model.Field, len(p.slots))
	for i, s := range p.slots {
		fields[i] = s.field
	}
	var err error
	if p.schema, err = model.NewSchema(fields); err != nil {
		return nil, fmt.Errorf("%v: %w", t, err)
	}
	p.sortSlots()
	p.schema.Rules = p.schemaRules()
	if in.passes != nil {
		return p, nil
	}
	shared, _ := plans.LoadOrStore(t, p)
	return shared.(*plan), nil
}

func (p *plan) sortSlots() {
	slices.SortFunc(p.slots, func(a, b slot) int { return a.field.Index - b.field.Index })
}

// collect adds a slot for each option of t, which lies at offset in the struct.
func (p *plan) collect(t reflect.Type, offset uintptr, group string, in scope) error {
	var errs []error
	for i := range t.NumField() {
		field := t.Field(i)
		s, isOption := slotFor(field.Type)
		var err error
		switch {
		case isOption:
			s.offset = offset + field.Offset
			if err = s.describe(field.Tag, in); err == nil {
				s.field.Group = cmp.Or(s.field.Group, group)
				err = p.claimNames(s)
			}
		case field.Anonymous && field.Type.Kind() == reflect.Struct:
			var tags map[string]string
			if tags, err = readTags(field.Tag, []string{"group"}); err == nil {
				errs = append(errs, p.collect(field.Type, offset+field.Offset, cmp.Or(tags["group"], group), in))
			}
		default:
			err = fmt.Errorf("%v is not an Option, a ListOption or an embedded struct, so the key would miss it", field.Type)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("%v.%s: %w", t, field.Name, err))
		}
	}
	return errors.Join(errs...)
}

// claimNames adds s unless another slot has one of its names.
func (p *plan) claimNames(s slot) error {
	for _, name := range slices.Concat([]string{s.field.Name}, s.field.Aliases, s.field.OldNames) {
		for _, other := range p.slots {
			if f := other.field; f.Name == name || slices.Contains(f.Aliases, name) || slices.Contains(f.OldNames, name) {
				return fmt.Errorf("the name %q is used twice", name)
			}
		}
	}
	p.slots = append(p.slots, s)
	return nil
}

func slotFor(t reflect.Type) (slot, bool) {
	c, ok := reflect.Zero(reflect.PointerTo(t)).Interface().(cell)
	// A struct that embeds an Option has its methods too, but not its fields.
	if !ok || t.Field(0).Type != reflect.TypeFor[state]() {
		return slot{}, false
	}
	self, item, list := c.types()
	return slot{typ: t, item: item, field: &model.Field{List: list}}, self == t
}

// describe fills in the field from the slot's type and tags.
func (s *slot) describe(tag reflect.StructTag, in scope) error {
	f, t := s.field, s.item
	switch kind := t.Kind(); {
	case isTextual(reflect.Zero(reflect.PointerTo(t)).Interface()):
		f.Kind, f.Normalize = model.Text, normalizer(t)
	case t == reflect.TypeFor[time.Duration]():
		f.Kind = model.Duration
	case t == reflect.TypeFor[*Pipeline]():
		f.Kind = model.Pipeline
	case kind == reflect.Bool:
		f.Kind = model.Bool
	case reflect.Int <= kind && kind <= reflect.Int64:
		f.Kind, f.Bits = model.Int, t.Bits()
	case reflect.Uint <= kind && kind <= reflect.Uint64:
		f.Kind, f.Bits = model.Uint, t.Bits()
	case kind == reflect.Float32 || kind == reflect.Float64:
		f.Kind, f.Bits = model.Float, t.Bits()
	case kind == reflect.String:
		f.Kind = model.String
	case kind == reflect.Map && t.ConvertibleTo(reflect.TypeFor[map[string]string]()):
		f.Kind = model.Map
	case kind == reflect.Struct:
		var err error
		if s.nested, err = planOf(t, in); err != nil {
			return err
		}
		f.Kind, f.Struct = model.Struct, s.nested.schema
	default:
		return fmt.Errorf("an option cannot hold %v", t)
	}
	return s.applyTags(tag, in.passes)
}
