package watch

import "golang.org/x/sys/unix"

const architecture = unix.AUDIT_ARCH_X86_64

// olderCalls are the calls that newer architectures lack.
var olderCalls = []call{
	{number: unix.SYS_OPEN, name: "open", kind: Read, effect: opens},
	{number: unix.SYS_CREAT, name: "creat", kind: Write, effect: opens},
	{number: unix.SYS_STAT, name: "stat", kind: Look},
	{number: unix.SYS_LSTAT, name: "lstat", kind: Look},
	{number: unix.SYS_ACCESS, name: "access", kind: Look},
	{number: unix.SYS_READLINK, name: "readlink", kind: Look},
	{number: unix.SYS_MKDIR, name: "mkdir", kind: Write, effect: makesFolder},
	{number: unix.SYS_RMDIR, name: "rmdir", kind: Write, effect: removes},
	{number: unix.SYS_UNLINK, name: "unlink", kind: Write, effect: removes},
	{number: unix.SYS_RENAME, name: "rename", kind: Update, effect: moves},
	{number: unix.SYS_LINK, name: "link", kind: Escape, argument: 1, effect: alters},
	{number: unix.SYS_SYMLINK, name: "symlink", kind: Escape, argument: 1, effect: alters},
	{number: unix.SYS_CHMOD, name: "chmod", kind: Escape, effect: alters},
	{number: unix.SYS_MKNOD, name: "mknod", kind: Escape, effect: alters},
	{number: unix.SYS_DUP2, name: "dup2", kind: Descriptor},
	{number: unix.SYS_NEWFSTATAT, name: "newfstatat", kind: Look, at: true},
}
