// Package opt holds minicc's transformations. It knows nothing of pipeopt.
package opt

import (
	"math/bits"
	"slices"

	"github.com/pipeopt/pipeopt/examples/minicc/ir"
)

// renames maps names to the values that stand in for them.
type renames map[ir.Value]ir.Value

func (r renames) of(v ir.Value) ir.Value {
	if other, ok := r[v]; ok {
		return other
	}
	return v
}

// in returns a copy of an instruction with its arguments renamed.
func (r renames) in(in ir.Instr) ir.Instr {
	in.Args = slices.Clone(in.Args)
	for i, arg := range in.Args {
		in.Args[i] = r.of(arg)
	}
	return in
}

// rewrite builds a new body for f, and reports whether that is another one. For each
// instruction, visit either appends it to f.Body and returns its name, or returns the
// value that replaces it.
func rewrite(f *ir.Func, visit func(ir.Instr) ir.Value) bool {
	replaced := renames{}
	old := f.Body
	f.Body = nil
	for _, in := range old {
		replaced[in.Name] = visit(replaced.in(in))
	}
	f.Result = replaced.of(f.Result)
	return !slices.EqualFunc(old, f.Body, ir.Instr.Equal)
}

func keep(f *ir.Func, in ir.Instr) ir.Value {
	f.Body = append(f.Body, in)
	return in.Name
}

// Fold computes what has only constant arguments, and applies identities such as x+0 = x.
func Fold(f *ir.Func) (changed bool) {
	return rewrite(f, func(in ir.Instr) ir.Value {
		if value, ok := simplify(in); ok {
			return value
		}
		return keep(f, in)
	})
}

func simplify(in ir.Instr) (ir.Value, bool) {
	if in.HasEffect() {
		return "", false
	}
	var constants []int64
	for _, arg := range in.Args {
		if n, ok := arg.Int(); ok {
			constants = append(constants, n)
		}
	}
	a, b := in.Args[0], in.Args[1]
	_, firstIsConstant := a.Int()
	switch {
	case len(constants) == len(in.Args):
		return ir.Constant(in.Op.Apply(constants)), true
	case in.Op == ir.Select && a == "0":
		return in.Args[2], true
	case in.Op == ir.Select:
		return b, firstIsConstant || b == in.Args[2]
	case in.Op == ir.Mul && (a == "0" || b == "0"), (in.Op == ir.Sub || in.Op == ir.Less) && a == b:
		return "0", true
	case in.Op == ir.Add && a == "0", in.Op == ir.Mul && a == "1":
		return b, true
	case in.Op == ir.Mul:
		return a, b == "1"
	}
	return a, in.Op != ir.Less && b == "0"
}

// CSE reuses the result of an earlier instruction that computes the same.
func CSE(f *ir.Func) (changed bool) {
	seen := map[string]ir.Value{}
	return rewrite(f, func(in ir.Instr) ir.Value {
		if in.Op == ir.Add || in.Op == ir.Mul {
			slices.Sort(in.Args)
		}
		if earlier, ok := seen[in.Expression()]; ok && !in.HasEffect() {
			return earlier
		}
		seen[in.Expression()] = in.Name
		return keep(f, in)
	})
}

// DCE removes the instructions that have no effect and no use.
func DCE(f *ir.Func) (changed bool) {
	used := map[ir.Value]bool{f.Result: true}
	for _, in := range slices.Backward(f.Body) {
		if used[in.Name] || in.HasEffect() {
			used[in.Name] = true
			for _, arg := range in.Args {
				used[arg] = true
			}
		}
	}
	size := len(f.Body)
	f.Body = slices.DeleteFunc(f.Body, func(in ir.Instr) bool { return !used[in.Name] })
	return len(f.Body) < size
}

// Shifts turns each multiplication by a power of two into a shift.
func Shifts(f *ir.Func) (changed bool) {
	return rewrite(f, func(in ir.Instr) ir.Value {
		for i, arg := range in.Args {
			n, _ := arg.Int()
			if in.Op == ir.Mul && bits.OnesCount64(uint64(n)) == 1 {
				in.Op = ir.Shl
				in.Args = []ir.Value{in.Args[1-i], ir.Constant(int64(bits.TrailingZeros64(uint64(n))))}
			}
		}
		return keep(f, in)
	})
}
