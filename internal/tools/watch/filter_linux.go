//go:build amd64 || arm64

package watch

import (
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// maxDescriptors keeps each jump of the filter within the 255 steps that BPF allows.
const maxDescriptors = 120

// The offsets in struct seccomp_data, on a little-endian machine.
const numberField, architectureField, firstArgument, argumentSize = 0, 4, 16, 8

var (
	ask   = unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_USER_NOTIF}
	allow = unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW}
)

func load(offset int) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: uint32(offset)}
}

// when returns steps that are taken only if the loaded word is the value.
func when(value uint32, steps ...unix.SockFilter) []unix.SockFilter {
	test := unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: value, Jf: uint8(len(steps))}
	return append([]unix.SockFilter{test}, steps...)
}

// filter returns a seccomp program that asks the listener about the calls, and
// about every call of another architecture.
func filter(calls []call, inherited []uint32) []unix.SockFilter {
	skipIfOurs := unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: architecture, Jt: 1}
	program := []unix.SockFilter{load(architectureField), skipIfOurs, ask, load(numberField)}
	for _, c := range calls {
		program = append(program, when(uint32(c.number), c.steps(inherited)...)...)
	}
	return append(program, allow)
}

// steps decide whether to ask about the call.
func (c call) steps(inherited []uint32) []unix.SockFilter {
	if c.kind != Descriptor {
		return []unix.SockFilter{ask}
	}
	// unless returns steps that let the call through if an argument has the value.
	unless := func(argument int, value uint32) []unix.SockFilter {
		return append([]unix.SockFilter{load(firstArgument + argument*argumentSize)}, when(value, allow)...)
	}
	var steps []unix.SockFilter
	if c.number == unix.SYS_FCNTL { // the runtime hands standard input over with F_SETFD
		steps = unless(1, unix.F_SETFD)
	}
	steps = append(steps, load(firstArgument+c.argument*argumentSize))
	for _, descriptor := range inherited {
		steps = append(steps, when(descriptor, ask)...)
	}
	if !c.anyDescriptor {
		return append(steps, allow)
	}
	if c.number == unix.SYS_WRITE { // the runtime writes one word to wake itself, and to report a failed exec
		steps = append(steps, unless(2, 8)...)
	}
	return slices.Concat(steps, unless(0, 1), unless(0, 2), []unix.SockFilter{ask})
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
