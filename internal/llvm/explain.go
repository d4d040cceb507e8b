package llvm

import (
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
	"github.com/pipeopt/pipeopt/pipeline/diag"
)

// misplacement is a node at a level that does not take it.
type misplacement struct {
	node  *model.Node
	entry *model.Entry
	place
}

// stranding is a loop pass under an adaptor that lacks what it needs.
type stranding struct {
	node *model.Node
	place
}

const (
	// longestShown is the length up to which a hint quotes the whole mended pipeline.
	longestShown = 120
	// longestMended is twice the longest real pipeline. To mend one copies it twice.
	longestMended = 128 << 10
)

// explain reports what the nester has found. Its hints propose the nested pipeline,
// mended, in place of the whole text; unless that is incomplete, because the text
// has other mistakes.
func (n *nester) explain(nested []*model.Node, whole report.Span) {
	list := n.report
	if n.misplaced == nil && n.stranded == nil {
		return
	}
	mended := ""
	if list.Errors() == 0 && whole.End-whole.Start <= longestMended {
		mended, _ = text(n.renest(nested)) // what cannot be printed is not proposed
	}
	propose := func(d *diag.Diagnostic, advice string) {
		d.Hint = advice
		if mended != "" && len(mended) <= longestShown {
			d.Hint = "write `" + printable.Line(mended) + "`"
		}
		if mended != "" && whole != report.Nowhere {
			d.Guess = report.Replace(whole, mended)
		}
	}
	for _, m := range n.misplaced {
		d := list.Errorf(n.placeOf(m.node), report.WrongAnchor, "%s, but %s", whatItIs(m.node, m.entry), m.whereItIs())
		d.Pass = m.node.Name
		propose(d, m.advice())
	}
	for _, s := range n.stranded {
		d := list.Warnf(n.placeOf(s.node), report.Unschedulable,
			"`%s` needs `%s`: under plain `loop`, opt stops at the first loop", s.node.Name, loopMSSA)
		d.Pass = s.node.Name
		if whole != report.Nowhere && n.placeOf(s.loop) != report.Nowhere && list.Kept(d) && keepsMemorySSA(s.loop) {
			d.Hint = "write `" + loopMSSA + "` in place of `" + Loop + "`"
			d.Edit = report.Replace(s.loop.At, loopMSSA)
			continue
		}
		propose(d, "give it a `"+loopMSSA+"(...)` of its own, inside `function(...)`")
	}
}

// placeOf returns where to report on a node, which may have come from another text.
func (n *nester) placeOf(node *model.Node) report.Span {
	if node.Origin == nil || node.Origin.Text != n.report.Source {
		return report.Nowhere
	}
	return node.At
}

func whatItIs(node *model.Node, entry *model.Entry) string {
	levels := strings.Join(levelsOf(entry), " or ")
	switch {
	case node.Anchor:
		return "`" + node.Name + node.Groups + "(...)` belongs in a " + levels + " pipeline"
	case isAnalysis(node.Name):
		return "`" + node.Name + "` belongs in a " + levels + " pipeline"
	}
	return "`" + node.Name + "` is a " + levels + " pass"
}

func (p place) whereItIs() string {
	if p.adaptor != nil {
		return "`" + p.adaptor.Name + "(...)` holds a " + p.level + " pipeline"
	}
	if p.first.Anchor {
		return "a text that starts with `" + p.first.Name + "(...)` is a " + p.level + " pipeline"
	}
	return "the " + p.level + " pass `" + p.first.Name + "` comes first, which makes this a " + p.level + " pipeline"
}

func (m misplacement) advice() string {
	path, below := pathTo(m.entry, m.level)
	switch {
	case below:
		return "put it inside `" + strings.Join(path, "(") + "(..." + strings.Repeat(")", len(path)) + "`"
	case m.adaptor != nil:
		return "close `" + m.adaptor.Name + "(...)` before it"
	}
	path, _ = Path(Module, m.level)
	return "put the passes before it inside `" + strings.Join(path, "(") + "(..." + strings.Repeat(")", len(path)) + "`"
}
