//go:build unix

package shrink

import (
	"os"

	"golang.org/x/sys/unix"
)

// openPipe makes a named pipe, and holds both of its ends so that nobody waits to open it.
func openPipe(path string) (*os.File, error) {
	if err := unix.Mkfifo(path, 0o600); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_RDWR, 0)
}
