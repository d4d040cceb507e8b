//go:build amd64 || arm64

package watch

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

type observer struct {
	observe   func(Access)
	inherited []uint32
	blind     bool // an access could not be read
}

func observed(start func(), observe func(Access)) (started, complete bool) {
	inherited, err := inheritedDescriptors()
	if err != nil || len(inherited) > maxDescriptors {
		return false, false
	}
	o := observer{observe: observe, inherited: inherited}
	l := listener{calls: allCalls(), inherited: inherited, handle: o.handle}
	started = l.run(start)
	return started, started && !l.deaf && !o.blind
}

// inheritedDescriptors returns those that a child gets, besides 1 and 2.
func inheritedDescriptors() ([]uint32, error) {
	entries, err := os.ReadDir("/proc/self/fd")
	inherited := []uint32{0}
	for _, entry := range entries {
		number, _ := strconv.Atoi(entry.Name()) // each name is a number
		if flags, err := unix.FcntlInt(uintptr(number), unix.F_GETFD, 0); err == nil && number > 2 && flags&unix.FD_CLOEXEC == 0 {
			inherited = append(inherited, uint32(number))
		}
	}
	return inherited, err
}

func (o *observer) handle(q question, c call) reply {
	access, matters, err := o.decode(q, c)
	if matters && err == nil {
		access.Executable, err = os.Stat(q.procPath("exe"))
	}
	if err != nil {
		o.blind = true
	} else if matters {
		o.observe(access)
	}
	return goOn
}

func (o *observer) decode(q question, c call) (access Access, matters bool, err error) {
	access = Access{Kind: c.kind, Call: c.name}
	switch c.kind {
	case Escape, Locate:
		return access, true, nil
	case Descriptor:
		return o.decodeDescriptor(q, access, int32(q.args[c.argument]))
	case Read:
		access.Kind = kindOfOpen(q.openFlags(c))
	}
	folder, path, err := q.path(c.argument, c.at)
	if err == nil && path == "" && folder != unix.AT_FDCWD { // the C library's fstat
		return o.decodeDescriptor(q, Access{Kind: Descriptor, Call: "fstat"}, folder)
	}
	access.Path = path
	if err == nil && folder != unix.AT_FDCWD {
		access.Path, err = q.absolute(folder, path)
	}
	return access, true, err
}

// decodeDescriptor passes over a descriptor that the process has opened itself.
func (o *observer) decodeDescriptor(q question, access Access, number int32) (_ Access, matters bool, _ error) {
	access.Descriptor = int(number)
	switch {
	case slices.Contains(o.inherited, uint32(number)):
		return access, true, nil
	case number <= 2:
		return access, false, nil
	}
	_, err := os.Lstat(q.procPath("fd/" + strconv.Itoa(int(number))))
	if errors.Is(err, fs.ErrNotExist) { // another run may inherit it
		return access, true, nil
	}
	return access, false, err
}

func kindOfOpen(flags int) Kind {
	switch {
	case flags&unix.O_TRUNC != 0:
		return Write
	case flags&(unix.O_ACCMODE|unix.O_CREAT) != unix.O_RDONLY:
		return Update
	}
	return Read
}
