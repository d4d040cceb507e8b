//go:build amd64 || arm64

package watch

import (
	"errors"
	"os"
	"runtime"
	"slices"
	"strconv"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A listener answers the calls of child processes. It uses seccomp's user notification,
// which costs little and, unlike ptrace, leaves signals and debuggers alone.
type listener struct {
	calls      []call
	inherited  []uint32 // the descriptors to ask about
	handle     func(question, call) reply
	givesFiles bool // a reply may hold a file

	descriptor int
	thread     int // that starts the processes
	stopping   atomic.Bool
	deaf       bool // a call went on that handle was not asked about
}

// A reply says what becomes of a call. The zero value has it succeed without being made.
type reply struct {
	goOn        bool
	failure     error    // holds an Errno
	file        *os.File // to return a descriptor of; it is closed afterwards
	closeOnExec bool
}

var goOn = reply{goOn: true}

// run calls start, or reports that it cannot listen. A filter belongs to a thread and
// passes to its children, so start runs on a thread that is thrown away afterwards.
func (l *listener) run(start func()) bool {
	// The /proc of another PID namespace would describe other processes than those that ask.
	if self, _ := os.Readlink("/proc/self"); self != strconv.Itoa(os.Getpid()) {
		return false
	}
	started := make(chan bool)
	go func() {
		runtime.LockOSThread() // never undone, so the thread ends with the goroutine
		started <- l.runOnThisThread(start)
	}()
	return <-started
}

func (l *listener) runOnThisThread(start func()) bool {
	var err error
	if l.descriptor, err = install(filter(l.calls, l.inherited)); err != nil {
		return false
	}
	l.thread = unix.Gettid()
	// A kernel that can give files looks for the question, and does not find it.
	_, err = l.give(question{}, uintptr(l.descriptor), false)
	works := !l.givesFiles || errors.Is(err, unix.ENOENT)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		l.listen()
	}()
	if works = works && knock(); works {
		start()
	}
	l.stopping.Store(true)
	knock()
	<-stopped
	return works
}

// knock makes a watched call that does nothing, and reports whether it was let through.
func knock() bool {
	err := unix.Mkdirat(unix.AT_FDCWD, "", 0)
	for errors.Is(err, unix.EINTR) {
		err = unix.Mkdirat(unix.AT_FDCWD, "", 0)
	}
	return errors.Is(err, unix.ENOENT)
}

// answer is the kernel's struct seccomp_notif_resp.
type answer struct {
	id      uint64
	value   int64
	failure int32
	flags   uint32
}

// listen answers each call. When it ends, as it does at once on a kernel that cannot
// let a call go on, all watched calls fail.
func (l *listener) listen() {
	defer func() { _ = unix.Close(l.descriptor) }()
	for !l.stopping.Load() {
		var q question
		_, err := l.ioctl(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&q))
		if err == nil {
			a := l.answer(q)
			_, err = l.ioctl(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&a))
		}
		// ENOENT means that a signal reached the asker, which asks again if it lives.
		if err != nil && !errors.Is(err, unix.ENOENT) {
			l.deaf = true
			return
		}
	}
}

func (l *listener) answer(q question) answer {
	r := goOn
	switch index := slices.IndexFunc(l.calls, func(c call) bool { return c.number == q.number }); {
	case int(q.thread) == l.thread:
	case q.architecture != architecture || index < 0:
		l.deaf = true
	default:
		r = l.handle(q, l.calls[index])
	}
	a := answer{id: q.id}
	if r.file != nil {
		a.value, r.failure = l.give(q, r.file.Fd(), r.closeOnExec)
		r.file.Close()
	}
	if r.goOn {
		a.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
	} else if r.failure != nil {
		errno := unix.EIO
		errors.As(r.failure, &errno)
		a.value, a.failure = 0, -int32(errno)
	}
	return a
}

// give installs a copy of a descriptor in the process that asks, and returns its number there.
func (l *listener) give(q question, descriptor uintptr, closeOnExec bool) (int64, error) {
	// The kernel's struct seccomp_notif_addfd.
	request := struct {
		id                   uint64
		_, source, _, wanted uint32
	}{id: q.id, source: uint32(descriptor)}
	if closeOnExec {
		request.wanted = unix.O_CLOEXEC
	}
	number, err := l.ioctl(unix.SECCOMP_IOCTL_NOTIF_ADDFD, unsafe.Pointer(&request))
	return int64(number), err
}

func (l *listener) ioctl(request uintptr, argument unsafe.Pointer) (uintptr, error) {
	for {
		result, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(l.descriptor), request, uintptr(argument))
		if errno == 0 {
			return result, nil
		}
		if errno != unix.EINTR {
			return 0, errno
		}
	}
}
