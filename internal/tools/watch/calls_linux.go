//go:build amd64 || arm64

package watch

import (
	"slices"

	"golang.org/x/sys/unix"
)

// A call is a system call that is watched. One of kind Read has the flags of open(2)
// after its path.
type call struct {
	number   int32
	name     string
	kind     Kind
	effect   effect
	argument int  // the index of its path or its descriptor
	at       bool // a folder's descriptor comes first, and then the path

	// anyDescriptor has a call of kind Descriptor looked at whatever its number, to see
	// the use of one that is not open. The others are looked at only for inherited ones,
	// as Go's runtime makes some of them when the goroutine that would answer cannot run.
	anyDescriptor bool
}

// effect is what a call does to its path, as far as a diversion cares.
type effect int

const (
	opens effect = iota + 1
	makesFolder
	removes
	moves // to the path that follows
	alters
)

// allCalls leaves out execve, which the runtime also makes at such a moment. A new
// program shows in [Access.Executable] as soon as it opens anything.
func allCalls() []call {
	return slices.Concat(olderCalls, []call{
		{number: unix.SYS_OPENAT, name: "openat", kind: Read, at: true, effect: opens},
		{number: unix.SYS_STATX, name: "statx", kind: Look, at: true},
		{number: unix.SYS_FACCESSAT, name: "faccessat", kind: Look, at: true},
		{number: unix.SYS_FACCESSAT2, name: "faccessat2", kind: Look, at: true},
		{number: unix.SYS_READLINKAT, name: "readlinkat", kind: Look, at: true},
		{number: unix.SYS_GETCWD, name: "getcwd", kind: Locate},

		{number: unix.SYS_TRUNCATE, name: "truncate", kind: Update, effect: alters},
		{number: unix.SYS_MKDIRAT, name: "mkdirat", kind: Write, at: true, effect: makesFolder},
		{number: unix.SYS_UNLINKAT, name: "unlinkat", kind: Write, at: true, effect: removes},
		{number: unix.SYS_RENAMEAT, name: "renameat", kind: Update, at: true, effect: moves},
		{number: unix.SYS_RENAMEAT2, name: "renameat2", kind: Update, at: true, effect: moves},

		{number: unix.SYS_READ, name: "read", kind: Descriptor, anyDescriptor: true},
		{number: unix.SYS_READV, name: "readv", kind: Descriptor, anyDescriptor: true},
		{number: unix.SYS_PREAD64, name: "pread64", kind: Descriptor, anyDescriptor: true},
		{number: unix.SYS_FSTAT, name: "fstat", kind: Descriptor, anyDescriptor: true},
		{number: unix.SYS_PREADV, name: "preadv", kind: Descriptor},
		{number: unix.SYS_PREADV2, name: "preadv2", kind: Descriptor},
		{number: unix.SYS_MMAP, name: "mmap", kind: Descriptor, argument: 4},
		{number: unix.SYS_LSEEK, name: "lseek", kind: Descriptor},
		{number: unix.SYS_IOCTL, name: "ioctl", kind: Descriptor},
		{number: unix.SYS_DUP, name: "dup", kind: Descriptor},
		{number: unix.SYS_DUP3, name: "dup3", kind: Descriptor},
		{number: unix.SYS_FCNTL, name: "fcntl", kind: Descriptor},
		{number: unix.SYS_GETDENTS64, name: "getdents64", kind: Descriptor},
		{number: unix.SYS_RECVFROM, name: "recvfrom", kind: Descriptor},
		{number: unix.SYS_RECVMSG, name: "recvmsg", kind: Descriptor},
		{number: unix.SYS_SPLICE, name: "splice", kind: Descriptor},
		{number: unix.SYS_TEE, name: "tee", kind: Descriptor},
		{number: unix.SYS_COPY_FILE_RANGE, name: "copy_file_range", kind: Descriptor},
		{number: unix.SYS_SENDFILE, name: "sendfile", kind: Descriptor, argument: 1},
		{number: unix.SYS_WRITE, name: "write", kind: Descriptor, anyDescriptor: true},
		{number: unix.SYS_WRITEV, name: "writev", kind: Descriptor, anyDescriptor: true},
		{number: unix.SYS_PWRITE64, name: "pwrite64", kind: Descriptor},
		{number: unix.SYS_SENDTO, name: "sendto", kind: Descriptor},

		{number: unix.SYS_LINKAT, name: "linkat", kind: Escape, argument: 2, at: true, effect: alters},
		{number: unix.SYS_SYMLINKAT, name: "symlinkat", kind: Escape, argument: 1, at: true, effect: alters},
		{number: unix.SYS_FCHMODAT, name: "fchmodat", kind: Escape, at: true, effect: alters},
		{number: unix.SYS_MKNODAT, name: "mknodat", kind: Escape, at: true, effect: alters},
		{number: unix.SYS_FCHMOD, name: "fchmod", kind: Escape},
		{number: unix.SYS_CHDIR, name: "chdir", kind: Escape},
		{number: unix.SYS_FCHDIR, name: "fchdir", kind: Escape},
		{number: unix.SYS_OPENAT2, name: "openat2", kind: Escape},
		{number: unix.SYS_CONNECT, name: "connect", kind: Escape},
		{number: unix.SYS_IO_URING_SETUP, name: "io_uring_setup", kind: Escape},
	})
}
