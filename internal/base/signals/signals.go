// Package signals decides what a signal does to this process: it ends the process in
// silence, as it would a C program, but only after any work that must not be cut short.
package signals

import (
	"context"
	"os"
	"os/signal"
	"slices"
	"sync/atomic"
)

// catchers counts the callers of Catch that have not released yet.
var catchers atomic.Int32

// EndInSilence has SIGQUIT, SIGABRT and their like end this process without Go's
// traceback. That takes effect a moment later, so that it delays no start.
func EndInSilence() {
	go func() {
		for s := range notify(aborts()) {
			if catchers.Load() == 0 {
				DieBy(s)
			}
		}
	}()
}

// notify leaves out the signals that this process was told to ignore, as by nohup.
func notify(signals []os.Signal) chan os.Signal {
	caught := make(chan os.Signal, 8)
	for _, s := range signals {
		if !signal.Ignored(s) {
			signal.Notify(caught, s)
		}
	}
	return caught
}

// Catch sends the signals that would end this process, and any others that are named,
// to a channel instead. Release closes it.
func Catch(others ...os.Signal) (_ <-chan os.Signal, release func()) {
	catchers.Add(1)
	caught := notify(slices.Concat(interrupts(), aborts(), others))
	return caught, func() {
		signal.Stop(caught)
		close(caught)
		catchers.Add(-1)
	}
}

// Hold makes a signal that would end this process wait until release is called.
func Hold() (release func()) {
	caught, stop := Catch()
	return func() {
		stop()
		if s := <-caught; s != nil {
			raise(s)
		}
	}
}

// Interruptible returns a context that ends on a signal which would end this process,
// so that a command can clean up before it calls stop. After SIGINT, SIGTERM or SIGHUP,
// the command chooses its own status. After any other, stop ends the process.
func Interruptible(parent context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancel(parent)
	caught, release := Catch()
	first := make(chan os.Signal)
	go func() {
		s := <-caught
		cancel()
		first <- s
	}()
	return ctx, func() {
		release()
		if s := <-first; s != nil && !IsInterrupt(s) {
			DieBy(s)
		}
	}
}

// IsInterrupt reports whether a signal is one that asks a program to stop.
func IsInterrupt(s os.Signal) bool { return slices.Contains(interrupts(), s) }
