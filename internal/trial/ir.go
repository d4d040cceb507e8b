package trial

import (
	"errors"
	"io"
	"os"
	"strings"
)

// IR is the input or the output of a trial. It may be too large for memory.
type IR interface {
	Open() (io.ReadCloser, error)
}

// Text is IR in memory.
type Text string

// Open implements IR.
func (t Text) Open() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(string(t))), nil }

// File is the path of IR on disk.
type File string

// Open implements IR.
func (f File) Open() (io.ReadCloser, error) { return os.Open(string(f)) }

// Path returns the path, for a compiler that reads the file itself.
func (f File) Path() string { return string(f) }

// Read returns all of the IR. That of nil is empty.
func Read(ir IR) ([]byte, error) {
	if ir == nil {
		return nil, nil
	}
	text, err := ir.Open()
	if err != nil {
		return nil, err
	}
	defer text.Close()
	return io.ReadAll(text)
}

// Write writes the IR to a file, which it creates or replaces.
func Write(ir IR, path string) error {
	from, err := ir.Open()
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}
