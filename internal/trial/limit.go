package trial

import (
	"context"
	"errors"
	"time"
)

// Where the user has set no limit, a trial counts as hung after a time that goes by an earlier one.

// LimitAfter returns the limit for a trial that is like the first one.
func LimitAfter(first time.Duration) time.Duration { return max(20*first, 10*time.Second) }

// LimitAfterReading returns the limit for any passes, where the first trial only read the input.
func LimitAfterReading(first time.Duration) time.Duration { return max(100*first, 20*time.Second) }

// LimitForProgram returns the limit for a compiled program. It is tight, because many
// programs that have been shrunk loop for ever.
func LimitForProgram(first time.Duration) time.Duration { return max(10*first, 2*time.Second) }

var errLimit = errors.New("the time limit has passed")

// Within calls try with a context that ends after the limit, unless that is 0. To reach
// the limit is an outcome, and no error.
func Within(ctx context.Context, limit time.Duration, try func(context.Context) (Outcome, error)) (Outcome, error) {
	if limit == 0 {
		return try(ctx)
	}
	limited, cancel := context.WithTimeoutCause(ctx, limit, errLimit)
	defer cancel()
	outcome, err := try(limited)
	if err != nil && errors.Is(context.Cause(limited), errLimit) {
		who := outcome.Ending.Who
		outcome.Ending = TimedOut
		outcome.Ending.Who = who
		outcome.Elapsed = limit
		return outcome, nil
	}
	return outcome, err
}
