package identity

import (
	"errors"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A file system's clock moves in ticks, and two writes in one tick leave one
// change time. So a digest is kept only if the file's last tick was over before
// reading began. These bound a tick generously.
const (
	fineTick   = 50 * time.Millisecond // the kernel's is at most 10 ms
	coarseTick = 2 * time.Second       // where times are whole seconds
)

// changesWillShow reports whether any write to the file from now on must alter
// its change time.
func changesWillShow(file *os.File, changed time.Time) bool {
	if !keepsChangeTimes(file) || !settle(changed) || openForWriting(file) {
		return false
	}
	// The lease does not see every writable mapping. A store to a mapped page
	// moves the change time only if the page is clean, so make them all clean.
	return unix.Fdatasync(int(file.Fd())) == nil
}

// settle reports whether the tick of the given change time is over. It waits out
// a fine tick, so that a new file too is read only once.
func settle(changed time.Time) bool {
	age := time.Since(changed)
	if changed.Nanosecond() == 0 {
		return age > coarseTick
	}
	if age < 0 {
		return false
	}
	time.Sleep(fineTick - age)
	return true
}

// keepsChangeTimes reports whether the file system is known to move a file's
// change time, by this machine's clock, at every write. Network, FUSE, FAT and
// image file systems are not. Nor is tmpfs, which misses a store to a mapped page
// that was read first.
func keepsChangeTimes(file *os.File) bool {
	const zfsMagic = 0x2fc12fc1
	var stat unix.Statfs_t
	if unix.Fstatfs(int(file.Fd()), &stat) != nil {
		return false
	}
	switch uint32(stat.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC,
		unix.BCACHEFS_SUPER_MAGIC, zfsMagic:
		return true
	case unix.OVERLAYFS_SUPER_MAGIC:
		return hasExtents(file)
	}
	return false
}

// hasExtents reports whether a file lies on a disk. An overlay does not say what
// its layers are, but it passes this request on to the layer that holds the file,
// and tmpfs, FUSE and NFS refuse it.
func hasExtents(file *os.File) bool {
	const fiemap = 0xc020660b // FS_IOC_FIEMAP
	request := struct {
		start, length                  uint64
		flags, mapped, count, reserved uint32
	}{length: 1}
	_, _, errno := unix.Syscall(unix.SYS_IOCTL, file.Fd(), fiemap, uintptr(unsafe.Pointer(&request)))
	return errno == 0
}

// openForWriting reports whether a process, such as a linker, has the file open
// or mapped for writing: stores through a mapping need not alter the change time.
// The kernel tells by refusing a read lease, but only to the file's owner.
func openForWriting(file *os.File) bool {
	_, err := unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	if err == nil {
		_, _ = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_UNLCK) // closing releases it too
	}
	return errors.Is(err, unix.EAGAIN)
}
