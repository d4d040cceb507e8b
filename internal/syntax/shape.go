package syntax

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// shapeCheck reports what the grammar lets through but no spec may have, and marks
// the nodes that it affects as broken.
type shapeCheck struct {
	*Spec
	list    *report.List
	damaged map[int]bool
}

func (c shapeCheck) elements(elements []Element) {
	var previous *Element
	for i := range elements {
		e := &elements[i]
		for j := range e.Groups {
			e.Groups[j].Broken = c.damaged[e.Groups[j].Open.Start]
		}
		e.Broken = !c.start(e, previous) || !c.groups(e)
		if e.Body != nil {
			c.elements(e.Body.Elements)
		}
		previous = e
	}
}

// start checks the name of e and the comma before it. It reports whether e is an
// element of its own.
func (c shapeCheck) start(e, previous *Element) bool {
	name := e.Name.In(c.Source)
	noComma := previous != nil && previous.Comma.Empty()
	switch {
	case name != "" && c.damaged[e.Name.Start]:
		return false
	case noComma && previous.Broken && !strings.Contains(c.Source[previous.Span().End:e.Name.Start], "\n"):
		return false // more of the same slip, such as the words of a `#` comment
	case name == "" && (e.Body == nil || len(e.Groups) > 0):
		c.nameless(e, noComma)
		return false
	case !IsName(name) && OddName(c.list, e.Name):
		return false
	case !noComma || previous.Broken:
		return true
	case strings.Contains(name, "=") && previous.Span() == previous.Name:
		c.bracketless(e, previous)
		return false
	}
	next := e.Name
	if name == "" {
		next = e.Body.Open
	}
	d := c.list.Errorf(next, report.Syntax, "a comma is missing before %s", printable.Quote(next.In(c.Source)))
	d.Hint = "commas separate passes, also across lines"
	d.Guess = report.Replace(At(previous.Span().End), ",")
	return true
}

// nameless reports a comma or options that follow no name.
func (c shapeCheck) nameless(e *Element, afterAnchor bool) {
	switch {
	case len(e.Groups) == 0:
		d := c.list.Errorf(e.Comma, report.Syntax, "there is no pass before this comma")
		d.Hint = "remove the comma"
		d.Edit = report.Replace(e.Comma, "")
	case afterAnchor:
		AnchorWithOptions(c.list, &e.Groups[0])
	default:
		c.list.Errorf(e.Groups[0].Open, report.Syntax, "these options follow no pass").Hint = "write `pass{name=value}`"
	}
}

// bracketless reports e, which is an option of the pass before it.
func (c shapeCheck) bracketless(e, pass *Element) {
	option := e.Name.In(c.Source)
	mended := pass.Name.In(c.Source) + "{" + option + "}"
	d := c.list.Errorf(e.Name, report.Syntax, "the option %s has no brackets around it", printable.Quote(option))
	d.Hint = "write " + printable.Quote(mended)
	d.Guess = report.Replace(Span{Start: pass.Name.Start, End: e.Name.End}, mended)
}

// groups checks where e has braces. Only angle brackets may repeat or go with a body.
func (c shapeCheck) groups(e *Element) bool {
	braces := false
	for i := range e.Groups {
		group := &e.Groups[i]
		braces = braces || !group.Angled(c.Source)
		if braces && e.Body != nil {
			AnchorWithOptions(c.list, group)
			return false
		}
		if braces && i > 0 {
			c.list.Errorf(group.Open, report.Syntax, "a pass takes one pair of braces").Hint = "join the options: `pass{a=1 b=2}`"
			return false
		}
	}
	return true
}

// AnchorWithOptions reports a group that belongs to an anchor.
func AnchorWithOptions(list *report.List, group *Group) *diag.Diagnostic {
	d := list.Errorf(group.Open, report.Syntax, "an anchor takes no options")
	d.Hint = "put them on a pass inside it"
	return d
}
