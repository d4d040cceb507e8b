package generic

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
)

// FunctionType names the attribute that the functions of every dialect have.
const FunctionType = "function_type"

// IsFunction reports whether the operation is a function, with or without a body.
func (op *Op) IsFunction() bool {
	return len(op.Regions) == 1 && strings.Contains(op.Properties+op.Attributes, FunctionType+" = ")
}

// ownAttributes returns those of a function, which releases before 17 do not keep apart,
// and a way to replace them.
func (op *Op) ownAttributes() (entries []string, set func([]string)) {
	text, opening, closing := &op.Attributes, "{", "}"
	if strings.Contains(op.Properties, FunctionType) {
		text, opening, closing = &op.Properties, "<{", "}>"
	}
	entries = Split(strings.TrimSuffix(strings.TrimPrefix(*text, opening), closing), ",")
	return entries, func(entries []string) { *text = opening + strings.Join(entries, ", ") + closing }
}

// Attribute returns the value of one of a function's own attributes, or "".
func (op *Op) Attribute(name string) string {
	entries, _ := op.ownAttributes()
	for _, entry := range entries {
		if value, found := strings.CutPrefix(entry, name+" = "); found {
			return value
		}
	}
	return ""
}

// SetAttribute changes one of a function's own attributes. An empty value removes it.
func (op *Op) SetAttribute(name, value string) {
	entries, set := op.ownAttributes()
	entries = slices.DeleteFunc(entries, func(entry string) bool { return strings.HasPrefix(entry, name+" = ") })
	if value != "" {
		entries = append(entries, name+" = "+value)
	}
	set(entries)
}

var symbolName = lazy.Regexp(`\bsym_name = "((?:[^"\\]|\\.)*)"`)

// Symbol returns the name that the operation defines, or "".
func (op *Op) Symbol() string {
	for _, text := range []string{op.Properties, op.Attributes} {
		if strings.Contains(text, "sym_name") {
			if match := symbolName().FindStringSubmatch(text); match != nil {
				return match[1]
			}
		}
	}
	return ""
}
