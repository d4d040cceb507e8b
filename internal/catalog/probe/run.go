package probe

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/parallel"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/syntax/dump"
	"github.com/pipeopt/pipeopt/internal/tools/process"
)

// runner starts the tool.
type runner struct {
	path    string
	scratch process.Scratch
	timeout time.Duration
	slots   chan struct{} // one for each process that may run
	anyHung atomic.Bool   // some start has run into the time limit
	started func()
}

// outcome is what came of one start.
type outcome struct {
	stdout, stderr string
	mishap         string // why the tool did not end by itself, as "crashed"; or empty
	hung           bool   // it ran into the time limit
}

// run starts the tool with no shell and no input, in the scratch folder.
func (r *runner) run(ctx context.Context, args ...string) outcome {
	r.slots <- struct{}{}
	defer func() { <-r.slots }()
	r.started()

	command := process.Command{Path: r.path, Args: args, Timeout: r.timeout}
	command.Env = process.NoBacktrace() // many probes abort on purpose
	result, err := process.Run(ctx, r.scratch.Confine(command))

	out := outcome{stdout: unixLines(result.Stdout), stderr: unixLines(result.Stderr)}
	switch {
	case err != nil:
		out.mishap = "could not be run: " + err.Error()
	case result.How == process.Flooded:
		out.mishap = fmt.Sprintf("printed more than %d MiB", process.DefaultMaxOutput>>20)
	case result.How == process.Hung:
		out.mishap = fmt.Sprintf("did not end within %s", r.timeout)
		out.hung = true
		r.anyHung.Store(true)
	case result.How == process.Signaled:
		out.mishap = "crashed"
	case result.Status > 1: // 1 is how the tool refuses a probe
		out.mishap = result.String()
	}
	return out
}

func unixLines(output []byte) string { return strings.ReplaceAll(string(output), "\r\n", "\n") }

// reason says why the outcome told us nothing, to follow "the tool".
func (o outcome) reason() string {
	line, _, _ := strings.Cut(strings.TrimSpace(o.stderr), "\n")
	if strings.HasPrefix(line, "PLEASE submit") { // LLVM's banner for every crash
		line = ""
	}
	dumped := strings.Contains(o.stderr, dump.Heading)
	switch {
	case o.mishap != "" && (line == "" || dumped):
		return o.mishap
	case o.mishap != "":
		return o.mishap + " after saying " + printable.Quote(line)
	case dumped:
		return "printed something unexpected"
	case line != "":
		return "said " + printable.Quote(line)
	}
	return "gave no answer"
}

// maxBatch keeps a command line within the 32 KB that Windows allows.
const maxBatch = 128

// bisect hands the items to try in batches, concurrently. A batch for which try
// returns false is tried again in halves, down to single items.
func bisect[T any](ctx context.Context, items []T, try func([]T) bool) {
	if len(items) == 0 || ctx.Err() != nil {
		return
	}
	if len(items) <= maxBatch {
		settled := try(items)
		if settled || len(items) == 1 {
			return
		}
	}
	half := len(items) / 2
	each([][]T{items[:half], items[half:]}, func(part []T) { bisect(ctx, part, try) })
}

// each calls do for every item, concurrently, and waits. The runner limits the processes.
func each[T any](items []T, do func(T)) {
	// A probe that fails is an answer too, so there is no error.
	_ = parallel.Each(len(items), parallel.Unlimited, func(i int) error {
		do(items[i])
		return nil
	})
}
