//go:build unix

package process

import (
	"errors"
	"os"
	"os/signal"
	"syscall"
)

// SurviveClosedPipes makes a write to a closed standard stream fail, where it would
// end this process, until restore is called. Tools are started as before.
func SurviveClosedPipes() (restore func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGPIPE)
	return func() { signal.Stop(signals) }
}

// EndingOfClosedPipe reports whether a write failed because its pipe was closed, and
// how that ends a tool.
func EndingOfClosedPipe(err error) (Ending, bool) {
	return Ending{How: Signaled, Signal: syscall.SIGPIPE}, errors.Is(err, syscall.EPIPE)
}
