package process

import (
	"os/exec"
	"runtime"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/signals"
)

// Transparent runs the command as if it stood in this process's place. It stays in
// this process group, so the terminal and job control treat it as usual, and the
// signals that this process gets are passed on to it. A stream that is an *os.File
// is handed over as it is. The time limit does not apply. If a writer fails, the tool
// sees a closed pipe.
//
// To pass the tool's ending on as well, clean up and then call [signals.DieBy] or exit.
func Transparent(c Command) (Result, error) {
	cmd := exec.Command(c.Path, c.Args...)
	stdout, stderr := c.prepare(cmd)

	caught, release := signals.Catch(alsoForwarded()...)
	defer release()

	// See dieWithParent.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	started := time.Now()
	if err := cmd.Start(); err != nil {
		return Result{}, err
	}
	go func() {
		for s := range caught {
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
