package trace

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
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

// dialectOf returns the dialect of an operation. An instruction of LLVM is its own.
func dialectOf(op string) string {
	dialect, _, _ := strings.Cut(op, ".")
	return dialect
}

func (c Counts) byDialect() Counts {
	sums := Counts{}
	for op, n := range c {
		sums[dialectOf(op)] += n
	}
	return sums
}

// largestFirst returns the names by falling count.
func (c Counts) largestFirst() []string {
	return slices.SortedFunc(maps.Keys(c), func(a, b string) int { return cmp.Or(c[b]-c[a], strings.Compare(a, b)) })
}

// beyond returns by how much each count exceeds that in other.
func (c Counts) beyond(other Counts) Counts {
	more := Counts{}
	for op, n := range c {
		if n > other[op] {
			more[op] = n - other[op]
		}
	}
	return more
}

// Came returns the operations of which there are more after the pass.
func (p Pass) Came() Counts { return p.After.Ops.beyond(p.Before.Ops) }

// Went returns the operations of which there are fewer after the pass.
func (p Pass) Went() Counts { return p.Before.Ops.beyond(p.After.Ops) }

// Change is how many operations of a dialect came and went.
type Change struct {
	Dialect    string
	Came, Went int
}

// Changes returns the dialects that the pass touched, the most touched first.
func (p Pass) Changes() []Change {
	came := p.Came().byDialect()
	went := p.Went().byDialect()
	touched := maps.Clone(came)
	for dialect, n := range went {
		touched[dialect] += n
	}
	var changes []Change
	for _, dialect := range touched.largestFirst() {
		changes = append(changes, Change{Dialect: dialect, Came: came[dialect], Went: went[dialect]})
	}
	return changes
}

// statsReader reads the tables that the pass print-op-stats writes to standard error.
type statsReader struct {
	tables []Counts // the last may be unfinished
	open   bool
}

var statsRow = lazy.Regexp(`^\s*(\S.*?)\s*, (\d+)$`)

// read takes one line, and reports whether it starts a table.
func (s *statsReader) read(line string) bool {
	if strings.HasSuffix(line, "Operations encountered:") {
		s.tables = append(s.tables, Counts{})
		s.open = true
		return true
	}
	if !s.open || strings.HasPrefix(line, "-----") {
		return false
	}
	row := statsRow().FindStringSubmatch(line)
	s.open = row != nil
	if s.open {
		s.tables[len(s.tables)-1][row[1]], _ = strconv.Atoi(row[2])
	}
	return false
}

var (
	// In generic form, each operation starts a line and has its name in quotes.
	genericOp = lazy.Regexp(`^\s*(?:%[^="]*= )?"((?:[^"\\]|\\.)+)"\(`)
	// An instruction is indented by two, and the lines that continue one by more.
	instruction = lazy.Regexp(`^(?:(define) |  (?:%(?:"[^"]*"|\S+) = )?(?:tail |musttail |notail )?([a-z_]+))`)
)

// countOps counts in MLIR's generic form, or in LLVM's assembly.
func countOps(ir Snapshot, llvm bool) (Counts, error) {
	text, err := ir.Open()
	if err != nil {
		return nil, err
	}
	defer text.Close()
	counts := Counts{}
	err = eachLine(text, func(line string) {
		if op := opIn(line, llvm); op != "" {
			counts[op]++
		}
	})
	return counts, err
}

// opIn returns the name of the operation that starts on a line, if one does.
func opIn(line string, llvm bool) string {
	pattern := genericOp()
	if llvm {
		pattern = instruction()
	}
	if match := pattern.FindStringSubmatch(line); match != nil {
		return strings.Join(match[1:], "")
	}
	return ""
}
