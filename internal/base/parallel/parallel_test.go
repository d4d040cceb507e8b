package parallel_test

import (
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/pipeopt/pipeopt/internal/base/parallel"
)

func TestNothingStartsAfterAnError(t *testing.T) {
	failure := errors.New("the third has failed")
	var called []int
	err := parallel.Each(10, 1, func(index int) error {
		called = append(called, index)
		if index == 2 {
			return failure
		}
		return nil
	})
	if !errors.Is(err, failure) || !slices.Equal(called, []int{0, 1, 2}) {
		t.Errorf("got %v after the calls %v", err, called)
	}
}

// Each call waits for all the others, so this ends only if all run at once.
func TestUnlimitedStartsAll(t *testing.T) {
	const calls = 50
	var started sync.WaitGroup
	started.Add(calls)
	err := parallel.Each(calls, parallel.Unlimited, func(int) error {
		started.Done()
		started.Wait()
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}
