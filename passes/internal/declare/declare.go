// Package declare holds the shorthand that the systems share. Like them, it uses
// only the public API.
package declare

import (
	"fmt"

	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// The operations that the systems' passes run on.
const (
	Module = "builtin.module"
	Func   = "func.func"
)

// None is the options of a pass that has none.
type None struct{}

// Pass declares a pass with the options T.
func Pass[T any](anchor, name, help string) *pipeline.Definition[T] {
	return pipeline.MustDefineLazily[T](pipeline.Info{Name: name, Anchor: anchor, Version: "1", Help: help}, nil)
}

// Plain declares a pass with no options.
func Plain(anchor, name, help string) *pipeline.Definition[None] {
	return Pass[None](anchor, name, help)
}

// With returns a step of def whose options start at their defaults and go through set.
func With[T any](def *pipeline.Definition[T], set func(*T)) pipeline.Step {
	options := def.New()
	set(&options)
	return def.With(&options)
}

// Registry joins sources whose names are known to differ.
func Registry(sources ...pipeline.Source) *pipeline.Registry {
	registry, err := pipeline.NewRegistry(sources...)
	if err != nil {
		panic(err)
	}
	return registry
}

// Problem returns a diagnostic about one option, for Validate to wrap or Warnings to return.
func Problem(severity diag.Severity, code, option, hint, format string, args ...any) diag.Diagnostic {
	return diag.Diagnostic{Severity: severity, Code: code, Option: option, Hint: hint, Message: fmt.Sprintf(format, args...)}
}

// Invalid returns an error about one option.
func Invalid(option, hint, format string, args ...any) diag.Diagnostic {
	return Problem(diag.SeverityError, "invalid-options", option, hint, format, args...)
}

// Ignored returns a warning about a value that the compiler will not act on.
func Ignored(option, hint, format string, args ...any) diag.Diagnostic {
	return Problem(diag.SeverityWarning, "ignored-value", option, hint, format, args...)
}

// Error returns the result of a Validate method that found those problems.
func Error(problems []diag.Diagnostic) error {
	if len(problems) == 0 {
		return nil
	}
	return &diag.Error{Diagnostics: problems}
}
