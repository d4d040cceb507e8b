package instrument

import (
	"strconv"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// statsReader reads the tables that the pass print-op-stats writes to standard error.
type statsReader struct {
	tables []trial.Counts // the last may be unfinished
	open   bool
}

var statsRow = lazy.Regexp(`^\s*(\S.*?)\s*, (\d+)$`)

// read takes one line, and reports whether it starts a table.
func (s *statsReader) read(line string) bool {
	if strings.HasSuffix(line, "Operations encountered:") {
		s.tables = append(s.tables, trial.Counts{})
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

// In generic form, each operation starts a line and has its name in quotes.
var genericOp = lazy.Regexp(`^\s*(?:%[^="]*= )?"((?:[^"\\]|\\.)+)"\(`)

func genericOpOf(line string) string {
	if match := genericOp().FindStringSubmatch(line); match != nil {
		return match[1]
	}
	return ""
}

// instructionOf returns the name of what a line of LLVM IR starts, or "". An instruction is
// indented by two, and the lines that continue one by more.
func instructionOf(line string) string {
	if strings.HasPrefix(line, "define ") {
		return "define"
	}
	rest, indented := strings.CutPrefix(line, "  ")
	if !indented {
		return ""
	}
	if strings.HasPrefix(rest, `%"`) {
		_, rest, _ = strings.Cut(rest[2:], `" = `)
	} else if strings.HasPrefix(rest, "%") {
		_, rest, _ = strings.Cut(rest, " = ")
	}
	for _, prefix := range []string{"tail ", "musttail ", "notail "} {
		rest = strings.TrimPrefix(rest, prefix)
	}
	return rest[:len(rest)-len(strings.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyz_"))]
}

// countOps counts the lines in which nameOf finds an operation.
func countOps(ir trial.IR, nameOf func(line string) string) (trial.Counts, error) {
	counts := trial.Counts{}
	err := eachLine(ir, func(line string) {
		if name := nameOf(line); name != "" {
			counts[name]++
		}
	})
	return counts, err
}
