// Package safefile writes users' files so that a failure loses nothing.
package safefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pipeopt/pipeopt/internal/base/signals"
)

// ErrNotRegular is the cause when a pipe, a device or a folder is to be replaced.
var ErrNotRegular = errors.New("not a regular file")

// Replaceable returns an error unless path names a regular file. Call it before
// reading a file in order to replace it, since reading a pipe may never end.
func Replaceable(path string) error {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return &fs.PathError{Op: "replace", Path: path, Err: ErrNotRegular}
	}
	return err
}

// Replace gives an existing regular file new content, as gofmt -w does. It writes
// in place, so the owner, the mode and all links stay, and a read-only file is
// refused. Meanwhile a copy of the old content lies beside the file. After a
// failure the old content is put back, or else the error names that copy. A signal
// waits until all that is done.
func Replace(path string, content []byte) error {
	if err := Replaceable(path); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	old, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	defer signals.Hold()()
	backup, err := backUp(path, old)
	if err != nil {
		return fmt.Errorf("%s is unchanged, because no backup can be made: %w", path, err)
	}
	err = overwrite(file, content)
	if err != nil && overwrite(file, old) != nil {
		return fmt.Errorf("%w; the old content is in %s", err, backup)
	}
	return errors.Join(err, os.Remove(backup))
}

// backUp saves content beside path, under a name that is short whatever path is.
func backUp(path string, content []byte) (string, error) {
	file, err := os.CreateTemp(filepath.Dir(path), ".pipeopt-backup-")
	if err != nil {
		return "", err
	}
	return file.Name(), fill(file, content)
}

func overwrite(file *os.File, content []byte) error {
	if _, err := file.WriteAt(content, 0); err != nil {
		return err
	}
	if err := file.Truncate(int64(len(content))); err != nil {
		return err
	}
	// Some file systems report a full disk only now, while the backup is still there.
	return file.Sync()
}

// fill writes and closes a file that has just been made, and removes it on failure.
func fill(file *os.File, content []byte) error {
	_, err := file.Write(content)
	err = errors.Join(err, file.Close())
	if err != nil {
		_ = os.Remove(file.Name()) // the failed write is what the user has to hear of
	}
	return err
}

// Write writes the file that an -o flag names. It makes a new file whole or not at
// all, treats a regular one as [Replace] does, and writes to a pipe or a device.
func Write(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		defer signals.Hold()()
		return fill(file, content)
	}
	if !errors.Is(err, fs.ErrExist) {
		return err
	}
	if Replaceable(path) == nil {
		return Replace(path, content)
	}
	return os.WriteFile(path, content, 0o666)
}
