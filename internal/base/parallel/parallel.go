// Package parallel runs work side by side.
package parallel

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// Unlimited is the number of workers that starts all calls at once.
const Unlimited = -1

// Each calls do for every index below n, with at most workers calls at a time. After
// an error it starts no more, waits for those that run, and returns that error.
func Each(n, workers int, do func(index int) error) error {
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(workers)
	for index := range n {
		group.Go(func() error {
			if failed.Err() != nil {
				return nil //nolint:nilerr // the group holds the error already
			}
			return do(index)
		})
	}
	return group.Wait()
}
