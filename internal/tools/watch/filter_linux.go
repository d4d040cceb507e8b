//go:build amd64 || arm64

package watch

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// A call is a system call that is watched. One of kind Read has the flags of
// open(2) after its path.
type call struct {
	number int32
	kind   Kind
	at     bool   // a folder's descriptor comes before the path
	name   string // of an Escape
}

// watchedCalls leaves out execve: the runtime makes that call at a moment when the
// goroutine that would answer may be unable to run. A new program shows in
// [Access.Executable] as soon as it opens anything.
func watchedCalls() []call {
	return append(olderCalls(),
		call{number: unix.SYS_OPENAT, kind: Read, at: true},
		call{number: unix.SYS_READ, kind: Stdin},
		call{number: unix.SYS_READV, kind: Stdin},
		call{number: unix.SYS_PREAD64, kind: Stdin},
		call{number: unix.SYS_TRUNCATE, kind: Update},
		call{number: unix.SYS_MKDIRAT, kind: Write, at: true},
		call{number: unix.SYS_UNLINKAT, kind: Write, at: true},
		call{number: unix.SYS_RENAMEAT, kind: Update, at: true},
		call{number: unix.SYS_RENAMEAT2, kind: Update, at: true},
		call{number: unix.SYS_LINKAT, kind: Escape, name: "linkat"},
		call{number: unix.SYS_SYMLINKAT, kind: Escape, name: "symlinkat"},
		call{number: unix.SYS_FCHMOD, kind: Escape, name: "fchmod"},
		call{number: unix.SYS_FCHMODAT, kind: Escape, name: "fchmodat"},
		call{number: unix.SYS_CHDIR, kind: Escape, name: "chdir"},
		call{number: unix.SYS_FCHDIR, kind: Escape, name: "fchdir"},
		call{number: unix.SYS_OPENAT2, kind: Escape, name: "openat2"},
		call{number: unix.SYS_CONNECT, kind: Escape, name: "connect"},
		call{number: unix.SYS_IO_URING_SETUP, kind: Escape, name: "io_uring_setup"},
	)
}

// filter returns a seccomp program that asks the listener about the calls, and
// about every call of another architecture.
func filter(calls []call) []unix.SockFilter {
	// The offsets in struct seccomp_data, on a little-endian machine.
	const numberField, architectureField, firstArgument = 0, 4, 16
	load := func(offset uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
	}
	skip := func(value uint32, ifEqual, ifNot uint8) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: value, Jt: ifEqual, Jf: ifNot}
	}
	ask := unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_USER_NOTIF}
	allow := unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW}

	program := []unix.SockFilter{load(architectureField), skip(architecture, 1, 0), ask, load(numberField)}
	for _, c := range calls {
		if c.kind == Stdin {
			program = append(program, skip(uint32(c.number), 0, 4), load(firstArgument), skip(0, 0, 1), ask, allow)
		} else {
			program = append(program, skip(uint32(c.number), 0, 1), ask)
		}
	}
	return append(program, allow)
}

// install puts the filter on this thread, for good, and returns its listener.
func install(program []unix.SockFilter) (listener int, err error) {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return 0, err
	}
	// Without SPEC_ALLOW, some kernels slow a filtered process down.
	const flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW
	described := unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]}
	fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&described)))
	if errno != 0 {
		return 0, errno
	}
	// Since Linux 6.6, this hands the processor straight from the asker to the listener.
	_ = unix.IoctlSetInt(int(fd), unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	return int(fd), nil
}
