package content

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/pipeopt/pipeopt/internal/base/printable"
)

// maxRepeats bounds the lines that a listing has because links lead to a folder
// that it has listed before. Two such links at each level double it each time.
const maxRepeats = 500_000

// folder is what a folder holds, however many links lead to it.
type folder struct {
	items    []item
	lines    int  // of its listing
	finished bool // false while it is being read
}

// item is a file with its sum, or a folder.
type item struct {
	name   string
	sum    string
	folder *folder
}

// walker reads each folder once.
type walker struct {
	folders map[string]*folder // by their paths without links
	repeats int
}

func folderSum(name string) (string, error) {
	resolved, err := resolve(name)
	if err != nil {
		return "", err
	}
	w := walker{folders: map[string]*folder{}}
	root, err := w.folder(name, resolved)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	out := bufio.NewWriter(hash)
	root.list(out, "")
	err = out.Flush()
	return hex.EncodeToString(hash.Sum(nil)), err
}

// resolve returns the absolute path of name without links.
func resolve(name string) (string, error) {
	resolved, err := filepath.EvalSymlinks(name)
	if err != nil || filepath.IsAbs(resolved) {
		return resolved, err
	}
	// The working folder may have been entered through a link.
	here, err := os.Getwd()
	if err != nil {
		return "", err
	}
	here, err = filepath.EvalSymlinks(here)
	return filepath.Join(here, resolved), err
}

func (w *walker) folder(name, resolved string) (*folder, error) {
	if known := w.folders[resolved]; known != nil {
		w.repeats += known.lines
		switch {
		case !known.finished:
			return nil, fmt.Errorf("%s is a link to a folder that holds it", name)
		case w.repeats > maxRepeats:
			return nil, fmt.Errorf("links such as %s repeat more than the limit of %d files and folders", name, maxRepeats)
		}
		return known, nil
	}
	f := &folder{}
	w.folders[resolved] = f
	entries, err := os.ReadDir(name)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		it, err := w.item(name, resolved, entry)
		if err != nil {
			return nil, err
		}
		f.items = append(f.items, it)
		f.lines++
		if it.folder != nil {
			f.lines += it.folder.lines
		}
	}
	f.finished = true
	return f, nil
}

func (w *walker) item(dir, resolvedDir string, entry fs.DirEntry) (item, error) {
	it := item{name: entry.Name()}
	// Not filepath.Join, which would resolve ".." before a symbolic link.
	name := dir + string(filepath.Separator) + it.name
	info, err := os.Stat(name)
	if err != nil {
		return it, err
	}
	if !info.IsDir() {
		it.sum, err = file(name, info)
		return it, err
	}
	resolved := filepath.Join(resolvedDir, it.name)
	if !entry.IsDir() {
		if resolved, err = resolve(resolved); err != nil {
			return it, err
		}
	}
	it.folder, err = w.folder(name, resolved)
	return it, err
}

// list writes a line for everything below f, which lies at the relative path.
func (f *folder) list(out io.Writer, relative string) {
	for _, it := range f.items {
		inside := path.Join(relative, it.name)
		quoted := printable.AppendQuoted(nil, inside)
		if it.folder == nil {
			fmt.Fprintf(out, "file %s %s\n", quoted, it.sum)
			continue
		}
		fmt.Fprintf(out, "folder %s\n", quoted)
		it.folder.list(out, inside)
	}
}
