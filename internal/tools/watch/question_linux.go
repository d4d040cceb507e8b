//go:build amd64 || arm64

package watch

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// A question is the kernel's struct seccomp_notif: a call that waits for an answer.
type question struct {
	id           uint64
	thread, _    uint32
	number       int32
	architecture uint32
	_            uint64
	args         [6]uint64
}

func (q question) procPath(name string) string { return fmt.Sprintf("/proc/%d/%s", q.thread, name) }

// path returns the path among the arguments from index on, and the folder that it starts at.
func (q question) path(index int, at bool) (folder int32, path string, err error) {
	folder = unix.AT_FDCWD
	if at {
		folder = int32(q.args[index])
		index++
	}
	path, err = q.readString(q.args[index])
	return folder, path, err
}

// absolute returns a path that leads to the same place from any folder.
func (q question) absolute(folder int32, path string) (string, error) {
	if filepath.IsAbs(path) {
		return path, nil
	}
	link := "cwd"
	if folder != unix.AT_FDCWD {
		link = fmt.Sprint("fd/", folder)
	}
	parent, err := os.Readlink(q.procPath(link))
	return parent + "/" + path, err
}

// openFlags returns the flags of a call that opens a file.
func (q question) openFlags(c call) int {
	switch {
	case c.kind == Write: // creat
		return unix.O_WRONLY | unix.O_CREAT | unix.O_TRUNC
	case c.at:
		return int(q.args[2])
	}
	return int(q.args[1])
}

// readString reads a path from the memory of the process.
func (q question) readString(address uint64) (string, error) {
	if address == 0 { // some calls take that for an empty path
		return "", nil
	}
	memory, err := unix.Open(q.procPath("mem"), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return "", err
	}
	defer func() { _ = unix.Close(memory) }()
	var buffer [unix.PathMax]byte
	n, err := unix.Pread(memory, buffer[:], int64(address)) // it stops at the end of the mapping
	if err != nil {
		return "", err
	}
	path, _, _ := bytes.Cut(buffer[:n], []byte{0})
	return string(path), nil
}
