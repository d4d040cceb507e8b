// Package ir is minicc's intermediate representation: functions of 64-bit integers
// in which every name is assigned once and there are no branches.
//
//	func area(w, h) {
//	  a = mul w h
//	  p = print a
//	  ret a
//	}
//
// A function calls only those above it, so every program ends.
package ir

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Module is a program.
type Module struct{ funcs []*Func }

// Funcs returns the functions, each after those that it calls.
func (m *Module) Funcs() []*Func { return m.funcs }

// Func returns the function of that name, or nil.
func (m *Module) Func(name string) *Func {
	for _, f := range m.funcs {
		if f.Name == name {
			return f
		}
	}
	return nil
}

// Remove deletes the functions that unwanted picks.
func (m *Module) Remove(unwanted func(*Func) bool) { m.funcs = slices.DeleteFunc(m.funcs, unwanted) }

// Func is a function.
type Func struct {
	Name   string
	Params []Value
	Body   []Instr
	Result Value
}

// Instr gives a name to the result of an operation.
type Instr struct {
	Name   Value
	Op     Op
	Callee string // of a Call
	Args   []Value
}

// Equal reports whether two instructions are the same.
func (in Instr) Equal(other Instr) bool {
	return in.Name == other.Name && in.Op == other.Op && in.Callee == other.Callee && slices.Equal(in.Args, other.Args)
}

// HasEffect reports whether the instruction may do more than compute its result.
func (in Instr) HasEffect() bool { return in.Op == Print || in.Op == Call }

// Op is an operation.
type Op string

// The operations.
const (
	Add    Op = "add"
	Sub    Op = "sub"
	Mul    Op = "mul"
	Shl    Op = "shl"    // by the low six bits of the second argument
	Less   Op = "less"   // 1 or 0
	Select Op = "select" // the second argument unless the first is 0, else the third
	Print  Op = "print"  // prints its argument, and is that argument
	Call   Op = "call"
)

// Value is a name, or a constant in decimal.
type Value string

// Constant returns the value that is n.
func Constant(n int64) Value { return Value(strconv.FormatInt(n, 10)) }

// Int returns the number, if v is a constant.
func (v Value) Int() (int64, bool) {
	n, err := strconv.ParseInt(string(v), 10, 64)
	return n, err == nil
}

func (m *Module) String() string {
	texts := make([]string, len(m.funcs))
	for i, f := range m.funcs {
		texts[i] = f.String()
	}
	return strings.Join(texts, "\n")
}

func (f *Func) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "func %s(%s) {\n", f.Name, join(f.Params, ", "))
	for _, in := range f.Body {
		fmt.Fprintf(&b, "  %s = %s\n", in.Name, in.Expression())
	}
	fmt.Fprintf(&b, "  ret %s\n}\n", f.Result)
	return b.String()
}

// Expression returns the text that follows the instruction's name.
func (in Instr) Expression() string {
	op := string(in.Op)
	if in.Op == Call {
		op += " " + in.Callee
	}
	return strings.TrimSpace(op + " " + join(in.Args, " "))
}

func join(values []Value, separator string) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = string(v)
	}
	return strings.Join(texts, separator)
}
