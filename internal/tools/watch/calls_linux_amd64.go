package watch

import "golang.org/x/sys/unix"

const architecture = unix.AUDIT_ARCH_X86_64

// olderCalls returns the watched calls that newer architectures lack.
func olderCalls() []call {
	return []call{
		{number: unix.SYS_OPEN, kind: Read},
		{number: unix.SYS_CREAT, kind: Write},
		{number: unix.SYS_MKDIR, kind: Write},
		{number: unix.SYS_RMDIR, kind: Write},
		{number: unix.SYS_UNLINK, kind: Write},
		{number: unix.SYS_RENAME, kind: Update},
		{number: unix.SYS_LINK, kind: Escape, name: "link"},
		{number: unix.SYS_SYMLINK, kind: Escape, name: "symlink"},
		{number: unix.SYS_CHMOD, kind: Escape, name: "chmod"},
	}
}
