// Package process starts tools. [Run] keeps a tool on a short lead: it has a time
// limit and a process group, and nothing of it is left afterwards. [Transparent]
// runs a tool as if the user had started it.
package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// DefaultMaxOutput bounds each collected stream. The help of mlir-opt has 0.6 MiB.
const DefaultMaxOutput = 16 << 20

// pipeGrace is how long a child that outlives the tool may keep its output open.
const pipeGrace = time.Second

// Command says what to start. No shell is involved.
type Command struct {
	Path string // a path, or a name on PATH; see [Find]
	Args []string
	Dir  string   // empty for the current folder
	Env  []string // NAME=VALUE, on top of this process's environment

	Unset []string // names of this process's variables that the tool does not get

	Stdin io.Reader // nil for no input

	// Stdout and Stderr receive the streams as they come. Where one is nil, the
	// stream is collected in the [Result]. If a write fails, the tool is ended.
	Stdout, Stderr io.Writer

	MaxOutput int           // for each collected stream; 0 means DefaultMaxOutput
	Timeout   time.Duration // 0 means none
}

// Result is what came of one start.
type Result struct {
	Ending
	Stdout, Stderr []byte // those that were collected
	Elapsed        time.Duration
}

// Find returns the absolute path of a program, which stays valid in another folder.
func Find(program string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

// NoBacktrace returns the variables that stop an LLVM tool from symbolising a crash,
// which costs as much as six starts.
func NoBacktrace() []string {
	return []string{"LLVM_DISABLE_SYMBOLIZATION=1", "LLVM_DISABLE_CRASH_REPORT=1"}
}

// The reasons for which Run ends a tool.
var (
	errHung    = errors.New("the time limit has passed")
	errFlooded = errors.New("the output is too long")
)

// Run starts the command in a process group of its own, waits for it, and ends
// whatever is left of the group.
//
// A tool that fails, crashes or hangs is no error: see [Result.Ending]. The error
// says that the tool could not be started, that a writer failed, or that ctx ended;
// the result then holds the output so far.
func Run(ctx context.Context, c Command) (Result, error) {
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if c.Timeout > 0 {
		timer := time.AfterFunc(c.Timeout, func() { stop(errHung) })
		defer timer.Stop()
	}

	cmd := exec.CommandContext(running, c.Path, c.Args...)
	stdout, stderr := c.prepare(cmd)
	cmd.Stdout = stopOnError{cmd.Stdout, stop}
	cmd.Stderr = stopOnError{cmd.Stderr, stop}
	cmd.WaitDelay = pipeGrace
	cmd.Cancel = func() error { return killGroup(cmd.Process) }
	ownGroup(cmd)

	// See dieWithParent.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	started := time.Now()
	if err := cmd.Start(); err != nil {
		return Result{}, err
	}
	err := cmd.Wait()
	_ = killGroup(cmd.Process) // usually nothing is left, which is its only error

	result := Result{Stdout: stdout.data, Stderr: stderr.data, Elapsed: time.Since(started)}
	cause := context.Cause(running)
	switch {
	case ctx.Err() != nil:
		return result, ctx.Err()
	case errors.Is(cause, errFlooded):
		result.Ending = Ending{How: Flooded}
	case errors.Is(cause, errHung):
		result.Ending = Ending{How: Hung}
	case cause != nil:
		return result, cause
	case !endedByItself(err):
		return result, err
	default:
		result.Ending = endingOf(cmd.ProcessState)
	}
	return result, nil
}

// prepare sets what both ways of running have in common.
func (c Command) prepare(cmd *exec.Cmd) (stdout, stderr *collector) {
	limit := c.MaxOutput
	if limit == 0 {
		limit = DefaultMaxOutput
	}
	stdout = &collector{limit: limit}
	stderr = &collector{limit: limit}

	cmd.Dir = c.Dir
	inherited := slices.DeleteFunc(cmd.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(c.Unset, name)
	})
	cmd.Env = slices.Concat(inherited, c.Env)
	cmd.Stdin = c.Stdin
	cmd.Stdout = c.Stdout
	if c.Stdout == nil {
		cmd.Stdout = stdout
	}
	cmd.Stderr = c.Stderr
	if c.Stderr == nil {
		cmd.Stderr = stderr
	}
	dieWithParent(cmd)
	return stdout, stderr
}

// endedByItself reports whether an error of Wait says no more than the process's state.
func endedByItself(err error) bool {
	var exit *exec.ExitError
	return err == nil || errors.As(err, &exit) || errors.Is(err, exec.ErrWaitDelay)
}

// collector keeps a stream up to a limit.
type collector struct {
	data  []byte
	limit int
}

func (c *collector) Write(p []byte) (int, error) {
	if len(c.data)+len(p) > c.limit {
		return 0, fmt.Errorf("%w: over %d bytes", errFlooded, c.limit)
	}
	c.data = append(c.data, p...)
	return len(p), nil
}

// stopOnError ends the run when a write fails, as the tool may not notice a closed pipe.
type stopOnError struct {
	to   io.Writer
	stop context.CancelCauseFunc
}

func (w stopOnError) Write(p []byte) (int, error) {
	n, err := w.to.Write(p)
	if err != nil {
		w.stop(err)
	}
	return n, err
}

// Scratch is a temporary folder.
type Scratch struct{ Dir string }

// NewScratch makes a folder whose name tells the purpose, such as "import".
func NewScratch(purpose string) (Scratch, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return Scratch{}, err
	}
	dir, err := os.MkdirTemp(parent, "pipeopt-"+purpose+"-")
	return Scratch{Dir: dir}, err
}

// Path returns the path of a file in the folder.
func (s Scratch) Path(name string) string { return filepath.Join(s.Dir, name) }

// Confine returns c, set to run in the folder and to keep its temporary files there.
func (s Scratch) Confine(c Command) Command {
	c.Dir = s.Dir
	c.Env = append([]string{"TMPDIR=" + s.Dir, "TMP=" + s.Dir}, c.Env...)
	return c
}

// Remove deletes the folder and all in it. It reports no error, since a leftover is
// no reason to lose a result.
func (s Scratch) Remove() { _ = os.RemoveAll(s.Dir) }
