//go:build unix

package process

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

func interrupts() []os.Signal {
	return []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP}
}

func forwarded() []os.Signal {
	return append(interrupts(), syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGALRM)
}

func attributes(cmd *exec.Cmd) *syscall.SysProcAttr {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	return cmd.SysProcAttr
}

// ownGroup lets killGroup reach the real tool behind a wrapper script.
func ownGroup(cmd *exec.Cmd) { attributes(cmd).Setpgid = true }

func killGroup(leader *os.Process) error {
	if err := syscall.Kill(-leader.Pid, syscall.SIGKILL); err != nil {
		return os.ErrProcessDone
	}
	return nil
}

func fatalSignal(state *os.ProcessState) os.Signal {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return status.Signal()
	}
	return nil
}

func signalName(s os.Signal) string {
	if number, ok := s.(syscall.Signal); ok && unix.SignalName(number) != "" {
		return unix.SignalName(number)
	}
	return fmt.Sprint(s)
}

// DieBy ends this process by the signal, so that its parent sees what it would have
// seen of the tool. It does not return, and deferred calls do not run.
func DieBy(s os.Signal) {
	number, _ := s.(syscall.Signal)
	// Go's runtime keeps its own handlers for SIGSEGV, SIGABRT and others, which print
	// a traceback. Replacing the program is the portable way to be rid of them.
	script := fmt.Sprintf("ulimit -c 0; kill -%d $$; exit %d", number, 128+number)
	_ = syscall.Exec("/bin/sh", []string{"sh", "-c", script}, nil)
	os.Exit(128 + int(number))
}
