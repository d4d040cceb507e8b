package shrink

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/syntax/generic"
	"github.com/pipeopt/pipeopt/internal/syntax/outline"
)

// draft is a module with what edits need to know of it.
type draft struct {
	module   *generic.Module
	parent   map[*generic.Op]*generic.Op
	last     map[*generic.Op]bool // in its block
	used     map[*generic.Value]bool
	entries  map[*generic.Block]int // how many branches lead there
	replaced map[*generic.Op][]*generic.Op
	exits    map[*generic.Op][]*generic.Op // as far as they were asked for
}

func draftOf(m *generic.Module) *draft {
	d := &draft{
		module: m, parent: map[*generic.Op]*generic.Op{}, last: map[*generic.Op]bool{}, used: map[*generic.Value]bool{},
		entries: map[*generic.Block]int{}, replaced: map[*generic.Op][]*generic.Op{}, exits: map[*generic.Op][]*generic.Op{},
	}
	for op := range generic.Walk(m.Ops) {
		for _, operand := range op.Operands {
			d.used[operand] = true
		}
		for _, successor := range op.Successors {
			d.entries[successor]++
		}
		for block := range op.Blocks() {
			for i, inner := range block.Ops {
				d.parent[inner], d.last[inner] = op, i == len(block.Ops)-1
			}
		}
	}
	return d
}

func (d *draft) isUnused(v *generic.Value) bool { return !d.used[v] }

// isTerminator guesses. The blocks of modules and the like, which hold symbols, have none.
func (d *draft) isTerminator(op *generic.Op) bool {
	return d.last[op] && len(op.Results) == 0 && op.Symbol() == "" && !strings.HasSuffix(d.parent[op].Name, "module")
}

func (d *draft) soleSuccessor(op *generic.Op) *generic.Block {
	for _, block := range op.Successors {
		if d.entries[block] == 1 && !slices.Contains(block.Ops, op) {
			return block
		}
	}
	return nil
}

// exitAround returns an operation that leaves the parent of op, or nil.
func (d *draft) exitAround(op *generic.Op) *generic.Op {
	parent := d.parent[op]
	if _, known := d.exits[parent]; !known {
		d.exits[parent] = exitsOf(parent)
	}
	if len(d.exits[parent]) == 0 {
		return nil
	}
	return d.exits[parent][0]
}

// finish makes the replacements, and mends what they break.
func (d *draft) finish() {
	symbols := symbolsIn(d.module)
	d.replace()
	for name := range symbolsIn(d.module) {
		delete(symbols, name)
	}
	if len(symbols) > 0 { // what refers to a function must go with it
		for op := range generic.Walk(d.module.Ops) {
			if op.Symbol() == "" && !d.isTerminator(op) && refersTo(op, symbols) {
				d.replaced[op] = nil
			}
		}
		d.replace()
	}
	defined := map[*generic.Value]bool{}
	for op := range generic.Walk(d.module.Ops) {
		for _, result := range op.Results {
			defined[result] = true
		}
		for block := range op.Blocks() {
			for _, arg := range block.Args {
				defined[arg] = true
			}
		}
	}
	for _, op := range d.module.Ops {
		supply(op, nil, defined)
	}
}

func (d *draft) replace() {
	var expand func(ops []*generic.Op, depth int) []*generic.Op
	expand = func(ops []*generic.Op, depth int) (kept []*generic.Op) {
		for _, op := range ops {
			if instead, isReplaced := d.replaced[op]; isReplaced && depth <= len(d.replaced) { // blocks may lead in a circle
				kept = append(kept, expand(instead, depth+1)...)
			} else {
				kept = append(kept, op)
			}
		}
		return kept
	}
	for op := range generic.Walk(d.module.Ops) {
		for _, region := range op.Regions {
			for _, block := range region.Blocks {
				block.Ops = expand(block.Ops, 0)
			}
			dropUnreachable(region)
		}
	}
}

func dropUnreachable(region *generic.Region) {
	if len(region.Blocks) < 2 {
		return
	}
	reached := map[*generic.Block]bool{region.Blocks[0]: true}
	for queue := slices.Clone(region.Blocks[:1]); len(queue) > 0; queue = queue[1:] {
		for _, op := range queue[0].Ops {
			for _, next := range op.Successors {
				if !reached[next] {
					reached[next] = true
					queue = append(queue, next)
				}
			}
		}
	}
	region.Blocks = slices.DeleteFunc(region.Blocks, func(block *generic.Block) bool { return !reached[block] })
}

func symbolsIn(m *generic.Module) map[string]bool {
	symbols := map[string]bool{}
	for op := range generic.Walk(m.Ops) {
		symbols[op.Symbol()] = true
	}
	delete(symbols, "")
	return symbols
}

func refersTo(op *generic.Op, symbols map[string]bool) bool {
	for name := range outline.References(op.Properties + op.Attributes) {
		if symbols[name] {
			return true
		}
	}
	return false
}

const supplier = generic.CastOp

// supply makes each value that has lost its definition an argument of the function around its
// use. Outside a function, it comes from a cast of nothing, which every tool has.
func supply(op, function *generic.Op, defined map[*generic.Value]bool) {
	if op.IsFunction() && entryOf(op) != nil {
		function = op
		defer func(before int) {
			if len(entryOf(op).Args) > before {
				retype(op, true)
			}
		}(len(entryOf(op).Args))
	}
	for block := range op.Blocks() {
		var casts []*generic.Op
		for _, inner := range block.Ops {
			for _, v := range inner.Operands {
				switch {
				case defined[v]:
				case function != nil:
					entryOf(function).Args = append(entryOf(function).Args, v)
				default:
					casts = append(casts, &generic.Op{Name: supplier, Results: []*generic.Value{v}})
				}
				defined[v] = true
			}
			supply(inner, function, defined)
		}
		block.Ops = append(casts, block.Ops...)
	}
}
