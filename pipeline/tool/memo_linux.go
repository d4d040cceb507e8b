package tool

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/natefinch/atomic"
	"golang.org/x/sys/unix"

	"github.com/pipeopt/pipeopt/internal/base/content"
	"github.com/pipeopt/pipeopt/internal/base/printable"
)

const (
	// A file system's clock moves in ticks, and two writes in one tick leave one
	// change time. So a digest is kept only if the file's last tick was over
	// before reading began. These bound a tick generously.
	fineTick   = 50 * time.Millisecond // the kernel's is at most 10 ms
	coarseTick = 2 * time.Second       // where times are whole seconds

	entryLifetime = 30 * 24 * time.Hour
	digestLength  = 2 * sha256.Size
	readers       = 4 // files read at once
)

// A memo remembers the digests of files on disk, an entry a file. An entry holds
// the digest and a checksum over that and the file's stamp, so an entry that is
// stale, damaged or from another machine fails one and the same test.
type memo struct {
	dir  string // "" remembers nothing
	boot string // device and inode numbers mean nothing beyond one boot
}

// A stamp differs after any change to a file. The change time carries the
// weight: unlike the modification time, no program can set it.
type stamp struct {
	device, inode     uint64
	size              int64
	modified, changed int64 // in nanoseconds
}

func openMemo() memo {
	cache, err := os.UserCacheDir()
	if err != nil {
		return memo{}
	}
	boot, err := os.ReadFile("/proc/sys/kernel/random/boot_id")
	if err != nil {
		return memo{}
	}
	return memo{dir: filepath.Join(cache, "pipeopt", "digests"), boot: string(boot)}
}

// digests returns the digest of each file.
func (m memo) digests(paths []string) ([]string, error) {
	sums, errs := make([]string, len(paths)), make([]error, len(paths))
	prune := sync.OnceFunc(m.prune)
	slots := make(chan struct{}, readers)
	var group sync.WaitGroup
	for i, path := range paths {
		group.Add(1)
		slots <- struct{}{}
		go func() {
			defer group.Done()
			sums[i], errs[i] = m.digest(path, prune)
			<-slots
		}()
	}
	group.Wait()
	return sums, errors.Join(errs...)
}

// digest returns the digest of one file, and calls stored if it wrote an entry.
func (m memo) digest(path string, stored func()) (string, error) {
	file, info, err := openRegular(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	before := stampOf(info)
	keep := m.dir != "" && keepsChangeTimes(file)
	if keep {
		if sum, ok := m.load(before); ok {
			return sum, nil
		}
		keep = settle(time.Unix(0, before.changed)) && !openForWriting(file)
	}
	sum, err := content.Reader(file)
	if err != nil {
		return "", err
	}
	if info, err = file.Stat(); err != nil {
		return "", err
	}
	if stampOf(info) != before {
		return "", fmt.Errorf("%s changed while it was read", printable.Line(path))
	}
	if keep && m.store(before, sum) == nil {
		stored()
	}
	return sum, nil
}

func (m memo) entryPath(s stamp) string {
	return filepath.Join(m.dir, fmt.Sprintf("%x-%x", s.device, s.inode))
}

func (m memo) entry(s stamp, sum string) string {
	return fmt.Sprintf("%s %x\n", sum, sha256.Sum256(fmt.Appendf(nil, "1 %s %v %s", m.boot, s, sum)))
}

func (m memo) load(s stamp) (string, bool) {
	file, _, err := openRegular(m.entryPath(s))
	if err != nil {
		return "", false
	}
	defer file.Close()
	entry, err := io.ReadAll(io.LimitReader(file, 3*digestLength))
	sum, _, _ := strings.Cut(string(entry), " ")
	return sum, err == nil && string(entry) == m.entry(s, sum)
}

func (m memo) store(s stamp, sum string) error {
	if err := os.MkdirAll(m.dir, 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(m.entryPath(s), strings.NewReader(m.entry(s, sum)))
}

// prune removes old entries, or those of deleted files would pile up.
func (m memo) prune() {
	entries, _ := os.ReadDir(m.dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > entryLifetime {
			_ = os.Remove(filepath.Join(m.dir, entry.Name())) // another process may have been first
		}
	}
}

// openRegular opens a file for reading, and refuses a pipe without waiting on it.
func openRegular(path string) (*os.File, fs.FileInfo, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s is not a regular file", printable.Line(path))
	}
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return file, info, nil
}

func stampOf(info fs.FileInfo) stamp {
	stat := info.Sys().(*syscall.Stat_t)
	return stamp{uint64(stat.Dev), stat.Ino, stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano()} //nolint:unconvert // Dev has 32 bits on MIPS
}

// settle reports whether a write from now on must alter the given change time.
// It waits out a fine tick, so that a new file too is read only once.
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

// keepsChangeTimes reports whether the file system is known to take change times
// from this machine's clock. Network, FUSE, FAT and image file systems are not.
func keepsChangeTimes(file *os.File) bool {
	const zfsMagic = 0x2fc12fc1
	var stat unix.Statfs_t
	if unix.Fstatfs(int(file.Fd()), &stat) != nil {
		return false
	}
	switch uint32(stat.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC,
		unix.BCACHEFS_SUPER_MAGIC, zfsMagic, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC:
		return true
	}
	return false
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
