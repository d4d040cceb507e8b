package run

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// Timer adds up the time of each pass. The zero value is ready, and one may serve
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
}

// Hooks returns the hooks that feed t. Those of a nil Timer do nothing.
func (t *Timer) Hooks() Hooks {
	if t == nil {
		return Hooks{}
	}
	return Hooks{After: t.add}
}

func (t *Timer) add(_ context.Context, e Event) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	i := slices.IndexFunc(t.passes, func(row timing) bool { return row.pass == e.Step.Name() })
	if i < 0 {
		i = len(t.passes)
		t.passes = append(t.passes, timing{pass: e.Step.Name()})
	}
	t.passes[i].runs++
	t.passes[i].elapsed += e.Elapsed
	if e.Depth == 0 {
		t.total += e.Elapsed
	}
	return nil
}

// String returns a table of the passes with their times and numbers of runs. The time of
// a pass includes that of the passes that it nests; the total counts them once.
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
	}
	fmt.Fprintf(&table, "%10.3f  %6s  %s\n", t.total.Seconds()*1000, "", "total")
	return table.String()
}
