//go:build unix

package process

import (
	"errors"
	"syscall"
)

// EndingOfClosedPipe reports whether a write failed because its pipe was closed, and
// how that ends a tool.
func EndingOfClosedPipe(err error) (Ending, bool) {
	return Ending{How: Signaled, Signal: syscall.SIGPIPE}, errors.Is(err, syscall.EPIPE)
}
