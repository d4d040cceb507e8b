//go:build unix

package probe

import (
	"os/exec"
	"syscall"
)

// endChildrenToo makes a time limit reach the real tool behind a wrapper script.
func endChildrenToo(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
