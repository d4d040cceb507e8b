package identity

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

// remembered identifies the tool, and reports whether the next call can do without its loader.
func (b bench) remembered() bool {
	b.Helper()
	b.identity("app/bin/tool")
	path, err := filepath.EvalSymlinks(b.path("app/bin/tool"))
	b.must(err)
	_, found := openMemo().recallSearch(searchSubject(path, nil))
	return found
}

func TestARememberedSearchNoticesEveryShadow(t *testing.T) {
	for name, shadow := range map[string]func(bench){
		"in a folder that was searched": func(b bench) { b.library("empty/libvalue.so", 2) },
		"in a folder that was missing":  func(b bench) { b.library("missing/libvalue.so", 2) },
		"in a folder that is moved in":  func(b bench) { b.must(os.Rename(b.path("elsewhere"), b.path("missing"))) },
		"behind a link that dangled":    func(b bench) { b.must(os.Rename(b.path("elsewhere/libvalue.so"), b.path("target.so"))) },
		"by another variable":           func(b bench) { b.Setenv("LD_PRELOAD", b.path("elsewhere/libvalue.so")) },
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			b.install("-Wl,--enable-new-dtags", "-Wl,--no-as-needed", "-lm")
			b.library("elsewhere/libvalue.so", 2)
			b.must(errors.Join(os.Mkdir(b.path("empty"), 0o700), os.Mkdir(b.path("links"), 0o700)))
			b.must(os.Symlink(b.path("target.so"), b.path("links/libvalue.so")))
			t.Setenv("LD_LIBRARY_PATH", b.path("empty")+":"+b.path("missing")+":"+b.path("links"))
			expect := b.witness()
			expect("app/bin/tool", "1")
			if !b.remembered() {
				t.Skip("the files lie where a change need not show")
			}
			shadow(b)
			expect("app/bin/tool", "2")
		})
	}
}

func TestASearchFromTheWorkingFolderIsNotRemembered(t *testing.T) {
	b := newBench(t)
	b.install("-Wl,--enable-new-dtags")
	t.Setenv("LD_LIBRARY_PATH", "lib")
	if b.remembered() {
		t.Error("it is remembered")
	}
}
