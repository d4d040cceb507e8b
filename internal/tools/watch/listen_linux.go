//go:build amd64 || arm64

package watch

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// children uses seccomp's user notification, which costs little and, unlike ptrace,
// leaves signals and debuggers alone. A filter belongs to a thread and passes to
// its children, so start runs on a thread that is thrown away afterwards.
func children(start func(), observe func(Access)) bool {
	w := watcher{calls: watchedCalls(), observe: observe}
	started := make(chan bool)
	go func() {
		runtime.LockOSThread() // never undone, so the thread ends with the goroutine
		started <- w.run(start)
	}()
	if !<-started {
		start()
		return false
	}
	return !w.blind
}

type watcher struct {
	calls   []call
	observe func(Access)

	listener int
	thread   int // that starts the processes
	stopping atomic.Bool
	blind    bool // an access could not be read
}

// run filters this thread and calls start on it, or reports that it cannot.
func (w *watcher) run(start func()) bool {
	var err error
	w.listener, err = install(filter(w.calls))
	if err != nil {
		return false
	}
	w.thread = unix.Gettid()
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		w.listen()
	}()

	works := knock()
	if works {
		start()
	}
	w.stopping.Store(true)
	knock()
	<-stopped
	return works
}

// knock makes a watched call that does nothing, and reports whether it was let through.
func knock() bool {
	err := unix.Chdir("")
	for errors.Is(err, unix.EINTR) {
		err = unix.Chdir("")
	}
	return errors.Is(err, unix.ENOENT)
}

// The kernel's struct seccomp_notif and struct seccomp_notif_resp.
type (
	question struct {
		id           uint64
		thread, _    uint32
		number       int32
		architecture uint32
		_            uint64
		args         [6]uint64
	}
	answer struct {
		id, _    uint64
		_, flags uint32
	}
)

// listen lets each call go on once it has been observed. When it ends, as it does at
// once on a kernel that cannot let a call go on, all watched calls fail.
func (w *watcher) listen() {
	defer func() { _ = unix.Close(w.listener) }()
	for !w.stopping.Load() {
		var q question
		err := w.ioctl(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&q))
		if err == nil {
			w.consider(q)
			a := answer{id: q.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
			err = w.ioctl(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&a))
		}
		// ENOENT means that a signal reached the asker, which asks again if it lives.
		if err != nil && !errors.Is(err, unix.ENOENT) {
			w.blind = true
			return
		}
	}
}

func (w *watcher) ioctl(request uintptr, argument unsafe.Pointer) error {
	for {
		_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(w.listener), request, uintptr(argument))
		if errno == 0 {
			return nil
		}
		if errno != unix.EINTR {
			return errno
		}
	}
}

func (w *watcher) consider(q question) {
	if int(q.thread) == w.thread {
		return
	}
	access, err := w.decode(q)
	if err != nil {
		w.blind = true
		return
	}
	w.observe(access)
}

func (w *watcher) decode(q question) (Access, error) {
	executable, err := os.Stat(fmt.Sprintf("/proc/%d/exe", q.thread))
	if err != nil {
		return Access{}, err
	}
	index := slices.IndexFunc(w.calls, func(c call) bool { return c.number == q.number })
	if q.architecture != architecture || index < 0 {
		return Access{}, errors.New("the call is of another architecture")
	}
	c := w.calls[index]
	access := Access{Kind: c.kind, Path: c.name, Executable: executable}
	if c.kind == Stdin || c.kind == Escape {
		return access, nil
	}

	folder := int32(unix.AT_FDCWD)
	args := q.args[:]
	if c.at {
		folder = int32(args[0])
		args = args[1:]
	}
	if c.kind == Read {
		access.Kind = kindOfOpen(args[1])
	}
	access.Path, err = readString(q.thread, args[0])
	if err != nil || folder == unix.AT_FDCWD || filepath.IsAbs(access.Path) {
		return access, err
	}
	parent, err := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", q.thread, folder))
	access.Path = parent + "/" + access.Path
	return access, err
}

func kindOfOpen(flags uint64) Kind {
	switch {
	case flags&unix.O_TRUNC != 0:
		return Write
	case flags&(unix.O_ACCMODE|unix.O_CREAT) != unix.O_RDONLY:
		return Update
	}
	return Read
}

// readString reads a path from the memory of a process.
func readString(thread uint32, address uint64) (string, error) {
	memory, err := unix.Open(fmt.Sprintf("/proc/%d/mem", thread), unix.O_RDONLY|unix.O_CLOEXEC, 0)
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
