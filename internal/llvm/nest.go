package llvm

import (
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/report"
	"github.com/pipeopt/pipeopt/internal/model"
)

// nester writes out the adaptors that opt would supply. It finds nothing to add to
// its own result.
type nester struct {
	catalog model.Table
	report  *report.List

	misplaced []misplacement // what opt refuses
	stranded  []stranding    // what opt takes, and then cannot run
}

// place is where a list of elements stands.
type place struct {
	level   string
	adaptor *model.Node // around the list; nil at the top
	first   *model.Node // at the top, the element that has chosen the level
	loop    *model.Node // the adaptor that led from a function to its loops, if any
}

// entryOf returns the entry of a pass or adaptor, or nil if it is not known.
func (n *nester) entryOf(node *model.Node) *model.Entry {
	if !node.Anchor {
		return node.Entry
	}
	entry := n.catalog.Lookup(node.Name)
	if entry == nil || entry.Holds == "" {
		return nil
	}
	return entry
}

// narrowed is entryOf, with only the levels that take the node's parameters.
func (n *nester) narrowed(node *model.Node) *model.Entry {
	entry := n.entryOf(node)
	if entry == nil || node.Name != Function || node.Groups == "" {
		return entry
	}
	narrow := *entry
	narrow.Levels = []string{Module, CGSCC}
	if strings.Contains(node.Groups, "no-rerun") {
		narrow.Levels = []string{CGSCC}
	}
	return &narrow
}

// top nests a whole pipeline, whose first element chooses the level.
func (n *nester) top(nodes []*model.Node) []*model.Node {
	if len(nodes) == 0 {
		return nil
	}
	first := n.entryOf(nodes[0])
	levels := levelsOf(first)
	if len(levels) == 0 {
		return n.list(nodes, place{level: anyLevel})
	}
	here := place{level: levels[0], first: nodes[0]}
	path, _ := Path(Module, here.level)
	if here.level == Loop {
		if first.Needs != "" {
			path[len(path)-1] = first.Needs
		}
		here.loop = supplied(path[len(path)-1])
	}
	nested := wrap(path, n.list(nodes, here)...)
	if len(nested) > 0 && levelsOf(n.entryOf(nested[0])) == nil {
		// Without its `module(...)`, an unknown pass would get to choose the level.
		return wrap([]string{Module}, nested...)
	}
	return nested
}

func (n *nester) list(nodes []*model.Node, here place) []*model.Node {
	nested := make([]*model.Node, 0, len(nodes))
	for _, node := range nodes {
		path := n.pathOf(node, here)
		if node.Anchor {
			nested = append(nested, n.adaptor(node, here)...)
			continue
		}
		inner := here
		if slices.Contains(path, Loop) {
			inner.loop = supplied(Loop)
		}
		if needsMemorySSA(node) && inner.loop != nil && inner.loop.Name != loopMSSA {
			n.stranded = append(n.stranded, stranding{node, inner})
		}
		if len(path) > 0 && node.Entry.AdaptorMatters {
			path = path[:len(path)-1]
		}
		nested = append(nested, wrap(path, node)...)
	}
	return nested
}

// pathOf returns the adaptors that opt supplies around a node. If opt refuses the
// node in this place, it notes that and returns none.
func (n *nester) pathOf(node *model.Node, here place) []string {
	entry := n.narrowed(node)
	if here.level == anyLevel || levelsOf(entry) == nil {
		return nil
	}
	path, taken := impliedPath(entry, here.level)
	if !taken {
		n.misplaced = append(n.misplaced, misplacement{node, entry, here})
		return nil
	}
	return path
}

// adaptor returns an adaptor with its contents nested, or those contents alone if
// the adaptor makes no difference.
func (n *nester) adaptor(node *model.Node, here place) []*model.Node {
	entry := n.entryOf(node)
	inner := place{level: inside(entry, here.level), adaptor: node, loop: here.loop}
	if inner.level == Loop && here.level != Loop && here.level != anyLevel {
		inner.loop = node
	}
	nested := *node
	nested.Children = n.list(node.Children, inner)
	if entry != nil && nested.Groups == "<>" {
		nested.Groups = ""
	}
	// A pass manager hands its passes over to one of its own kind, except that a
	// loop pass manager stays in one piece.
	spliced := entry != nil && node.Name == here.level && nested.Groups == "" && here.level != Loop
	if spliced || len(nested.Children) == 0 {
		return nested.Children
	}
	return []*model.Node{&nested}
}

// supplied returns an adaptor that is not in the text.
func supplied(name string) *model.Node {
	return &model.Node{Name: name, Anchor: true, At: report.Nowhere}
}

// wrap puts nodes inside the adaptors of a path.
func wrap(path []string, nodes ...*model.Node) []*model.Node {
	if len(nodes) == 0 {
		return nil
	}
	for _, name := range slices.Backward(path) {
		adaptor := supplied(name)
		adaptor.Children = nodes
		nodes = []*model.Node{adaptor}
	}
	return nodes
}
