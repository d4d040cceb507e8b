package cached

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/content"
	"github.com/pipeopt/pipeopt/internal/tools/identity"
)

// A value can name a folder by chance, as ".." may, so what folders hold is bounded.
const (
	maxFolderFiles = 5000
	maxFolderBytes = 256 << 20
)

// An input is a file or folder that the command names, or one inside such a folder.
type input struct {
	path string
	info os.FileInfo
	// digest is that of a file's content, or of a folder's names in the order in which
	// the system lists them: transform-preload-library reads them in that order.
	digest string
	sign   string // one of the signs in IR that the file holds
}

type inputs []input

// findInputs returns those of the paths that exist, in sorted order and not yet read.
func findInputs(paths []string) (inputs, *Refusal) {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	var f finder
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil || path == os.DevNull {
			continue
		}
		if refusal := f.add(path, info); refusal != nil {
			return nil, refusal
		}
	}
	return f.found, nil
}

type finder struct {
	found       inputs
	folderFiles int
	folderBytes int64
}

func (f *finder) add(path string, info os.FileInfo) *Refusal {
	if isSpecial(path, info) {
		return refuse(UnusableInput, "%s is a pipe, a device or the like", quote(path))
	}
	if !info.IsDir() {
		f.found = append(f.found, input{path: path, info: info})
		return nil
	}
	names, err := listUnsorted(path)
	if err != nil {
		return refuse(UnusableInput, "%v", err)
	}
	order := fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(names, "\x00"))))
	f.found = append(f.found, input{path: path, info: info, digest: order})
	for _, name := range names {
		// Not filepath.Join, which would resolve ".." before a symbolic link.
		inside := path + string(filepath.Separator) + name
		info, err := os.Stat(inside)
		if err != nil {
			return refuse(UnusableInput, "%v", err)
		}
		f.folderFiles++
		f.folderBytes += info.Size()
		if f.folderFiles > maxFolderFiles || f.folderBytes > maxFolderBytes {
			return refuse(UnusableInput, "with %s, the folders that the command names hold over %d files or %d MiB",
				quote(path), maxFolderFiles, maxFolderBytes>>20)
		}
		if refusal := f.add(inside, info); refusal != nil {
			return refusal
		}
	}
	return nil
}

func listUnsorted(path string) ([]string, error) {
	dir, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.Readdirnames(0)
}

// isSpecial reports whether a path may mean something else to the tool than to this
// process, or when it is read again. /dev/stdin and /proc's files can look regular.
func isSpecial(path string, info os.FileInfo) bool {
	if !info.Mode().IsRegular() && !info.IsDir() {
		return true
	}
	path = filepath.Clean(path)
	return hasAnyPrefix(path, "/proc/", "/sys/", "/dev/") && !strings.HasPrefix(path, "/dev/shm/")
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// read digests each file, and looks in it for the signs.
func (all inputs) read(signs []string) *Refusal {
	for i := range all {
		in := &all[i]
		if in.info.IsDir() {
			continue
		}
		file, err := os.Open(in.path)
		if err != nil {
			return refuse(UnusableInput, "%v", err)
		}
		found := content.Search{Words: signs}
		in.digest, err = content.Reader(io.TeeReader(file, &found))
		file.Close()
		if err != nil {
			return refuse(UnusableInput, "%v", err)
		}
		in.sign = found.Found
	}
	return nil
}

func (all inputs) parts() []Part {
	var parts []Part
	seen := map[string]bool{} // a file can be named, and lie in a folder that is named
	for _, in := range all {
		name := "file " + in.path
		if in.info.IsDir() {
			name = "folder " + in.path
		}
		if !seen[name] {
			parts = append(parts, part(name, "sha256:"+in.digest))
		}
		seen[name] = true
	}
	return parts
}

// at returns the input that was found under that very path.
func (all inputs) at(path string) (input, bool) {
	i := slices.IndexFunc(all, func(in input) bool { return in.path == path })
	if i < 0 {
		return input{}, false
	}
	return all[i], true
}

// hold reports whether a file is one of the inputs, by whatever path.
func (all inputs) hold(info os.FileInfo) bool {
	return slices.ContainsFunc(all, func(in input) bool { return os.SameFile(in.info, info) })
}

// changedSince returns the path of an input that is not as it was, or "". The dates
// find a change that was undone, and the digests one that moved no date.
func (all inputs) changedSince(before inputs) string {
	for i := range min(len(all), len(before)) {
		now, then := all[i], before[i]
		if now.path != then.path {
			return min(now.path, then.path)
		}
		if now.digest != then.digest || !identity.Unchanged(then.info, now.info) {
			return now.path
		}
	}
	switch {
	case len(all) > len(before):
		return all[len(before)].path
	case len(all) < len(before):
		return before[len(all)].path
	}
	return ""
}
