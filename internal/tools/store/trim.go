package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// growthFile has a byte for each block stored since the last trim. Appending
	// needs no lock, and its size tells when to trim without listing the store.
	growthFile = "pipeopt-growth"
	blockSize  = 4096

	// A trim leaves a tenth of the limit free, and the next comes when that is used.
	freeShare = 10
	// overhead is the disk space of the store's folder, its counts and its growth file.
	overhead = 3 * blockSize

	// A temporary file that has not grown for this long was left by a killed process.
	abandonedAfter = time.Hour
)

// A stored is one of the store's own files.
type stored struct {
	path string
	size int64 // on disk
	used time.Time
}

// onDisk returns the space that a file takes on the usual file systems.
func onDisk(size int64) int64 { return (size + blockSize - 1) / blockSize * blockSize }

// usage adds up the disk space of files and of their folders.
type usage struct {
	bytes   int64
	folders map[string]bool
}

// add returns the sum with one more file.
func (u *usage) add(file stored) int64 {
	if u.folders == nil {
		u.folders = map[string]bool{}
	}
	u.folders[filepath.Dir(file.path)] = true
	u.bytes += file.size
	return u.bytes + int64(len(u.folders))*blockSize
}

func (s stored) temporary() bool { return strings.Contains(filepath.Base(s.path), temporaryMark) }

// list returns the store's files. Other files in its folder are left alone, since
// the folder may be one that the user keeps other things in.
func (f folder) list() ([]stored, error) {
	shards, err := os.ReadDir(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var files []stored
	for _, shard := range shards {
		if !shard.IsDir() || !isHex(shard.Name(), 2) {
			continue
		}
		dir := filepath.Join(string(f), shard.Name())
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			name, _, _ := strings.Cut(entry.Name(), temporaryMark)
			if !isHex(strings.TrimSuffix(name, lastKeySuffix), 2*len(Name{})) || entry.IsDir() {
				continue
			}
			if info, err := entry.Info(); err == nil { // or another process has just removed it
				files = append(files, stored{filepath.Join(dir, entry.Name()), onDisk(info.Size()), info.ModTime()})
			}
		}
	}
	return files, nil
}

func isHex(s string, digits int) bool {
	return len(s) == digits && strings.Trim(s, "0123456789abcdef") == ""
}

// room returns the size to which a trim brings the store.
func (s *Store) room() int64 { return s.maxSize - max(s.maxSize/freeShare, overhead) }

// grew notes that size bytes were stored, and trims if the limit may be reached.
func (s *Store) grew(size int64) error {
	blocks, err := appendTo(s.file(growthFile), make([]byte, onDisk(size)/blockSize+1)) // its folder may be new too
	if err != nil || s.room()+overhead+blocks*blockSize <= s.maxSize {
		return err
	}
	_, err = s.Trim()
	return err
}

// Trim removes the entries that were used longest ago, until a tenth of the limit
// is free. It returns the number of bytes removed.
func (s *Store) Trim() (int64, error) {
	if err := removeIfThere(s.file(growthFile)); err != nil {
		return 0, err
	}
	files, err := s.local.list()
	if err != nil {
		return 0, err
	}
	slices.SortFunc(files, func(a, b stored) int { return b.used.Compare(a.used) })
	var seen usage
	var surplus []stored
	for _, file := range files {
		if file.temporary() {
			if time.Since(file.used) > abandonedAfter {
				surplus = append(surplus, file)
			}
			continue
		}
		if seen.add(file) > s.room() {
			surplus = append(surplus, file)
		}
	}
	return remove(surplus)
}

// Clear removes all local entries and the counts. It returns the number of bytes
// that the entries had.
func (s *Store) Clear() (int64, error) {
	files, err := s.local.list()
	if err != nil {
		return 0, err
	}
	removed, err := remove(files)
	return removed, errors.Join(err,
		removeIfThere(s.file(growthFile)), removeIfThere(s.file(countsFile)), s.forgetMarks())
}

func remove(files []stored) (int64, error) {
	var removed int64
	for _, file := range files {
		if err := removeIfThere(file.path); err != nil {
			return removed, err
		}
		removed += file.size
		if os.Remove(filepath.Dir(file.path)) == nil { // only if it is empty now
			removed += blockSize
		}
	}
	return removed, nil
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
