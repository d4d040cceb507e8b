package trial

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Counts holds the number of operations of each name. For opt they are instructions,
// and `define` for a function.
type Counts map[string]int

// Total returns the number of all operations.
func (c Counts) Total() int {
	total := 0
	for _, n := range c {
		total += n
	}
	return total
}

// DialectOf returns the dialect of an operation. An instruction of LLVM is its own.
func DialectOf(op string) string {
	dialect, _, _ := strings.Cut(op, ".")
	return dialect
}

// ByDialect returns the number of operations in each dialect.
func (c Counts) ByDialect() Counts {
	sums := Counts{}
	for op, n := range c {
		sums[DialectOf(op)] += n
	}
	return sums
}

// LargestFirst returns the names by falling count.
func (c Counts) LargestFirst() []string {
	return slices.SortedFunc(maps.Keys(c), func(a, b string) int { return cmp.Or(c[b]-c[a], strings.Compare(a, b)) })
}

// Beyond returns by how much each count exceeds that in other.
func (c Counts) Beyond(other Counts) Counts {
	more := Counts{}
	for op, n := range c {
		if n > other[op] {
			more[op] = n - other[op]
		}
	}
	return more
}
