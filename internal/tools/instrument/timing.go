package instrument

import (
	"strconv"
	"strings"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// mlirTimingFlags make mlir-opt list each pass that ran. With threads, its times
// would not add up.
func mlirTimingFlags() []string {
	return []string{"--mlir-timing", "--mlir-timing-display=tree", "--mlir-disable-threading"}
}

// timer is the row of a pass in mlir-opt's timing report.
type timer struct {
	name string // of the C++ class, behind the indentation that shows its depth
	time time.Duration
}

// timingReader reads mlir-opt's timing report. That lists passes in the order in
// which they first ran, and leaves out those that never did.
type timingReader struct {
	timers []timer
}

// A row of either tool's report has one or more columns of "seconds (percent)", of
// which the last is the wall time, and then a name.
var timingRow = lazy.Regexp(`^(?:\s+([0-9.]+) \(\s*[^()]*%\)|\s+-----)+  (.*)$`)

func readTimingRow(line string) (timer, bool) {
	row := timingRow().FindStringSubmatch(line)
	if row == nil {
		return timer{}, false
	}
	seconds, _ := strconv.ParseFloat(row[1], 64) // no column had a figure, so zero is right
	return timer{name: row[2], time: time.Duration(seconds * float64(time.Second)).Round(time.Microsecond)}, true
}

func (r *timingReader) read(line string) {
	row, ok := readTimingRow(line)
	if !ok {
		return
	}
	name := strings.TrimSpace(row.name)
	switch {
	case name == "Parser" || name == "Output" || name == "Rest" || name == "Total":
	case strings.HasPrefix(name, "(A) "): // an analysis, whose time its pass includes
	case strings.HasSuffix(name, "' Pipeline") || strings.HasPrefix(name, "Pipeline Collection"):
	default:
		r.timers = append(r.timers, row)
	}
}

// usageOf returns the usage of a step that added these rows to a report. The rows
// after the first are passes that a pass ran itself, which its own time includes.
func usageOf(rows []timer, isPipeline bool) trial.Usage {
	use := trial.Usage{Ran: len(rows) > 0, Timed: len(rows) > 0}
	if !isPipeline {
		rows = rows[:min(len(rows), 1)]
	}
	for _, row := range rows {
		use.Time += row.time
	}
	return use
}

// between splits the timers at each row that is like the first.
func between(timers []timer) [][]timer {
	var parts [][]timer
	start := 1
	for i := start; i < len(timers); i++ {
		if timers[i].name == timers[0].name {
			parts = append(parts, timers[start:i])
			start = i + 1
		}
	}
	return parts
}

// added returns the timers that a run has beyond those of the run before it.
func added(before, after []timer) []timer {
	same := 0
	for same < min(len(before), len(after)) && before[same].name == after[same].name {
		same++
	}
	return after[same : same+max(len(after)-len(before), 0)]
}

// llvmTimingFlags make opt log and time each run of a pass.
func llvmTimingFlags() []string { return []string{"-debug-pass-manager=quiet", "-time-passes-per-run"} }

// llvmLog finds the runs of one pass in opt's log, and sums their times. The log has
// only names of classes, so the pass stands between two markers.
type llvmLog struct {
	trial.Usage
	inside bool
	runs   map[string]int  // by class
	wanted map[string]bool // names of timers, as "SROAPass #2"
}

var (
	logLine   = lazy.Regexp(`^\s*(Running|Skipping) pass: (.*?) on `)
	logMarker = lazy.Regexp(`^RequireAnalysisPass<(llvm::)?NoOp`)
)

func newLLVMLog() *llvmLog { return &llvmLog{runs: map[string]int{}, wanted: map[string]bool{}} }

func (l *llvmLog) read(line string) {
	event := logLine().FindStringSubmatch(line)
	switch {
	case event == nil:
		if row, ok := readTimingRow(line); ok && l.wanted[row.name] {
			l.Time += row.time
			l.Timed = true
		}
	case logMarker().MatchString(event[2]):
		l.inside = !l.inside
	case event[1] == "Running":
		class := event[2]
		l.runs[class]++
		if l.inside {
			l.Ran = true
			l.wanted[class+" #"+strconv.Itoa(l.runs[class])] = true
		}
	}
}
