//go:build !unix

package process

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

func interrupts() []os.Signal { return []os.Signal{os.Interrupt, syscall.SIGTERM} }

// A console sends Ctrl-C to the tool itself; this process only has to outlive it.
func forwarded() []os.Signal { return interrupts() }

// There are no process groups here, so a time limit ends only the program itself.
func ownGroup(*exec.Cmd) {}

func killGroup(leader *os.Process) error { return leader.Kill() }

func fatalSignal(*os.ProcessState) os.Signal { return nil }

func signalName(s os.Signal) string { return fmt.Sprint(s) }

// DieBy ends this process. No tool dies of a signal on this system.
func DieBy(os.Signal) { os.Exit(1) }
