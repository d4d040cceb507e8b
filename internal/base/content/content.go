// Package content identifies files, folders and streams by what they hold.
package content

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// Reader returns the hex SHA-256 of all that r yields.
func Reader(r io.Reader) (string, error) {
	hash := sha256.New()
	if _, err := io.Copy(hash, r); err != nil {
		return "", err
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

// Path returns "file" and the hex SHA-256 of a file, or "folder" and that of a
// folder's listing. It follows symbolic links.
func Path(name string) (kind, sum string, err error) {
	info, err := os.Stat(name)
	if err != nil {
		return "", "", err
	}
	if !info.IsDir() {
		sum, err = file(name, info)
		return "file", sum, err
	}
	sum, err = folderSum(name)
	return "folder", sum, err
}

func file(name string, info fs.FileInfo) (string, error) {
	// A pipe or device could block, never end, or hold something else next time.
	if !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file or a folder", name)
	}
	f, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return Reader(f)
}

// Bytes returns the hex SHA-256 of data.
func Bytes(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
