package run

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/pipeopt/pipeopt/internal/base/parallel"
)

// Parallel has the anchors of an operation, such as "func", run on all processors. Their
// passes must change only their own operation, and read nothing that another pass changes.
//
// The error is the one that a serial run gives, though later operations may have been
// changed too. To print in the order of a serial run, use [InOrder].
func Parallel(operation string) Declaration {
	return forNested("Parallel", operation, func(_ *layout, k *kind) error {
		k.parallel = true
		return nil
	})
}

// InOrder calls report when a serial run would have, and never beside another report. It
// is for what a pass or a hook prints or collects. Under [Parallel] the call may come
// later, so report must not look at the IR, and its error then ends the run.
//
// [Incremental] stores no result for an operation on which a pass has called InOrder.
func InOrder(ctx context.Context, report func() error) error {
	if report == nil {
		return nil
	}
	a := activityOf(ctx)
	if a == nil || a.task == nil {
		return inOrder(ctx, report)
	}
	for v := a.at; v != nil; v = v.parent {
		v.spoke.Store(true)
	}
	if ctx.Value(laneKey{}) == nil {
		return report()
	}
	return inOrder(ctx, func() error {
		if err := guard(report); err != nil { // too late for the pass to return it
			return a.passFailed(ctx, a.task, a.at, err)
		}
		return nil
	})
}

func inOrder(ctx context.Context, report func() error) error {
	l, inParallel := ctx.Value(laneKey{}).(*lane)
	if !inParallel {
		return report()
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.reports = append(l.reports, report)
	return nil
}

// lane holds what one operation of a parallel anchor has to say, until it is its turn.
type lane struct {
	mutex   sync.Mutex
	reports []func() error

	done bool
	err  error
}

type laneKey struct{}

// inParallel calls do for each index below n, and ends as a loop over them would.
func inParallel(ctx context.Context, n int, do func(ctx context.Context, index int) error) error {
	running, stop := context.WithCancel(ctx)
	defer stop()
	lanes := make([]lane, n)
	var (
		mutex sync.Mutex
		turn  int // the first lane that has yet to report
		limit = n // nothing from here on need start, as an earlier one has failed
		first error
	)
	wanted := func(i int) bool {
		mutex.Lock()
		defer mutex.Unlock()
		return i < limit
	}
	finish := func(i int, err error) {
		mutex.Lock()
		defer mutex.Unlock()
		lanes[i].done, lanes[i].err = true, err
		if err != nil {
			limit = min(limit, i)
		}
		for ; first == nil && turn < n && lanes[turn].done; turn++ {
			first = lanes[turn].report(ctx)
		}
		if first != nil {
			limit = 0
			stop()
		}
	}
	// No error goes through Each, which could then skip an operation before the one that failed.
	_ = parallel.Each(n, runtime.GOMAXPROCS(0), func(i int) error {
		if wanted(i) {
			err := errors.New("a pass has ended its goroutine")
			defer func() { finish(i, err) }()
			err = guard(func() error { return do(context.WithValue(running, laneKey{}, &lanes[i]), i) })
		}
		return nil
	})
	if escaped, is := first.(*panicError); is { //nolint:errorlint // one that is wrapped is a pass's failure
		panic(fmt.Sprintf("%v\n\n%s", escaped.value, escaped.stack)) // as a hook's would in a serial run
	}
	return first
}

// report hands on the lane's reports, and returns its error.
func (l *lane) report(ctx context.Context) error {
	reports := l.reports
	l.reports = nil
	for _, report := range reports {
		if err := guard(func() error { return inOrder(ctx, report) }); err != nil {
			return err
		}
	}
	return l.err
}
