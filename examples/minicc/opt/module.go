package opt

import (
	"fmt"
	"slices"

	"github.com/pipeopt/pipeopt/examples/minicc/ir"
)

// Inline replaces each call of a function of at most maxSize instructions by its body.
// It returns the number of those calls.
func Inline(m *ir.Module, maxSize int) (inlined int) {
	for _, f := range m.Funcs() {
		fresh := freshNames(f)
		rewrite(f, func(call ir.Instr) ir.Value {
			callee := m.Func(call.Callee)
			if callee == nil || len(callee.Body) > maxSize {
				return keep(f, call)
			}
			inlined++
			inside := renames{}
			for i, param := range callee.Params {
				inside[param] = call.Args[i]
			}
			for _, original := range callee.Body {
				in := inside.in(original)
				in.Name = fresh(original.Name)
				inside[original.Name] = keep(f, in)
			}
			return inside.of(callee.Result)
		})
	}
	return inlined
}

// freshNames returns a source of names that f does not have.
func freshNames(f *ir.Func) func(like ir.Value) ir.Value {
	taken := map[ir.Value]bool{}
	for _, param := range f.Params {
		taken[param] = true
	}
	for _, in := range f.Body {
		taken[in.Name] = true
	}
	return func(like ir.Value) ir.Value {
		name := like
		for n := 1; taken[name]; n++ {
			name = ir.Value(fmt.Sprintf("%s.%d", like, n))
		}
		taken[name] = true
		return name
	}
}

// Prune removes the functions that the roots never reach.
func Prune(m *ir.Module, roots []string) (changed bool, err error) {
	reached := map[string]bool{}
	for _, root := range roots {
		if m.Func(root) == nil {
			return false, fmt.Errorf("there is no function %q to keep", root)
		}
		reached[root] = true
	}
	for _, f := range slices.Backward(m.Funcs()) {
		for _, in := range f.Body {
			if reached[f.Name] && in.Op == ir.Call {
				reached[in.Callee] = true
			}
		}
	}
	count := len(m.Funcs())
	m.Remove(func(f *ir.Func) bool { return !reached[f.Name] })
	return len(m.Funcs()) < count, nil
}
