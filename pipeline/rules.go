package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// The methods by which an option struct adds rules of its own.
type (
	validator interface{ Validate() error }
	adviser   interface{ Warnings() []diag.Diagnostic }
)

// hook is a struct, within an option struct, whose Validate or Warnings is called.
type hook struct {
	typ    reflect.Type
	offset uintptr
	own    bool // the method is certainly declared on typ, and not promoted to it
}

func (h hook) in(base unsafe.Pointer) any {
	return reflect.NewAt(h.typ, unsafe.Add(base, h.offset)).Interface()
}

// hooksOf finds the methods to call for t, which lies at offset. A struct's own method
// replaces those of the structs that it embeds, as always in Go. Without one, all of
// theirs are called, where Go would promote only one or none.
func hooksOf(t reflect.Type, offset uintptr, method reflect.Type) []hook {
	var inherited []hook
	declaring := 0
	for i := range t.NumField() {
		field := t.Field(i)
		if !field.Anonymous || field.Type.Kind() != reflect.Struct {
			continue
		}
		hooks := hooksOf(field.Type, offset+field.Offset, method)
		if len(hooks) > 0 && hooks[0].typ == field.Type && hooks[0].own {
			declaring++
		}
		inherited = append(inherited, hooks...)
	}
	// Reflection does not tell a promoted method from a declared one. Go promotes
	// neither of two equally deep ones, though, and a lone one is reached through t.
	switch {
	case !reflect.PointerTo(t).Implements(method):
		return inherited
	case len(inherited) == 0 || declaring > 1:
		return []hook{{typ: t, offset: offset, own: true}}
	case len(inherited) == 1:
		return []hook{{typ: t, offset: offset}}
	}
	return append([]hook{{typ: t, offset: offset}}, inherited...)
}

// checkHooks refuses a method that would silently never be called.
func checkHooks(t reflect.Type) error {
	pointer := reflect.PointerTo(t)
	if _, ok := pointer.MethodByName("Validate"); ok && !pointer.Implements(reflect.TypeFor[validator]()) {
		return fmt.Errorf("%v.Validate must be a func() error", t)
	}
	if _, ok := pointer.MethodByName("Warnings"); ok && !pointer.Implements(reflect.TypeFor[adviser]()) {
		return fmt.Errorf("%v.Warnings must be a func() []diag.Diagnostic", t)
	}
	return nil
}

// structRules are the Validate and Warnings methods of an option struct.
type structRules struct {
	validators, advisers []hook

	// copies holds structs for the methods to work on. They have pointer receivers, and
	// must not be able to change the options that a caller is keying.
	copies sync.Pool
	typ    reflect.Type
}

func rulesOf(t reflect.Type) *structRules {
	return &structRules{
		validators: hooksOf(t, 0, reflect.TypeFor[validator]()),
		advisers:   hooksOf(t, 0, reflect.TypeFor[adviser]()),
		copies:     sync.Pool{New: func() any { return reflect.New(t).Interface() }},
		typ:        t,
	}
}

// schemaRules returns the struct's own rules as a schema holds them, or nil.
func (p *plan) schemaRules() func([]model.Value) []diag.Diagnostic {
	if p.rules.validators == nil && p.rules.advisers == nil {
		return nil
	}
	return func(values []model.Value) []diag.Diagnostic {
		options := reflect.New(p.typ).UnsafePointer()
		p.store(options, values)
		if found := p.rules.violations(options); found != nil {
			return found
		}
		return p.rules.warnings(options)
	}
}

// violations calls each Validate on a copy of the struct at base.
func (r *structRules) violations(base unsafe.Pointer) []diag.Diagnostic {
	var found []diag.Diagnostic
	for _, h := range r.validators {
		spare := r.copies.Get()
		options := reflect.ValueOf(spare)
		options.Elem().Set(reflect.NewAt(r.typ, base).Elem())
		if err := h.in(options.UnsafePointer()).(validator).Validate(); err != nil {
			found = appendNew(found, violationsIn(err)) // the error may point into the copy
		} else {
			r.copies.Put(spare)
		}
	}
	return found
}

func (r *structRules) warnings(base unsafe.Pointer) []diag.Diagnostic {
	var found []diag.Diagnostic
	for _, h := range r.advisers {
		warnings := slices.Clone(h.in(base).(adviser).Warnings())
		for i := range warnings {
			warnings[i].Severity = diag.SeverityWarning
			warnings[i].Code = cmp.Or(warnings[i].Code, report.Advice)
		}
		found = appendNew(found, warnings)
	}
	return found
}

// appendNew leaves out what was found before, since a method may be reached twice.
func appendNew(found, more []diag.Diagnostic) []diag.Diagnostic {
	before := found
	for _, d := range more {
		same := func(old diag.Diagnostic) bool { return old.Message == d.Message && old.Option == d.Option }
		if !slices.ContainsFunc(before, same) {
			found = append(found, d)
		}
	}
	return found
}

// violationsIn makes a diagnostic of each error that the result of a Validate joins.
func violationsIn(err error) []diag.Diagnostic {
	errs := []error{err}
	// fmt.Errorf with several %w unwraps in the same way, but adds words of its own.
	if joined, ok := err.(interface{ Unwrap() []error }); ok && fmt.Sprint(errors.Join(joined.Unwrap()...)) == err.Error() {
		errs = joined.Unwrap()
	}
	var found []diag.Diagnostic
	for _, e := range errs {
		each := []diag.Diagnostic{{Message: e.Error(), Cause: report.Cause(e)}}
		var detailed *diag.Error
		if errors.As(e, &detailed) && len(detailed.Diagnostics) > 0 && detailed.Error() == e.Error() {
			each = slices.Clone(detailed.Diagnostics)
			if errors.Unwrap(e) != nil {
				each[0].Cause = report.Cause(e)
			}
		}
		for _, d := range each {
			d.Severity = diag.SeverityError
			d.Code = cmp.Or(d.Code, report.Invalid)
			found = append(found, d)
		}
	}
	return found
}
