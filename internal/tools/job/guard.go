package job

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/pipeopt/pipeopt/internal/base/printable"
)

// Guarded is what a user's commands may read, and so must not be overwritten by a page or a report.
type Guarded struct{ files, folders []os.FileInfo }

// Guard has Protect refuse those of the paths that are files.
func (g *Guarded) Guard(paths ...string) {
	for _, path := range paths {
		g.guardFile(os.Stat(path))
	}
}

func (g *Guarded) guardFile(info os.FileInfo, err error) {
	if err == nil && info.Mode().IsRegular() {
		g.files = append(g.files, info)
	}
}

// guardFilesAndFolders is for a tool's own arguments, since a pass may read all that a folder holds.
func (g *Guarded) guardFilesAndFolders(paths []string) {
	for _, path := range paths {
		info, err := os.Stat(path)
		g.guardFile(info, err)
		if err == nil && info.IsDir() {
			g.folders = append(g.folders, info)
		}
	}
}

// Protect returns an error if writing to path would overwrite a file that a command reads.
func (g *Guarded) Protect(path string) error {
	name := printable.Quote(filepath.Clean(path))
	if isAmong(path, g.files) {
		return fmt.Errorf("%s is the command's input, and would be overwritten", name)
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // there is nothing to overwrite
	}
	below, err := filepath.Abs(path)
	for ; err == nil && filepath.Dir(below) != below; below = filepath.Dir(below) {
		if isAmong(filepath.Dir(below), g.folders) {
			return fmt.Errorf("%s lies in a folder that the command names, and would be overwritten", name)
		}
	}
	return err
}

func isAmong(path string, known []os.FileInfo) bool {
	info, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(known, func(other os.FileInfo) bool { return os.SameFile(info, other) })
}
