package instrument

import (
	"regexp"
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

var (
	// In generic form, each operation starts a line and has its name in quotes.
	genericOp = lazy.Regexp(`^\s*(?:%[^="]*= )?"((?:[^"\\]|\\.)+)"\(`)
	// An instruction is indented by two, and the lines that continue one by more.
	instruction = lazy.Regexp(`^(?:(define) |  (?:%(?:"[^"]*"|\S+) = )?(?:tail |musttail |notail )?([a-z_]+))`)
)

// countOps counts the lines that match genericOp or instruction.
func countOps(ir trial.IR, pattern *regexp.Regexp) (trial.Counts, error) {
	counts := trial.Counts{}
	err := eachLine(ir, func(line string) {
		if match := pattern.FindStringSubmatch(line); match != nil {
			counts[strings.Join(match[1:], "")]++
		}
	})
	return counts, err
}
