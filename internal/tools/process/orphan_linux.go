package process

import (
	"os/exec"
	"syscall"
)

// dieWithParent ends the tool even if this process is killed outright. Linux ties
// this to the thread that starts the tool, so the caller holds its thread until the
// tool has ended.
func dieWithParent(cmd *exec.Cmd) { attributes(cmd).Pdeathsig = syscall.SIGKILL }
