package keydiff

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/pipeopt/pipeopt/internal/base/patch"
)

// side is the children of one block.
type side struct {
	blocks   []*block
	position []int // among the steps, from 1; 0 for a fact
	ordinal  []int // among those of one title, from 1; 0 if it is the only one
}

func sideOf(parent *block) side {
	s := side{blocks: parent.children}
	s.position, s.ordinal = make([]int, len(s.blocks)), make([]int, len(s.blocks))
	steps, last := 0, map[string]int{}
	for i, b := range s.blocks {
		if l := b.line; l.isStep() {
			steps++
			s.position[i] = steps
			if previous, repeated := last[l.title()]; repeated {
				s.ordinal[previous] = max(s.ordinal[previous], 1)
				s.ordinal[i] = s.ordinal[previous] + 1
			}
			last[l.title()] = i
		}
	}
	return s
}

func (s side) label(i int) string {
	title := s.blocks[i].line.title()
	if s.ordinal[i] == 0 {
		return title
	}
	return fmt.Sprintf("%s #%d", title, s.ordinal[i])
}

// where says where a step stands, and is empty for a fact.
func (s side) where(i int) string {
	switch s.position[i] {
	case 0:
		return ""
	case 1:
		return " at position 1"
	}
	return fmt.Sprintf(" at position %d, after %s", s.position[i], s.label(i-1))
}

// The ways in which two blocks can be alike, the closest first.
func whole(b *block) string    { return b.id }
func identity(b *block) string { return b.line.identity() }

func withChild(last bool) func(*block) string {
	return func(b *block) string {
		steps := slices.DeleteFunc(slices.Clone(b.children), func(child *block) bool { return !child.line.isStep() })
		if len(steps) == 0 {
			return identity(b)
		}
		if last {
			steps = steps[len(steps)-1:]
		}
		return identity(b) + "\n" + identity(steps[0])
	}
}

// pair returns for each block of b its index in a or -1, and which ones have moved.
func pair(a, b []*block) (origin []int, moved []bool) {
	// Where one of several equal passes has changed, matching the rest by content
	// can take the wrong one for it. So there is a second try, by name and order.
	surplus := map[*block]int{}
	for _, each := range a {
		surplus[each]++
	}
	for _, each := range b {
		surplus[each]--
	}
	byOrder := func(each *block) string {
		if surplus[each] == 0 {
			return whole(each)
		}
		return identity(each)
	}
	fewest := math.MaxInt
	for _, likenesses := range [][]func(*block) string{{whole, withChild(false), withChild(true), identity}, {byOrder}} {
		from := pairRest(a, b, patch.Align(a, b, likenesses...))
		marks, changes := outOfOrder(from), 0
		for j, i := range from {
			if marks[j] {
				changes++
			}
			if i >= 0 && a[i] != b[j] {
				changes++
			}
		}
		if changes < fewest {
			origin, moved, fewest = from, marks, changes
		}
	}
	return origin, moved
}

// pairRest takes the index in b of each block of a, pairs those that have none
// regardless of order, and returns the index in a of each block of b.
func pairRest(a, b []*block, partner []int) []int {
	origin := slices.Repeat([]int{-1}, len(b))
	for i, j := range partner {
		if j >= 0 {
			origin[j] = i
		}
	}
	for _, likeness := range []func(*block) string{whole, identity} {
		free := map[string][]int{}
		for i, j := range partner {
			if j < 0 {
				text := likeness(a[i])
				free[text] = append(free[text], i)
			}
		}
		for j, i := range origin {
			if i >= 0 {
				continue
			}
			if text := likeness(b[j]); len(free[text]) > 0 {
				i, free[text] = free[text][0], free[text][1:]
				origin[j], partner[i] = i, j
			}
		}
	}
	return origin
}

// outOfOrder marks few enough of the indices that the rest rise. It passes over -1.
func outOfOrder(indices []int) []bool {
	rising := slices.DeleteFunc(slices.Sorted(slices.Values(indices)), func(i int) bool { return i < 0 })
	marks := make([]bool, len(indices))
	for j, partner := range patch.Align(indices, rising, strconv.Itoa) {
		marks[j] = partner < 0 && indices[j] >= 0
	}
	return marks
}
