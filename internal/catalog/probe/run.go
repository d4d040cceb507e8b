package probe

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/printable"
)

// maxOutput bounds each stream of one start. Upstream's help has 0.6 MiB.
const maxOutput = 16 << 20

// runner starts the tool.
type runner struct {
	path, dir string
	timeout   time.Duration
	slots     chan struct{} // one for each process that may run
	started   func()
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

	ctx, stop := context.WithTimeout(ctx, r.timeout)
	defer stop()
	stdout, stderr := &capped{full: stop}, &capped{full: stop}
	cmd := exec.CommandContext(ctx, r.path, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = r.dir, stdout, stderr
	// Many probes abort on purpose, and a symbolised backtrace costs six starts.
	cmd.Env = append(os.Environ(), "LLVM_DISABLE_SYMBOLIZATION=1", "LLVM_DISABLE_CRASH_REPORT=1", "TMPDIR="+r.dir)
	cmd.WaitDelay = time.Second
	endChildrenToo(cmd)
	err := cmd.Run()

	out := outcome{stdout: stdout.text(), stderr: stderr.text()}
	var exit *exec.ExitError
	switch {
	case stdout.overflowed || stderr.overflowed:
		out.mishap = fmt.Sprintf("printed more than %d MiB", maxOutput>>20)
	case err == nil:
	case ctx.Err() != nil:
		out.mishap, out.hung = fmt.Sprintf("did not end within %s", r.timeout), true
	case !errors.As(err, &exit):
		out.mishap = "could not be run: " + err.Error()
	case !exit.Exited():
		out.mishap = "crashed"
	case exit.ExitCode() != 1: // 1 is how the tool refuses a probe
		out.mishap = fmt.Sprintf("ended with status %d", exit.ExitCode())
	}
	return out
}

// reason says why the outcome told us nothing, to follow "the tool".
func (o outcome) reason() string {
	line, _, _ := strings.Cut(strings.TrimSpace(o.stderr), "\n")
	if strings.HasPrefix(line, "PLEASE submit") { // LLVM's banner for every crash
		line = ""
	}
	dumped := strings.Contains(o.stderr, dumpHeading)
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

// capped is a buffer that calls full instead of growing past maxOutput.
type capped struct {
	buffer     bytes.Buffer
	full       func()
	overflowed bool
}

func (c *capped) Write(p []byte) (int, error) {
	if c.overflowed = c.overflowed || c.buffer.Len()+len(p) > maxOutput; c.overflowed {
		c.full()
		return len(p), nil
	}
	return c.buffer.Write(p)
}

func (c *capped) text() string { return strings.ReplaceAll(c.buffer.String(), "\r\n", "\n") }

// maxBatch keeps a command line within the 32 KB that Windows allows.
const maxBatch = 128

// bisect hands the items to try in batches, concurrently. A batch for which try
// returns false is tried again in halves, down to single items.
func bisect[T any](ctx context.Context, items []T, try func([]T) bool) {
	if len(items) == 0 || ctx.Err() != nil || len(items) <= maxBatch && try(items) || len(items) == 1 {
		return
	}
	half := len(items) / 2
	each([][]T{items[:half], items[half:]}, func(part []T) { bisect(ctx, part, try) })
}

// each calls do for every item, concurrently, and waits.
func each[T any](items []T, do func(T)) {
	var group sync.WaitGroup
	for _, item := range items {
		group.Add(1)
		go func() {
			defer group.Done()
			do(item)
		}()
	}
	group.Wait()
}
