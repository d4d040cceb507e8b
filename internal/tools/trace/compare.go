package trace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/patch"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/syntax/outline"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// Side is one of two runs.
type Side struct {
	*Report
	Case trial.Case
}

// Point is a place in both runs: after a pass that both have, or that only one has.
type Point struct {
	Passes  [2]int // the index of each side's pass, or -1
	Differs bool
	IR      [2]Snapshot // as one tool prints both, where that can be had
	// Unreadable says that neither tool reads the other's IR, so the texts are compared as they are.
	Unreadable bool

	states [2]State
	failed [2]bool
}

// Comparison is two runs side by side.
type Comparison struct {
	Sides  [2]Side
	Points []Point // from the inputs on; the last is the end of both
	First  int     // the first that differs, or -1
	Same   bool    // they end with the same IR
}

// Compare lines up two traces. Unless all points are wanted, only those up to the first
// difference are compared, and the last.
func Compare(ctx context.Context, sides [2]Side, all bool) (*Comparison, error) {
	c := &Comparison{Sides: sides, Points: lineUp(sides), First: -1}
	for i := range c.Points {
		p, isLast := &c.Points[i], i == len(c.Points)-1
		switch {
		case c.First >= 0 && !all && !isLast:
			continue
		case i > 0 && !isLast && !c.moves(p):
			before := c.Points[i-1]
			p.Differs, p.IR, p.Unreadable = before.Differs, before.IR, before.Unreadable
		default:
			if err := c.judge(ctx, p); err != nil {
				return nil, err
			}
		}
		if p.Differs && c.First < 0 {
			c.First = i
		}
		c.Same = !p.Differs && sides[0].Failure == nil && sides[1].Failure == nil
	}
	return c, nil
}

// lineUp pairs passes by their text, and then by their names.
func lineUp(sides [2]Side) []Point {
	a, b := sides[0].Passes, sides[1].Passes
	partners := patch.Align(a, b, Pass.String, func(p Pass) string { return p.Pass.Name })
	at := Point{Passes: [2]int{-1, -1}, states: [2]State{sides[0].Input, sides[1].Input}}
	points := []Point{at}
	add := func(indexes [2]int) {
		for side, i := range indexes {
			if i >= 0 {
				at.states[side], at.failed[side] = sides[side].Passes[i].After, sides[side].Passes[i].Failed
			}
		}
		at.Passes = indexes
		points = append(points, at)
	}
	next := 0
	addOfB := func(end int) {
		for ; next < end; next++ {
			add([2]int{-1, next})
		}
	}
	for i, partner := range partners {
		if partner >= 0 {
			addOfB(partner)
			next++
		}
		add([2]int{i, partner})
	}
	addOfB(len(b))
	return points
}

// moves reports whether a pass at the point has changed something, or failed.
func (c *Comparison) moves(p *Point) bool {
	for side, i := range p.Passes {
		if i >= 0 && (c.Sides[side].Passes[i].Changed || c.Sides[side].Passes[i].Failed) {
			return true
		}
	}
	return false
}

// judge compares the IR at a point. Releases print one operation in different ways, so texts
// that differ are still the same IR if one tool, having read both, prints them alike.
func (c *Comparison) judge(ctx context.Context, p *Point) (err error) {
	var modules [2]trial.IR
	for side, state := range p.states {
		if modules[side], err = state.Module(ctx); err != nil {
			return err
		}
		if modules[side] == nil {
			modules[side] = state.IR
		}
	}
	if err := p.show(modules); err != nil || !p.Differs {
		return err
	}
	p.Unreadable = true
	for reader := range c.Sides {
		var reprinted [2]trial.IR
		for side := range reprinted {
			if reprinted[side], err = c.reprint(ctx, reader, side, modules[side]); err != nil {
				return err
			}
		}
		if reprinted[0] != nil && reprinted[1] != nil {
			p.Unreadable = false
			if err := p.show(reprinted); err != nil || !p.Differs {
				return err
			}
		}
	}
	return nil
}

// reprint returns one side's IR as a tool prints it, or nil if that cannot read it.
func (c *Comparison) reprint(ctx context.Context, reader, owner int, ir trial.IR) (trial.IR, error) {
	of := func(side int, ir trial.IR) trial.Case {
		plain := c.Sides[side].Case.With(passtree.Pipeline{Root: c.Sides[side].Case.Pipeline.Root})
		plain.Input = ir
		return plain
	}
	outcome, err := of(reader, ir).Try(ctx)
	// An operation's own syntax may have changed, where its generic form has not.
	if explorer, can := c.Sides[owner].Case.Compiler.(trial.Explorer); can && err == nil && !outcome.OK() && reader != owner {
		if outcome, _, err = explorer.Survey(ctx, of(owner, ir)); err == nil && outcome.OK() {
			outcome, err = of(reader, outcome.IR).Try(ctx)
		}
	}
	if err != nil || !outcome.OK() {
		return nil, err
	}
	return outcome.IR, nil
}

