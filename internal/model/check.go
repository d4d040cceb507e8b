package model

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/base/suggest"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// Check judges values, each of which is valid alone, as a whole: it asks for the
// required ones and then applies the rules. The results have no place yet.
func (s *Schema) Check(values []Value) []diag.Diagnostic {
	var missing []diag.Diagnostic
	if s.hasRequired {
		for i, f := range s.Fields {
			if f.Required && !values[i].Present {
				missing = append(missing, diag.Diagnostic{
					Severity: diag.SeverityError, Code: report.Required, Option: f.Name,
					Message: "the option `" + f.Name + "` is required", Hint: f.requiredHint(),
				})
			}
		}
	}
	if missing != nil || s.Rules == nil {
		return missing
	}
	return s.Rules(values)
}

func (f *Field) requiredHint() string {
	switch {
	case f.Kind != Enum || len(f.Enum) == 0:
		return "give it a value of type " + f.Type()
	case f.List:
		return "give it a list of " + strings.Join(f.Enum, ", ")
	}
	return "give it one of " + strings.Join(f.Enum, ", ")
}

// UnknownOptionHint returns a way out for a name that is no option of s.
func (s *Schema) UnknownOptionHint(name string) string {
	const listed = 12
	names := s.Names()
	switch {
	case len(names) == 0:
		return "it takes no options"
	case len(names) > listed:
		return suggest.Hint(name, names, "the options are "+printable.Some(names, listed))
	}
	return suggest.Hint(name, names, "the options are "+strings.Join(names, ", "))
}

// Deprecation returns the warning for giving f under that name, if one is due.
func (f *Field) Deprecation(name string) (diag.Diagnostic, bool) {
	hint := f.Deprecated
	if hint == "" {
		if !slices.Contains(f.OldNames, name) {
			return diag.Diagnostic{}, false
		}
		hint = "use `" + f.Name + "`"
	}
	return diag.Diagnostic{
		Severity: diag.SeverityWarning, Code: report.Deprecated, Option: f.Name,
		Message: "the option " + printable.Quote(name) + " is deprecated", Hint: hint,
	}, true
}

// CheckAnchored returns the error for a pipeline that a tool's option holds, unless
// it has the one anchor around it that the tool demands.
func (f *Field) CheckAnchored(nodes []*Node) (diag.Diagnostic, bool) {
	if len(nodes) == 1 && nodes[0].Anchor {
		return diag.Diagnostic{}, false
	}
	return diag.Diagnostic{
		Severity: diag.SeverityError, Code: report.BadValue, Option: f.Name,
		Message: "each pipeline of `" + f.Name + "` needs an anchor around it", Hint: "write it like `func.func(cse)`",
	}, true
}
