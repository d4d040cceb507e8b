package process

import (
	"context"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"time"
)

// Interruptible returns a context that ends on SIGINT, SIGTERM or SIGHUP, so that a
// command can clean up. Until stop is called, these signals do not end this process.
func Interruptible(parent context.Context) (ctx context.Context, stop context.CancelFunc) {
	signals := heeded(interrupts())
	if len(signals) == 0 { // to NotifyContext, none means all
		return context.WithCancel(parent)
	}
	return signal.NotifyContext(parent, signals...)
}

// heeded leaves out the signals that this process was told to ignore, as by nohup.
func heeded(signals []os.Signal) []os.Signal {
	var kept []os.Signal
	for _, s := range signals {
		if !signal.Ignored(s) {
			kept = append(kept, s)
		}
	}
	return kept
}

// Transparent runs the command as if it stood in this process's place. It stays in
// this process group, so the terminal and job control treat it as usual, and the
// signals that this process gets are passed on to it. A stream that is an *os.File
// is handed over as it is. The time limit does not apply. If a writer fails, the tool
// sees a closed pipe.
//
// To pass the tool's ending on as well, clean up and then call [DieBy] or exit.
func Transparent(c Command) (Result, error) {
	cmd := exec.Command(c.Path, c.Args...)
	stdout, stderr := c.prepare(cmd)

	signals := make(chan os.Signal, 8)
	for _, s := range heeded(forwarded()) {
		signal.Notify(signals, s)
	}
	defer close(signals)
	defer signal.Stop(signals)

	// See dieWithParent.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	started := time.Now()
	if err := cmd.Start(); err != nil {
		return Result{}, err
	}
	go func() {
		for s := range signals {
			_ = cmd.Process.Signal(s) // it may have just ended
		}
	}()
	err := cmd.Wait()

	result := Result{Stdout: stdout.data, Stderr: stderr.data, Elapsed: time.Since(started)}
	if cmd.ProcessState != nil {
		result.Ending = endingOf(cmd.ProcessState)
	}
	if endedByItself(err) {
		return result, nil
	}
	return result, err
}
