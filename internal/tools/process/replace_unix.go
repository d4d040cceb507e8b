//go:build unix

package process

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
)

// Replace makes this process the command, program first, as a shell's exec does.
// It returns only if the program cannot be started, or, on a system without exec,
// when it has ended.
func Replace(command []string) (Ending, error) {
	path, err := exec.LookPath(command[0])
	if err != nil && !errors.Is(err, exec.ErrDot) { // a shell heeds a "." in PATH
		return Ending{}, err
	}
	err = syscall.Exec(path, command, os.Environ())
	if errors.Is(err, syscall.ENOEXEC) { // a shell takes a script without "#!" for its own
		err = syscall.Exec("/bin/sh", append([]string{"sh", path}, command[1:]...), os.Environ())
	}
	return Ending{}, &os.PathError{Op: "starting", Path: path, Err: err}
}
