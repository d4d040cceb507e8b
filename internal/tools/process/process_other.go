//go:build !unix

package process

import (
	"fmt"
	"os"
	"os/exec"
)

// A console sends Ctrl-C to the tool itself; this process only has to outlive it.
func alsoForwarded() []os.Signal { return nil }

// NoCoreDumps does nothing: here no program leaves its core in the working folder.
func NoCoreDumps() {}

// There are no process groups here, so a time limit ends only the program itself.
func ownGroup(*exec.Cmd) {}

func killGroup(leader *os.Process) error { return leader.Kill() }

func fatalSignal(*os.ProcessState) os.Signal { return nil }

func signalName(s os.Signal) string { return fmt.Sprint(s) }
