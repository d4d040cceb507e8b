package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"
)

// temporaryMark follows an entry's name while the entry is being written.
const temporaryMark = ".new-"

// A folder keeps each entry in a file, below the first two digits of its name.
// Entries appear whole or not at all, so processes share it without locks. They
// are not synced: what a power failure tears, the checksum finds.
type folder string

func (f folder) path(name string) string { return filepath.Join(string(f), name[:2], name) }

// open returns an entry's file and all of its bytes.
func (f folder) open(name string) (*os.File, *io.SectionReader, error) {
	info, err := os.Stat(f.path(name))
	if err != nil {
		return nil, nil, err
	}
	if !info.Mode().IsRegular() { // opening a pipe would wait
		return nil, nil, errDamaged
	}
	file, err := os.Open(f.path(name))
	if err != nil {
		return nil, nil, err
	}
	// Another process may have replaced the entry in between.
	info, err = file.Stat()
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return file, io.NewSectionReader(file, 0, info.Size()), nil
}

func (f folder) get(_ context.Context, name string, to io.Writer) error {
	file, data, err := f.open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return errAbsent
	}
	if err != nil {
		return err
	}
	defer file.Close()
	markUsed(file.Name())
	_, err = io.Copy(to, data)
	return err
}

// markUsed gives an entry the date of its last use. In a folder that is not ours it stays.
func markUsed(path string) { _ = os.Chtimes(path, time.Time{}, time.Now()) }

func (f folder) put(_ context.Context, name string, from source, size int64) error {
	temporary := fmt.Sprintf("%s%s%x", f.path(name), temporaryMark, rand.Uint64())
	file, err := create(temporary, os.O_EXCL)
	if err != nil {
		return err
	}
	_, err = io.CopyN(file, from(), size)
	err = errors.Join(err, file.Close())
	if err == nil {
		err = os.Rename(temporary, f.path(name))
	}
	if err != nil {
		_ = os.Remove(temporary) // or a later trim does
	}
	return err
}

// create opens a file for writing, and makes its folder if need be. The umask
// decides who may share the store.
func create(path string, flag int) (*os.File, error) {
	if err := refuseSpecial(path); err != nil {
		return nil, err
	}
	flag |= os.O_WRONLY | os.O_CREATE
	file, err := os.OpenFile(path, flag, 0o666)
	// A trim may remove the empty folder again.
	for tries := 3; tries > 0 && errors.Is(err, fs.ErrNotExist); tries-- {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return nil, err
		}
		file, err = os.OpenFile(path, flag, 0o666)
	}
	return file, err
}

// refuseSpecial keeps a pipe from being opened, which would wait.
func refuseSpecial(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", path)
	}
	return nil
}

// appendTo adds data to a file in one write, and returns the file's new size.
func appendTo(path string, data []byte) (int64, error) {
	file, err := create(path, os.O_APPEND)
	if err != nil {
		return 0, err
	}
	if _, err := file.Write(data); err != nil {
		return 0, errors.Join(err, file.Close())
	}
	size, err := file.Seek(0, io.SeekCurrent)
	return size, errors.Join(err, file.Close())
}
