// Package content identifies files, folders and streams by what they hold.
package content

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/pipeopt/pipeopt/internal/model"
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
	hash := sha256.New()
	err = list(hash, name, "", []fs.FileInfo{info})
	return "folder", hex.EncodeToString(hash.Sum(nil)), err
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

// list writes a line for everything below dir, which is the last of parents.
func list(w io.Writer, dir, relative string, parents []fs.FileInfo) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		// Not filepath.Join, which would resolve ".." before a symbolic link.
		name, inside := dir+string(filepath.Separator)+entry.Name(), path.Join(relative, entry.Name())
		info, err := os.Stat(name)
		if err != nil {
			return err
		}
		quoted := model.AppendQuoted(nil, inside)
		if !info.IsDir() {
			sum, err := file(name, info)
			if err != nil {
				return err
			}
			fmt.Fprintf(w, "file %s %s\n", quoted, sum)
			continue
		}
		if slices.ContainsFunc(parents, func(p fs.FileInfo) bool { return os.SameFile(p, info) }) {
			return fmt.Errorf("%s is a link to a folder that holds it", name)
		}
		fmt.Fprintf(w, "folder %s\n", quoted)
		if err := list(w, name, inside, append(parents, info)); err != nil {
			return err
		}
	}
	return nil
}