// show makes two texts those of the point.
func (p *Point) show(texts [2]trial.IR) error {
	var errs [2]error
	for side, ir := range texts {
		p.IR[side], errs[side] = newSnapshot(withoutOrigin{ir})
	}
	p.Differs = !p.IR[0].equal(p.IR[1]) || p.failed[0] != p.failed[1]
	return errors.Join(errs[:]...)
}

// withoutOrigin leaves out the lines in which opt names the file that it has read.
type withoutOrigin struct{ trial.IR }

// Open implements trial.IR.
func (w withoutOrigin) Open() (io.ReadCloser, error) {
	text, err := trial.Read(w.IR)
	return io.NopCloser(strings.NewReader(outline.WithoutOrigin(string(text)))), err
}

var sideNames = [2]string{"A", "B"}

// describe returns the passes at a point, as "cse (#2 in A, #3 in B)". Options show only if they differ.
func (c *Comparison) describe(p Point, withOptions bool) string {
	var passes []Pass
	var places []string
	for side, i := range p.Passes {
		if i >= 0 {
			passes = append(passes, c.Sides[side].Passes[i])
			places = append(places, fmt.Sprintf("#%d in %s", i+1, sideNames[side]))
		}
	}
	switch {
	case len(passes) == 0:
		return "(input)"
	case len(passes) == 1:
		return fmt.Sprintf("%s (%s only)", passes[0].Label(), places[0])
	case withOptions && passes[0].Pass.Head() != passes[1].Pass.Head():
		return fmt.Sprintf("%s (%s) and %s (%s)", passes[0].Pass.Head(), places[0], passes[1].Pass.Head(), places[1])
	}
	return fmt.Sprintf("%s (%s, %s)", passes[0].Label(), places[0], places[1])
}

// Verdict returns a sentence on where the runs part.
func (c *Comparison) Verdict() string {
	switch {
	case c.Same && c.First < 0:
		return "Both have the same IR after each pass."
	case c.Same:
		return "Both end with the same IR, though it differs on the way."
	case c.First < 0:
		return "The IR is the same as far as it goes, but a run fails."
	case c.First == 0:
		return "The IR differs before any pass has run."
	}
	first := c.Points[c.First]
	for side, failed := range first.failed {
		if failed && !first.failed[1-side] {
			return fmt.Sprintf("The runs first differ at %s, where %s fails.", c.describe(first, true), sideNames[side])
		}
	}
	return "The IR first differs after " + c.describe(first, true) + "."
}

// Notes returns sentences on failures, and on how far the comparison can be trusted.
func (c *Comparison) Notes() (notes []string) {
	for side, s := range c.Sides {
		if s.Failure != nil {
			notes = append(notes, sideNames[side]+": "+printable.Line(s.FailureText()))
		}
		for _, note := range s.Notes {
			notes = append(notes, sideNames[side]+": "+note)
		}
	}
	if c.First >= 0 && c.Points[c.First].Unreadable {
		notes = append(notes, "Neither tool reads the other's IR there, so the difference may be only in how they print it.")
	}
	return notes
}

// WriteHTML writes a comparison of all points as one page, which loads nothing.
func (c *Comparison) WriteHTML(ctx context.Context, w io.Writer) error {
	p := page{Title: "diff", Sides: sideNames, Notes: c.Notes(), First: max(c.First, 0)}
	if c.Same {
		p.Notes = append([]string{c.Verdict()}, p.Notes...)
	} else {
		p.Problem = c.Verdict()
	}
	for side, s := range c.Sides {
		p.Commands = append(p.Commands, sideNames[side]+": "+s.Command)
		if s.Failure != nil {
			p.Said += s.ShortMessages() + "\n"
		}
	}
	for _, point := range c.Points {
		row := viewRow{Label: c.describe(point, false), Text: c.describe(point, true), Status: "the same", Notable: point.Differs, left: point.IR[0], right: point.IR[1]}
		if point.Differs {
			a, b := point.states[0].Ops, point.states[1].Ops
			row.Status, row.Came, row.Went = "differs", b.Beyond(a), a.Beyond(b)
			var err error
			if row.Functions, err = changedFunctions(row.left, row.right); err != nil {
				return err
			}
		}
		p.Rows = append(p.Rows, row)
	}
	return p.write(ctx, w)
}
