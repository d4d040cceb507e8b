package identity

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/natefinch/atomic"

	"github.com/pipeopt/pipeopt/internal/base/content"
	"github.com/pipeopt/pipeopt/internal/base/parallel"
	"github.com/pipeopt/pipeopt/internal/base/printable"
)

const (
	entryFormat   = 2 // format 1 trusted tmpfs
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
	boot, err := os.ReadFile("/proc/sys/kernel/random/boot_id")
	if err != nil {
		return memo{}
	}
	return memo{dir: memoDir(), boot: string(boot)}
}

// identify returns each file with its digest.
func (m memo) identify(paths []string) ([]File, error) {
	files := make([]File, len(paths))
	var unread []int
	for i, path := range paths {
		var remembered bool
		if files[i], remembered = m.recall(path); !remembered {
			unread = append(unread, i)
		}
	}
	prune := sync.OnceFunc(m.prune)
	return files, parallel.Each(len(unread), readers, func(n int) (err error) {
		i := unread[n]
		files[i], err = m.read(paths[i], prune)
		return err
	})
}

// recall returns a file whose digest is remembered. Only files whose every change
// shows in the stamp have an entry, so the file system need not be asked again.
func (m memo) recall(path string) (File, bool) {
	info, err := os.Stat(path)
	if err != nil || m.dir == "" {
		return File{}, false
	}
	sum, ok := m.load(stampOf(info))
	return File{path, sum, info}, ok
}

// read digests one file, and calls stored if it wrote an entry.
func (m memo) read(path string, stored func()) (File, error) {
	file, info, err := openRegular(path)
	if err != nil {
		return File{}, err
	}
	defer file.Close()
	before := stampOf(info)
	keep := m.dir != "" && changesWillShow(file, time.Unix(0, before.changed))
	sum, err := content.Reader(file)
	if err != nil {
		return File{}, err
	}
	info, err = file.Stat()
	if err != nil {
		return File{}, err
	}
	if stampOf(info) != before {
		return File{}, fmt.Errorf("%s changed while it was read", printable.Line(path))
	}
	if keep && m.store(before, sum) == nil {
		stored()
	}
	return File{path, sum, info}, nil
}

func (m memo) entryPath(s stamp) string {
	return filepath.Join(m.dir, fmt.Sprintf("%x-%x", s.device, s.inode))
}

func (m memo) entry(s stamp, sum string) string {
	return fmt.Sprintf("%s %x\n", sum, sha256.Sum256(fmt.Appendf(nil, "%d %s %v %s", entryFormat, m.boot, s, sum)))
}

// load runs some twenty times for each cache hit, so it avoids the six further
// system calls that an os.File would make.
func (m memo) load(s stamp) (string, bool) {
	fd, err := syscall.Open(m.entryPath(s), syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err != nil {
		return "", false
	}
	defer func() { _ = syscall.Close(fd) }()
	var buffer [3 * digestLength]byte
	n, err := syscall.Read(fd, buffer[:])
	if err != nil {
		return "", false
	}
	entry := string(buffer[:n])
	sum, _, _ := strings.Cut(entry, " ")
	return sum, entry == m.entry(s, sum)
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

func changeTime(info fs.FileInfo) int64 { return stampOf(info).changed }
