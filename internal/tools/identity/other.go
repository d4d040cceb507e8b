//go:build !linux

package identity

import (
	"errors"
	"os"
	"runtime"
)

func programFiles(string, []string) ([]File, error) {
	return nil, errors.New("a program's libraries can be listed on Linux only, not on " + runtime.GOOS)
}

func selfIdentity() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return standaloneIdentity(file)
}

// Here only the modification time is used.
func changeTime(os.FileInfo) int64 { return 0 }
