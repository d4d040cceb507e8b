package instrument

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
)

// opt's reports name a pass by its C++ class, and not by its place. So passes that do nothing are
// put before each of the user's, to spell out its place. They are two kinds of `require`, which
// opt never skips. A low one alone means "the next place". A high one starts a place's number in
// binary, which is needed wherever opt can jump: into an adaptor, and out of it.
//
// Step n has the place 2n+1. The place 2n is that of what a loop adaptor runs before step n.
const (
	lowAnalysis  = "no-op-"
	highAnalysis = "pass-instrumentation"
)

// printers are the passes after which the IR is printed in any case. They stand where a pass
// may have changed something unseen, as opt prints nothing after one that deletes its loop.
const printers = "no-op-module,no-op-cgscc,no-op-function,no-op-loop"

type marker struct {
	width int // of a place, in bits
	steps int // that have been marked
}

func newMarker(steps int) *marker { return &marker{width: bits.Len(uint(2*steps + 1))} }

func (m *marker) pipeline(p passtree.Pipeline) passtree.Pipeline {
	nodes := m.sequence(p.Nodes, "module")
	return p.With(append(nodes, m.place(2*m.steps+1, "module")...)...)
}

func (m *marker) sequence(nodes []passtree.Node, level string) (marked []passtree.Node) {
	printer := passtree.Node{Name: lowAnalysis + level}
	if level == "loop" || level == "cgscc" {
		marked = append(marked, printer)
	}
	for i, n := range nodes {
		switch {
		case n.Anchor:
			inner := levelInside(n, level)
			if inner == "loop" && level != "loop" {
				marked = append(marked, m.place(2*m.steps, level)...)
			}
			n.Children = m.sequence(n.Children, inner)
			if marked = append(marked, n); level == "module" || level == "function" {
				marked = append(marked, printer)
			}
			continue
		case i == 0 || nodes[i-1].Anchor:
			marked = append(marked, m.place(2*m.steps+1, level)...)
		default:
			marked = append(marked, mark(false, level))
		}
		marked = append(marked, n)
		m.steps++
	}
	return marked
}

func (m *marker) place(place int, level string) []passtree.Node {
	marks := []passtree.Node{mark(true, level)}
	for bit := m.width - 1; bit >= 0; bit-- {
		marks = append(marks, mark(place>>bit&1 == 1, level))
	}
	return marks
}

func mark(high bool, level string) passtree.Node {
	analysis := lowAnalysis + level
	if high {
		analysis = highAnalysis
	}
	return passtree.Node{Name: "require", Groups: []passtree.Group{{Angled: true, Options: []string{analysis}}}}
}

// levelInside returns the kind of IR unit that opt gives to the passes in an adaptor.
func levelInside(anchor passtree.Node, outside string) string {
	if level := strings.TrimSuffix(anchor.Name, "-mssa"); slices.Contains([]string{"module", "cgscc", "function", "loop"}, level) {
		return level
	}
	return outside
}

// placeReader follows the marks.
type placeReader struct {
	width   int
	place   int
	missing int // the bits of the place that are still to come
}

// read takes the class of a pass that has run, and reports whether that is a mark.
func (r *placeReader) read(class string) bool {
	high := strings.Contains(class, "PassInstrumentationAnalysis")
	switch {
	case !strings.HasPrefix(class, "RequireAnalysisPass<") || !high && !strings.Contains(class, "NoOp"):
		return false
	case r.missing > 0:
		if r.missing--; high {
			r.place |= 1 << r.missing
		}
	case high:
		r.place, r.missing = 0, r.width
	default:
		r.place += 2
	}
	return true
}

// row is a pass that the report may have. A loop adaptor runs two of its own at one place.
type row struct {
	place   int
	implied string
}

var impliedPasses = []string{"loop-simplify", "lcssa"}

// rowOf returns the row of a pass of that class at the current place.
func (r *placeReader) rowOf(class string) row {
	switch {
	case r.place%2 == 1:
		return row{place: r.place}
	case class == "LCSSAPass":
		return row{r.place, impliedPasses[1]}
	}
	return row{r.place, impliedPasses[0]}
}

// withImplied returns the nodes with the loop adaptor at their end replaced by other passes.
func withImplied(nodes []passtree.Node, names []string) []passtree.Node {
	nodes = slices.Clone(nodes)
	last := &nodes[len(nodes)-1]
	if levelInside(*last, "") != "loop" {
		last.Children = withImplied(last.Children, names)
		return nodes
	}
	nodes = nodes[:len(nodes)-1]
	for _, name := range names {
		nodes = append(nodes, passtree.Node{Name: name})
	}
	return nodes
}
