package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// The methods by which an option struct adds rules of its own.
type (
	validator interface{ Validate() error }
	adviser   interface{ Warnings() []diag.Diagnostic }
)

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

// rules returns the struct's own rules as a schema holds them, or nil.
func (p *plan) rules() func([]model.Value) []diag.Diagnostic {
	pointer := reflect.PointerTo(p.typ)
	if !pointer.Implements(reflect.TypeFor[validator]()) && !pointer.Implements(reflect.TypeFor[adviser]()) {
		return nil
	}
	return func(values []model.Value) []diag.Diagnostic {
		options := reflect.New(p.typ)
		p.store(options.UnsafePointer(), values)
		found := violations(options)
		if a, ok := options.Interface().(adviser); ok && found == nil {
			for _, d := range a.Warnings() {
				d.Severity, d.Code = diag.SeverityWarning, cmp.Or(d.Code, report.Advice)
				found = append(found, d)
			}
		}
		return found
	}
}

// violations calls Validate, and makes a diagnostic of each error that it joins.
func violations(options reflect.Value) []diag.Diagnostic {
	v, ok := options.Interface().(validator)
	if !ok {
		return nil
	}
	err := v.Validate()
	if err == nil {
		return nil
	}
	errs := []error{err}
	// fmt.Errorf with several %w unwraps in the same way, but adds words of its own.
	if joined, ok := err.(interface{ Unwrap() []error }); ok && fmt.Sprint(errors.Join(joined.Unwrap()...)) == err.Error() {
		errs = joined.Unwrap()
	}
	var found []diag.Diagnostic
	for _, e := range errs {
		each := []diag.Diagnostic{{Message: e.Error()}}
		var detailed *diag.Error
		if errors.As(e, &detailed) && len(detailed.Diagnostics) > 0 && detailed.Error() == e.Error() {
			each = detailed.Diagnostics
		}
		for _, d := range each {
			d.Severity, d.Code = diag.SeverityError, cmp.Or(d.Code, report.Invalid)
			found = append(found, d)
		}
	}
	return found
}
