package run

import (
	"context"
	"time"

	"github.com/pipeopt/pipeopt/pipeline"
)

// Event is one run of a pass on one operation.
type Event struct {
	Step      pipeline.Step
	Operation string // the name of its kind, such as "func"
	IR        any    // of the type that was declared for it
	Depth     int    // how many passes are running this one through Subpipeline

	// Only an After hook gets these.
	Elapsed  time.Duration  // with that of nested passes, but not of their hooks
	SelfTime time.Duration  // without that of nested passes
	Err      error          // what the pass returned
	Changed  bool           // the pass, or one that it ran, may have changed the IR
	Counts   map[string]int // what the pass gave to [Count]

	at            *visit
	changedItself bool
}

// Hooks are called around each pass. Either may be nil, and an error from one ends the run.
type Hooks struct {
	Before func(context.Context, Event) error
	After  func(context.Context, Event) error // also for a pass that failed

	// Concurrent says that the hooks may be called for several operations at once, and
	// print through [InOrder]. Any other hook makes [Parallel] anchors run serially.
	Concurrent bool
	// NoIncremental turns [Incremental] off, which skips the hooks with their passes.
	NoIncremental bool

	reused func(ctx context.Context, operation string) // called for each that skips its passes
	end    func() error                                // called when the run is over
}

func (h Hooks) needsSerialRun() bool { return !h.Concurrent && (h.Before != nil || h.After != nil) }
