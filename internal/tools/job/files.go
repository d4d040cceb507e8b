package job

import (
	"errors"
	"io"
	"os"
)

// CopyFile writes what open yields to a file, which it creates or replaces.
func CopyFile(path string, open func() (io.ReadCloser, error)) error {
	from, err := open()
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
