package llvm

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/model"
)

// renest returns a pipeline that opt can run, with the passes of nodes in their
// order. It closes an adaptor before a pass that does not belong in it, opens those
// that a pass lacks, and leaves the rest as it is.
func (n *nester) renest(nodes []*model.Node) []*model.Node {
	return withMemorySSA(n.lift(nodes, Module))
}

// shortest returns a nested pipeline without the outer adaptors that its first pass implies.
func (n *nester) shortest(nested []*model.Node) []*model.Node {
	inner := nested
	for len(inner) == 1 && inner[0].Anchor {
		inner = inner[0].Children
	}
	if slices.EqualFunc(n.top(inner), nested, (*model.Node).Equal) {
		return inner
	}
	return nested
}

// lift gives each of the nodes that lies below the level its adaptors. Those that
// belong above it are left for the caller.
func (n *nester) lift(nodes []*model.Node, level string) []*model.Node {
	var lifted []*model.Node
	var open []*model.Node // the adaptors made for the previous node, which this one may share
	for _, node := range nodes {
		for _, piece := range n.split(node, level) {
			path, _ := pathTo(n.narrowed(piece), level)
			if n.fits(piece, level) {
				path = nil
			}
			shared := 0
			for shared < min(len(path), len(open)) && open[shared].Name == path[shared] {
				shared++
			}
			open = open[:shared]
			siblings := &lifted
			if shared > 0 {
				siblings = &open[shared-1].Children
			}
			for _, name := range path[shared:] {
				adaptor := supplied(name)
				*siblings = append(*siblings, adaptor)
				open = append(open, adaptor)
				siblings = &adaptor.Children
			}
			*siblings = append(*siblings, piece)
		}
	}
	return lifted
}

// fits reports whether a node can stand at a level with no further adaptor.
func (n *nester) fits(node *model.Node, level string) bool {
	entry := n.narrowed(node)
	levels := levelsOf(entry)
	if level == anyLevel || levels == nil {
		return true
	}
	return slices.Contains(levels, level) || entry.AdaptorMatters && level == Function
}

// split returns an adaptor in pieces, between which stands what it cannot hold.
func (n *nester) split(node *model.Node, level string) []*model.Node {
	if !node.Anchor {
		return []*model.Node{node}
	}
	inner := inside(n.entryOf(node), level)
	var pieces []*model.Node
	var open *model.Node
	for _, child := range n.lift(node.Children, inner) {
		if !n.fits(child, inner) {
			pieces = append(pieces, child)
			open = nil
			continue
		}
		if open == nil {
			open = &model.Node{Name: node.Name, Groups: node.Groups, Anchor: true, At: node.At}
			pieces = append(pieces, open)
		}
		open.Children = append(open.Children, child)
	}
	return pieces
}

// withMemorySSA gives each pass that needs it a `loop-mssa` in place of its `loop`.
func withMemorySSA(nodes []*model.Node) []*model.Node {
	var mended []*model.Node
	for _, node := range nodes {
		copied := *node
		switch {
		case !node.Anchor || node.Name == loopMSSA:
		case node.Name != Loop:
			copied.Children = withMemorySSA(node.Children)
		case !needsMemorySSA(node):
		case keepsMemorySSA(node):
			copied.Name = loopMSSA
		default:
			mended = append(mended, separateLoops(node.Children)...)
			continue
		}
		mended = append(mended, &copied)
	}
	return mended
}

// separateLoops puts runs of loop passes under `loop-mssa` if they need it, and else under `loop`.
func separateLoops(passes []*model.Node) []*model.Node {
	var loops []*model.Node
	for _, pass := range passes {
		name := Loop
		if needsMemorySSA(pass) {
			name = loopMSSA
		}
		if len(loops) == 0 || loops[len(loops)-1].Name != name {
			loops = append(loops, supplied(name))
		}
		last := loops[len(loops)-1]
		last.Children = append(last.Children, pass)
	}
	return loops
}

const loopMSSA = "loop-mssa"

func needsMemorySSA(node *model.Node) bool {
	if node.Anchor || node.Expanded && levelsOf(node.Entry)[0] == Loop {
		return slices.ContainsFunc(node.Children, needsMemorySSA)
	}
	return node.Entry != nil && node.Entry.Needs == loopMSSA
}

// keepsMemorySSA reports whether a loop pass, or all in an adaptor, is known to keep
// MemorySSA up to date. Under `loop-mssa`, opt stops at one that does not.
func keepsMemorySSA(node *model.Node) bool {
	if node.Anchor {
		return !slices.ContainsFunc(node.Children, func(child *model.Node) bool { return !keepsMemorySSA(child) })
	}
	switch node.Name {
	case "indvars", "loop-deletion", "loop-idiom", "loop-instsimplify", "loop-rotate", "loop-simplifycfg", "simple-loop-unswitch":
		return true
	}
	return needsMemorySSA(node) || strings.HasPrefix(node.Name, "no-op-")
}
