//go:build unix

package safefile_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/pipeopt/pipeopt/internal/base/safefile"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func oldFile(t *testing.T, name string, mode fs.FileMode) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte("the old text"), mode))
	return path
}

// holds requires the content of a file, and the number of files in its folder.
func holds(t *testing.T, path, want string, files int) {
	t.Helper()
	got, err := os.ReadFile(path)
	must(t, err)
	entries, err := os.ReadDir(filepath.Dir(path))
	must(t, err)
	if string(got) != want || len(entries) != files {
		t.Errorf("the file holds %q beside %v; want %q and %d files", got, entries, want, files)
	}
}

func TestLinksModeAndOwnerStay(t *testing.T) {
	path := oldFile(t, strings.Repeat("n", 249), 0o640)
	must(t, os.Link(path, path+".hard"))
	must(t, os.Symlink(path, path+".soft"))
	owner := os.Getuid()
	if owner == 0 {
		owner = 12345
		must(t, os.Chown(path, owner, owner))
	}
	must(t, safefile.Replace(path+".soft", []byte("new")))
	holds(t, path+".hard", "new", 3)
	info, err := os.Stat(path)
	must(t, err)
	stat, _ := info.Sys().(*syscall.Stat_t)
	if info.Mode() != 0o640 || int(stat.Uid) != owner {
		t.Errorf("the mode is %v and the owner %d", info.Mode(), stat.Uid)
	}
}

func TestReadOnlyFileIsRefusedUnlessToRoot(t *testing.T) {
	path := oldFile(t, "a", 0o444)
	err := safefile.Replace(path, []byte("new"))
	if os.Getuid() == 0 {
		must(t, err)
		holds(t, path, "new", 1)
		return
	}
	if !errors.Is(err, fs.ErrPermission) {
		t.Errorf("the error is %v", err)
	}
	holds(t, path, "the old text", 1)
}

func TestPipeIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(path, 0o600))
	if err := safefile.Replace(path, nil); !errors.Is(err, safefile.ErrNotRegular) {
		t.Errorf("the error is %v", err)
	}
}

// A limit on the size of files stands in for a full disk.
func TestFailedWriteLeavesAllAsItWas(t *testing.T) {
	path := oldFile(t, "a", 0o644)
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	large := make([]byte, 2<<20)
	replaced := safefile.Write(path, large)
	created := safefile.Write(path+".new", large)
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	if replaced == nil || created == nil {
		t.Errorf("the errors are %v and %v", replaced, created)
	}
	holds(t, path, "the old text", 1)
}

func TestWriteMakesAFileAndTakesADevice(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a")
	must(t, safefile.Write(path, []byte("new")))
	holds(t, path, "new", 1)
	must(t, safefile.Write(os.DevNull, []byte("new")))
}
