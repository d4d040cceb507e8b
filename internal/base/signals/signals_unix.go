//go:build unix

package signals

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"
)

func interrupts() []os.Signal { return []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} }

// aborts returns the signals that Go answers with a traceback. A real fault still gets one.
func aborts() []os.Signal {
	return []os.Signal{
		syscall.SIGQUIT, syscall.SIGABRT, syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGILL, syscall.SIGFPE, syscall.SIGTRAP, syscall.SIGSYS,
	}
}

// raise sends a signal again, to whatever handlers the program has.
func raise(s os.Signal) {
	number, _ := s.(syscall.Signal)
	if syscall.Kill(os.Getpid(), number) == nil {
		time.Sleep(time.Second) // another thread may take it, and this one must start nothing new
	}
}

// DieBy ends this process by the signal, so that its parent sees what it would have
// seen of a C program. It does not return, and deferred calls do not run.
func DieBy(s os.Signal) {
	number, _ := s.(syscall.Signal)
	// Go's runtime keeps its own handlers for SIGSEGV, SIGABRT and others, which print
	// a traceback. Replacing the program is the portable way to be rid of them.
	script := fmt.Sprintf("ulimit -c 0; kill -%d $$; exit %d", number, 128+number)
	_ = syscall.Exec("/bin/sh", []string{"sh", "-c", script}, nil)
	os.Exit(128 + int(number))
}

// SurviveClosedPipes makes a write to a closed standard stream fail, where it would
// end this process, until restore is called. Tools are started as before.
func SurviveClosedPipes() (restore func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGPIPE)
	return func() { signal.Stop(signals) }
}
