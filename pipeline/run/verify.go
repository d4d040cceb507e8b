package run

import (
	"errors"

	"github.com/pipeopt/pipeopt/internal/base/report"
)

// Verify has the operations of type IR checked before the first pass, and after each pass
// that changes them. The error then names that pass.
//
// A verifier need not look inside operations that have one of their own. If the operation
// of a pass has none, the nearest one around it is used, which is slow for a large module.
// Under [Parallel] that must wait for the end of the anchor. The operation around an anchor
// is checked at its end in any case, and an error there names the anchor.
func Verify[IR any](verify func(IR) error) Declaration {
	if verify == nil {
		return Declaration{func(*layout) error { return errors.New("the function of Verify is nil") }}
	}
	return forType[IR]("Verify", func(k *kind) {
		k.verify = func(ir any) error { return guard(func() error { return verify(as[IR](ir)) }) }
	})
}

func (k *kind) hasVerifier() bool { return k.verify != nil }

// verifyAll checks an operation and those inside it, and returns the first that is not valid.
func (x *execution) verifyAll(at *visit) (*visit, error) {
	if at.kind.hasVerifier() {
		if err := at.kind.verify(at.ir); err != nil {
			return at, err
		}
	}
	for i := range at.kind.holds {
		way := &at.kind.holds[i]
		if !way.child.hasVerifier() && !way.child.verifiesInside {
			continue
		}
		children := at.inside(way)
		for j := range children {
			if broken, err := x.verifyAll(&children[j]); err != nil {
				return broken, err
			}
		}
	}
	return nil, nil
}

func (x *execution) verifyAfterPass(t *task, at *visit) error {
	broken, err := x.verifyAll(at)
	for v := at; err == nil && !v.kind.hasVerifier() && !v.apart && v.parent != nil; v = v.parent {
		if outer := v.parent; outer.kind.hasVerifier() {
			broken, err = at, outer.kind.verify(outer.ir)
		}
	}
	if err != nil {
		return x.fail(t, broken, report.BrokenIR, "`"+t.node.Name+"` broke the IR", err)
	}
	return nil
}

// verifyAfterAnchor keeps the next pass on the parent from being blamed for those of the anchor.
func (x *execution) verifyAfterAnchor(t *task, parent *visit) error {
	if !parent.kind.hasVerifier() {
		return nil
	}
	if err := parent.kind.verify(parent.ir); err != nil {
		return x.fail(t, parent, report.BrokenIR, "the passes under `"+t.node.Name+"` broke the IR", err)
	}
	return nil
}
