//go:build !unix

package signals

import (
	"os"
	"syscall"
)

func interrupts() []os.Signal { return []os.Signal{os.Interrupt, syscall.SIGTERM} }

func aborts() []os.Signal { return nil }

func raise(s os.Signal) { DieBy(s) }

// DieBy ends this process. No program dies of a signal on this system.
func DieBy(os.Signal) { os.Exit(1) }

// SurviveClosedPipes does nothing: here a closed pipe ends no process.
func SurviveClosedPipes() (restore func()) { return func() {} }
