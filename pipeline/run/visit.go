package run

import (
	"fmt"
	"reflect"
	"sync/atomic"

	"github.com/pipeopt/pipeopt/internal/base/printable"
)

// visit is an operation that a run has reached.
type visit struct {
	ir     any
	kind   *kind
	parent *visit // nil for the root

	position, siblings int // from 1; both 0 for the root and for what a pass has picked

	holder *activity      // the pass that is running these passes, or nil
	shared []sharedResult // by the anchor
	apart  bool           // its siblings may be running at the same time

	// spoke is set if a pass on it, or inside it, has called InOrder.
	spoke atomic.Bool
}

// String names the operation for people, as "loop 2 of 3 in func `main`".
func (v *visit) String() string {
	text := v.kind.name
	name := ""
	if v.kind.nameOf != nil {
		name = v.kind.nameOf(v.ir)
	}
	switch {
	case name != "":
		text += " " + printable.Quote(name)
	case v.position > 0:
		text += fmt.Sprintf(" %d of %d", v.position, v.siblings)
	}
	outer := v.parent
	if outer != nil && outer.parent != nil {
		text += " in " + outer.String()
	}
	return text
}

// on returns the words that say where something happened, which the root does not need.
func (v *visit) on() string {
	if v.parent == nil && v.kind.nameOf == nil {
		return ""
	}
	return " on " + v.String()
}

func (v *visit) text() string {
	if v.kind.textOf != nil {
		return v.kind.textOf(v.ir)
	}
	return fmt.Sprint(v.ir)
}

// inside returns a visit for each of the operations that a nesting leads to.
func (v *visit) inside(way *nesting) []visit {
	found := way.find(v.ir)
	visits := make([]visit, len(found))
	for i, ir := range found {
		visits[i] = visit{ir: ir, kind: way.child, parent: v, position: i + 1, siblings: len(found), holder: v.holder}
	}
	return visits
}

// hasIdentity reports whether an operation can be told from others, as a pointer can.
func hasIdentity(ir any) bool { return ir != nil && reflect.ValueOf(ir).Comparable() }

// is reports whether the visit is of that very operation.
func (v *visit) is(ir any) bool { return hasIdentity(ir) && v.ir == ir }

// nearest returns v or the closest visit around it of an operation with that name, or nil.
func (v *visit) nearest(operation string) *visit {
	for v != nil && v.kind.name != operation {
		v = v.parent
	}
	return v
}
