package process

import (
	"os"
	"os/signal"
	"slices"
)

// Uninterrupted calls work, and makes a SIGINT, SIGTERM or SIGHUP wait until it is
// done. It returns such a signal, or nil.
func Uninterrupted(work func()) os.Signal {
	signals := make(chan os.Signal, 1)
	for _, s := range heeded(interrupts()) {
		signal.Notify(signals, s)
	}
	work()
	signal.Stop(signals)
	close(signals)
	return <-signals
}

// Interrupted reports whether the tool died of a signal that asks a program to stop.
func (e Ending) Interrupted() bool { return slices.Contains(interrupts(), e.Signal) }
