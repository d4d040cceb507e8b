package patch

import "github.com/aymanbagabas/go-udiff/lcs"

// gap is a stretch of each of two sequences.
type gap struct{ a, aEnd, b, bEnd int }

// Align finds what two sequences have in common, in order, and returns for each
// element of a its index in b, or -1. Elements are alike if a likeness gives the
// same text for them. Each likeness works on what the ones before it left over.
func Align[T any](a, b []T, likenesses ...func(T) string) []int {
	partner := make([]int, len(a))
	for i := range partner {
		partner[i] = -1
	}
	gaps := []gap{{0, len(a), 0, len(b)}}
	for _, likeness := range likenesses {
		var left []gap
		for _, g := range gaps {
			x, y := symbols(a[g.a:g.aEnd], b[g.b:g.bEnd], likeness)
			from, to := g.a, g.b
			match(x.symbols, y.symbols, 0, 0, func(i, j int) {
				i, j = g.a+x.index[i], g.b+y.index[j]
				if from < i && to < j {
					left = append(left, gap{from, i, to, j})
				}
				partner[i], from, to = j, i+1, j+1
			})
			if from < g.aEnd && to < g.bEnd {
				left = append(left, gap{from, g.aEnd, to, g.bEnd})
			}
		}
		gaps = left
	}
	return partner
}

// sequence is the elements that have a like on the other side, as symbols.
type sequence struct {
	symbols []rune
	index   []int // of each, among all elements
}

func symbols[T any](a, b []T, likeness func(T) string) (x, y sequence) {
	known := map[string]rune{}
	all := make([]rune, len(a))
	for i, element := range a {
		text := likeness(element)
		if _, ok := known[text]; !ok {
			known[text] = rune(len(known))
		}
		all[i] = known[text]
	}
	shared := make([]bool, len(known))
	for j, element := range b {
		if symbol, ok := known[likeness(element)]; ok {
			shared[symbol] = true
			y.symbols, y.index = append(y.symbols, symbol), append(y.index, j)
		}
	}
	for i, symbol := range all {
		if shared[symbol] {
			x.symbols, x.index = append(x.symbols, symbol), append(x.index, i)
		}
	}
	return x, y
}

// match visits the pairs of a common subsequence in order, counted from i0 and j0.
// The library stops after 100 edits and leaves the middle as one, so that is
// searched again.
func match(x, y []rune, i0, j0 int, visit func(i, j int)) {
	i, j := 0, 0
	same := func(end int) {
		for ; i < end; i, j = i+1, j+1 {
			visit(i0+i, j0+j)
		}
	}
	for _, d := range lcs.DiffRunes(x, y) {
		same(d.Start)
		if d.Start < d.End && d.ReplStart < d.ReplEnd && d.End-d.Start < len(x) {
			match(x[d.Start:d.End], y[d.ReplStart:d.ReplEnd], i0+d.Start, j0+d.ReplStart, visit)
		}
		i, j = d.End, d.ReplEnd
	}
	same(len(x))
}
