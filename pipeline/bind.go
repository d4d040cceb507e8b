package pipeline

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/internal/model"
)

// Bind gives a typed view of a pass or pipeline of a catalog. What is built with
// the result has the same text and key as what is parsed.
//
// T declares any of the entry's options, each tagged optional and with the
// entry's type. An enum takes a string type, and an option of unknown kind a
// ListOption of strings with an item for each occurrence. Ranges, enum words and
// what enters the key are the catalog's to say, not the tags'. To give no options,
// as for "cse", use struct{}.
//
// [Definition.Options] also reads a step that gives options which T leaves out. The
// result is then for reading only: keying, printing or building it is an error. A
// struct{} cannot remember that, and always stands for the pass without options.
func Bind[T any](catalog Source, name string) (*Definition[T], error) {
	table := model.TableOf(catalog)
	entry := table.Lookup(name)
	if entry == nil || !entry.FromCatalog() {
		return nil, fmt.Errorf("binding %q: the catalog has no such pass; %s", name,
			suggest.Hint(name, table.Names(), "check its spelling"))
	}
	declared, err := planOf(reflect.TypeFor[T](), scope{})
	if err != nil {
		return nil, fmt.Errorf("binding %q: %w", name, err)
	}
	bound := &plan{typ: declared.typ, schema: entry.Schema, rules: declared.rules, slots: slices.Clone(declared.slots), home: entry.Home}
	var errs []error
	for i := range bound.slots {
		s := &bound.slots[i]
		switch own, theirs := s.field, entry.Lookup(s.field.Name); {
		case theirs == nil:
			errs = append(errs, fmt.Errorf("%v: there is no option %q; %s", bound.typ, own.Name, entry.UnknownOptionHint(own.Name)))
		case !own.Optional:
			errs = append(errs, fmt.Errorf("%v: the option %q must be tagged optional", bound.typ, own.Name))
		case !canHold(own, theirs):
			errs = append(errs, fmt.Errorf("%v: the option %q has type %s, not %s", bound.typ, own.Name, theirs.Type(), own.Type()))
		default:
			s.field = theirs
		}
	}
	if errs != nil {
		return nil, fmt.Errorf("binding %q: %w", name, errors.Join(errs...))
	}
	bound.sortSlots()
	return newDefinition[T](entry, bound), nil
}

// MustBind is like [Bind] but panics on an error, for package-level variables.
func MustBind[T any](catalog Source, name string) *Definition[T] { return must(Bind[T](catalog, name)) }

func canHold(own, theirs *model.Field) bool {
	isString := own.Kind == model.String || own.Kind == model.Enum
	switch theirs.Kind {
	case model.Unknown:
		return isString && own.List
	case model.String, model.Enum:
		return isString && own.List == theirs.List
	}
	return own.Type() == theirs.Type()
}

// optionsOf returns a parsed node's options, unless T would lose one of them.
func (d *Definition[T]) optionsOf(node *model.Node) (T, error) {
	var options T
	if f := d.plan.lost(node.Values); f != nil {
		return options, report.Fail(report.UnknownOption, "add a field for it", "%v cannot hold the option `%s`", d.plan.typ, f.Name)
	}
	d.plan.store(unsafe.Pointer(&options), node.Values)
	return options, nil
}

// lost returns an option among values that a bound struct has no field for, or nil.
func (p *plan) lost(values []model.Value) *model.Field {
	if len(p.slots) == len(values) {
		return nil
	}
	for i, f := range p.schema.Fields {
		if values[i].Present && !slices.ContainsFunc(p.slots, func(s slot) bool { return s.field.Index == i }) {
			return f
		}
	}
	return nil
}

// view stores what the struct at base can hold of values. If that is not all, it marks
// each field, so that the struct cannot pass for the step that it was read from.
func (p *plan) view(base unsafe.Pointer, values []model.Value) {
	p.store(base, values)
	if f := p.lost(values); f != nil {
		for i := range p.slots {
			*p.slots[i].in(base).loss() = loss(f.Index + 1)
		}
	}
}

// checkWhole reports a struct that view has marked.
func (p *plan) checkWhole(base unsafe.Pointer, list *report.List) {
	if len(p.slots) == len(p.schema.Fields) {
		return
	}
	for i := range p.slots {
		// The mark of a field that was copied from another pass's struct may lie out of range.
		if mark := int(*p.slots[i].in(base).loss()); 0 < mark && mark <= len(p.schema.Fields) {
			name := p.schema.Fields[mark-1].Name
			d := list.Errorf(report.Nowhere, report.UnknownOption, "%v cannot hold the option `%s` of the step that it was read from", p.typ, name)
			d.Option = name
			d.Hint = "add a field for it, or key and edit the step itself"
			return
		}
	}
}
