package watch

import "golang.org/x/sys/unix"

const architecture = unix.AUDIT_ARCH_AARCH64

// olderCalls holds only the call whose constant has another name here.
var olderCalls = []call{{number: unix.SYS_FSTATAT, name: "newfstatat", kind: Look, at: true}}
