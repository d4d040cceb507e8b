package results

import (
	"context"
	"strings"

	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
)

// guard looks for one kind of undefined behaviour, which shrinking a program can bring in.
// A smaller program must pass each guard that the user's own passes.
type guard struct {
	against string
	passes  func(ctx context.Context, b *baseline) (bool, error)
}

func (c *Compiler) allGuards() []guard {
	agrees := func(ctx context.Context, b *baseline, program *runnable, how way) (bool, error) {
		got, _, err := c.runner.run(ctx, program, how, c.Limit)
		return Difference(b.Behaviour, got, c.Tolerance) == "", err
	}
	guards := []guard{{"a result that depends on the back end's optimisations", func(ctx context.Context, b *baseline) (bool, error) {
		return agrees(ctx, b, b.program, optimised)
	}}}
	if c.runner.explorer == nil {
		return guards
	}
	checks := c.Pipeline.With(passtree.Node{Name: "generate-runtime-verification"})
	return append(guards, guard{"accesses out of bounds that generate-runtime-verification finds", func(ctx context.Context, b *baseline) (bool, error) {
		checked, _, err := c.compile(ctx, checks, b.source)
		if checked == nil {
			return false, err
		}
		return agrees(ctx, b, checked, plainly)
	}})
}

// Caveat says what undefined behaviour a small program was checked for, and what is left open.
func (c *Compiler) Caveat() string {
	ruledOut := []string{"more mentions of undef or poison than your program has", "with glibc, printing heap memory that was never written"}
	for _, g := range c.guards {
		ruledOut = append(ruledOut, g.against)
	}
	caveat := "Shrinking can bring in undefined behaviour. Ruled out: " + strings.Join(ruledOut, "; ") +
		". Not ruled out: anything else, such as a read of the stack before a write, a use after a free, or an operation that gives poison, as by an overflow."
	if c.Tolerance > 0 {
		caveat += " The script compares exactly, without the tolerance."
	}
	return caveat
}
