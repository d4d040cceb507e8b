package shrink

import (
	"slices"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/syntax/generic"
)

// edit is a way to make IR smaller at an operation. Each takes away an operation, a block, a
// value or an attribute and adds only arguments, so edits cannot go on for ever.
type edit struct {
	suits func(d *draft, op *generic.Op) bool
	apply func(d *draft, op *generic.Op)
}

// on returns a copy of m with the edit made at each of the operations.
func (e edit) on(m *generic.Module, ops []*generic.Op) *generic.Module {
	edited, copies := m.Clone()
	d := draftOf(edited)
	for _, op := range ops {
		e.apply(d, copies[op])
	}
	d.finish()
	return edited
}

var removal = edit{
	suits: func(d *draft, op *generic.Op) bool {
		isSupplied := op.Name == supplier && len(op.Operands) == 0 && len(op.Results) == 1 && !d.isUnused(op.Results[0]) // it would only come back
		return d.parent[op] != nil && !d.isTerminator(op) && !isSupplied
	},
	apply: func(d *draft, op *generic.Op) { d.replaced[op] = nil },
}

// emptying leaves the declaration of a function, or an empty `else`.
var emptying = edit{
	suits: func(_ *draft, op *generic.Op) bool {
		return (op.IsFunction() || len(op.Regions) > 1) && len(op.Regions[len(op.Regions)-1].Blocks) > 0
	},
	apply: func(_ *draft, op *generic.Op) {
		op.Regions[len(op.Regions)-1].Blocks = nil
		if op.IsFunction() && op.Name != "llvm.func" { // which has linkage instead
			op.SetAttribute("sym_visibility", `"private"`)
		}
	},
}

// withoutResults has a function return nothing, or a region yield nothing.
var withoutResults = edit{
	suits: func(_ *draft, op *generic.Op) bool {
		return slices.ContainsFunc(exitsOf(op), func(exit *generic.Op) bool { return len(exit.Operands) > 0 })
	},
	apply: func(_ *draft, op *generic.Op) {
		for _, exit := range exitsOf(op) {
			exit.Operands = nil
		}
		if op.IsFunction() {
			retype(op, false)
			return
		}
		// A loop carries each result from one of its last operands to one of its block's last arguments.
		carried := len(op.Results)
		if entry := entryOf(op); entry != nil && len(entry.Args) >= carried && len(op.Operands) >= carried {
			entry.Args, op.Operands = entry.Args[:len(entry.Args)-carried], op.Operands[:len(op.Operands)-carried]
			op.Properties = lastSegment().ReplaceAllString(op.Properties, "${1}0>")
		}
		op.Results = nil
	},
}

var lastSegment = lazy.Regexp(`(operandSegmentSizes = array<i32: (?:\d+, )*)\d+>`)

// unwrapping puts the contents of one of an operation's regions in its place.
func unwrapping(region int) edit {
	return edit{
		suits: func(d *draft, op *generic.Op) bool {
			return d.parent[op] != nil && !op.IsFunction() && region < len(op.Regions) && len(op.Regions[region].Blocks) == 1 && !d.isTerminator(op)
		},
		apply: func(d *draft, op *generic.Op) {
			d.replaced[op] = slices.DeleteFunc(slices.Clone(op.Regions[region].Blocks[0].Ops), d.isTerminator)
		},
	}
}

// branchAway ends a block as its region ends elsewhere, which can leave other blocks unreachable.
var branchAway = edit{
	suits: func(d *draft, op *generic.Op) bool { return len(op.Successors) > 0 && d.exitAround(op) != nil },
	apply: func(d *draft, op *generic.Op) {
		exit := *d.exitAround(op)
		exit.Operands = slices.Clone(exit.Operands)
		d.replaced[op] = []*generic.Op{&exit}
	},
}

// entering has a block go straight on with a successor that only it leads to.
var entering = edit{
	suits: func(d *draft, op *generic.Op) bool { return d.soleSuccessor(op) != nil },
	apply: func(d *draft, op *generic.Op) { d.replaced[op] = d.soleSuccessor(op).Ops },
}

var withoutUnusedArguments = edit{
	suits: func(d *draft, op *generic.Op) bool {
		return op.IsFunction() && entryOf(op) != nil && slices.ContainsFunc(entryOf(op).Args, d.isUnused)
	},
	apply: func(d *draft, op *generic.Op) {
		entryOf(op).Args = slices.DeleteFunc(entryOf(op).Args, d.isUnused)
		retype(op, true)
	},
}

var withoutAttributes = edit{
	suits: func(_ *draft, op *generic.Op) bool { return op.Attributes != "" || op.Location != "" },
	apply: func(_ *draft, op *generic.Op) { op.Attributes, op.Location = "", "" },
}
