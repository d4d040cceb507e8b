package pipeline

import "github.com/pipeopt/pipeopt/internal/model"

// Format lays a spec out with one element a line and a final newline. It needs no
// registry, and keeps comments, order, spelling, brackets and the key.
//
// To mlir-opt, a tab or newline with no space beside it is part of a value. Format
// keeps one that is plainly inside a value, and warns of any that it replaces.
func Format(text string, with ...ParseOption) (string, error) { return format(text, false, with) }

// FormatOneLine removes a spec's comments and layout, and changes nothing else.
// The result suits LLVM's opt, which takes no white space.
func FormatOneLine(text string, with ...ParseOption) (string, error) { return format(text, true, with) }

func format(text string, oneLine bool, with []ParseOption) (string, error) {
	config := configOf(with)
	r := newResolver(text, tableOr(config.Using, model.Declared{}), config)
	formatted := r.Format(oneLine)
	if err := r.Finish(); err != nil {
		return "", err
	}
	return formatted, nil
}
