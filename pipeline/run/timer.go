package run

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/printable"
)

// Timer adds up the time and the statistics of each pass. The zero value is ready, and one may serve
// several runs at once.
type Timer struct {
	mu     sync.Mutex
	passes []timing // in the order of their first runs' ends
	total  time.Duration
}

type timing struct {
	pass    string
	runs    int
	elapsed time.Duration
	counts  map[string]int
}

// Hooks returns the hooks that feed t. Those of a nil Timer do nothing.
func (t *Timer) Hooks() Hooks {
	if t == nil {
		return Hooks{}
	}
	return Hooks{After: t.add, Concurrent: true, reused: t.addReuse}
}

func (t *Timer) add(ctx context.Context, e Event) error {
	return inOrder(ctx, func() error { // so that the rows have the same order in every run
		t.record(e.Step.Name(), e)
		return nil
	})
}

func (t *Timer) addReuse(ctx context.Context, operation string) {
	_ = inOrder(ctx, func() error { // whose only error is that of this function
		t.record("("+operation+" from the cache)", Event{})
		return nil
	})
}

func (t *Timer) record(name string, e Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	i := slices.IndexFunc(t.passes, func(row timing) bool { return row.pass == name })
	if i < 0 {
		i = len(t.passes)
		t.passes = append(t.passes, timing{pass: name, counts: map[string]int{}})
	}
	t.passes[i].runs++
	t.passes[i].elapsed += e.SelfTime
	t.total += e.SelfTime
	for statistic, n := range e.Counts {
		t.passes[i].counts[statistic] += n
	}
}

// String returns a table of the passes with their times, numbers of runs and statistics.
// The time of a pass leaves out that of the passes that it runs. The total is the sum of
// the rows, so under [Parallel] it is more than the run took.
func (t *Timer) String() string {
	if t == nil {
		t = &Timer{}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	var table strings.Builder
	fmt.Fprintf(&table, "%10s  %6s  %s\n", "ms", "runs", "pass")
	for _, row := range t.passes {
		fmt.Fprintf(&table, "%10.3f  %6d  %s\n", row.elapsed.Seconds()*1000, row.runs, row.pass)
		for _, name := range slices.Sorted(maps.Keys(row.counts)) {
			fmt.Fprintf(&table, "%10s  %6s    %s: %d\n", "", "", printable.Line(name), row.counts[name])
		}
	}
	fmt.Fprintf(&table, "%10.3f  %6s  %s\n", t.total.Seconds()*1000, "", "total")
	return table.String()
}
