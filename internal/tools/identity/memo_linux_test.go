package identity

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// newMemo returns a memo and a bench with one file, "file", that it can remember.
func newMemo(t *testing.T) (memo, bench) {
	t.Helper()
	b := bench{T: t, dir: t.TempDir()}
	b.write("file", []byte("one"))
	file, _, err := openRegular(b.path("file"))
	b.must(err)
	defer file.Close()
	if !keepsChangeTimes(file) || b.stamp().changed%int64(time.Second) == 0 {
		t.Skip("new files in the temporary folder are not remembered")
	}
	return memo{dir: b.path("cache"), boot: "first"}, b
}

func (b bench) stamp() stamp {
	b.Helper()
	info, err := os.Stat(b.path("file"))
	b.must(err)
	return stampOf(info)
}

func (b bench) expectDigest(m memo, content string) {
	b.Helper()
	got, err := m.identify([]string{b.path("file")})
	if want := fmt.Sprintf("%x", sha256.Sum256([]byte(content))); err != nil || got[0].Digest != want {
		b.Fatalf("got %v (%v), want the digest of %q", got, err, content)
	}
}

func TestRebuildWithSameInodeSizeAndDate(t *testing.T) {
	b := newBench(t)
	b.install()
	b.library("two.so", 2)
	const library = "app/lib/libvalue.so"
	builds, date := [][]byte{b.read(library), b.read("two.so")}, time.Unix(1e9, 0)
	if len(builds[0]) != len(builds[1]) {
		t.Fatal("the builds differ in size")
	}
	expect := b.witness()
	for i := range 8 {
		b.write(library, builds[i%2])
		b.must(os.Chtimes(b.path(library), date, date))
		expect("app/bin/tool", fmt.Sprint(i%2+1))
	}
}

func TestEntryServesForOneBoot(t *testing.T) {
	m, b := newMemo(t)
	b.expectDigest(m, "one")
	if _, ok := m.load(b.stamp()); !ok {
		t.Fatal("a new file was not remembered by its first reading")
	}
	b.must(m.store(b.stamp(), fmt.Sprintf("%x", sha256.Sum256([]byte("planted")))))
	b.expectDigest(m, "planted") // so the file was not read again
	m.boot = "second"
	b.expectDigest(m, "one")
}

func TestWritesThroughAMapping(t *testing.T) {
	m, b := newMemo(t)
	file, err := os.OpenFile(b.path("file"), os.O_RDWR, 0)
	b.must(err)
	mapped, err := syscall.Mmap(int(file.Fd()), 0, 3, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	b.must(err)
	b.must(file.Close())
	copy(mapped, "two")
	b.expectDigest(m, "two")
	copy(mapped, "six") // the page is dirty already, so no time changes
	b.must(syscall.Munmap(mapped))
	b.expectDigest(m, "six")
}

// patchAfterReading changes a file through a mapping whose page was read first.
func (b bench) patchAfterReading(m memo) {
	b.Helper()
	b.write("file", []byte("one"))
	b.expectDigest(m, "one")
	file, err := os.OpenFile(b.path("file"), os.O_RDWR, 0)
	b.must(err)
	mapped, err := syscall.Mmap(int(file.Fd()), 0, 3, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	b.must(err)
	b.must(file.Close())
	if string(mapped) != "one" {
		b.Fatalf("the mapping holds %q", mapped)
	}
	copy(mapped, "two")
	b.expectDigest(m, "two")
	copy(mapped, "six")
	b.must(syscall.Munmap(mapped))
	b.expectDigest(m, "six")
}

func TestTmpfsIsNotTrusted(t *testing.T) {
	m, _ := newMemo(t)
	dir, err := os.MkdirTemp("/dev/shm", "identity")
	if err != nil {
		t.Skip(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	bench{T: t, dir: dir}.patchAfterReading(m)
}

func TestOverlayIsTrustedOnlyOnADisk(t *testing.T) {
	for _, layers := range []string{"disk", "tmpfs"} {
		t.Run(layers, func(t *testing.T) {
			m, b := newMemo(t)
			mount := func(kind, name, options string) {
				b.must(os.MkdirAll(b.path(name), 0o755))
				if err := syscall.Mount(kind, b.path(name), kind, 0, options); err != nil {
					t.Skipf("cannot mount %s: %v", kind, err)
				}
				t.Cleanup(func() { b.must(syscall.Unmount(b.path(name), 0)) })
			}
			if layers == "tmpfs" {
				mount("tmpfs", "layers", "")
			}
			for _, name := range []string{"lower", "upper", "work"} {
				b.must(os.MkdirAll(b.path("layers/"+name), 0o755))
			}
			mount("overlay", "merged", fmt.Sprintf("lowerdir=%[1]s/lower,upperdir=%[1]s/upper,workdir=%[1]s/work", b.path("layers")))
			merged := bench{T: t, dir: b.path("merged")}
			merged.patchAfterReading(m)
			if _, remembered := m.load(merged.stamp()); remembered != (layers == "disk") {
				t.Errorf("remembered: %v", remembered)
			}
		})
	}
}

func TestSettle(t *testing.T) {
	now := time.Now()
	second := now.Truncate(time.Second)
	if settle(second) || !settle(second.Add(-3*time.Second)) {
		t.Error("a time in whole seconds must be settled once it is old, and not before")
	}
	if settle(second.Add(time.Hour + 1)) {
		t.Error("a time in the future is settled")
	}
	if fresh := now.Truncate(time.Microsecond).Add(-1); !settle(fresh) || time.Since(fresh) < fineTick {
		t.Error("a fresh time was not waited out")
	}
}

func TestDamagedEntry(t *testing.T) {
	m, b := newMemo(t)
	b.expectDigest(m, "one")
	path := m.entryPath(b.stamp())
	good, err := os.ReadFile(path)
	b.must(err)
	flipped := bytes.Clone(good)
	flipped[0] ^= 1
	for _, content := range [][]byte{nil, good[:digestLength], flipped, bytes.Repeat(good, 1000), make([]byte, len(good))} {
		b.must(os.WriteFile(path, content, 0o600))
		b.expectDigest(m, "one")
		if _, ok := m.load(b.stamp()); !ok {
			t.Errorf("the entry %.70q was not mended", content)
		}
	}
	b.must(os.Remove(path))
	b.must(syscall.Mkfifo(path, 0o600))
	b.expectDigest(m, "one")
	b.must(os.Remove(path))
	b.must(os.Mkdir(path, 0o700))
	b.expectDigest(m, "one")
}

func TestNoPlaceToRemember(t *testing.T) {
	m, b := newMemo(t)
	m.dir = b.path("file/cache") // unwritable even for root
	b.expectDigest(m, "one")
	t.Setenv("XDG_CACHE_HOME", "")
	t.Setenv("HOME", "")
	b.expectDigest(openMemo(), "one")
}

func TestOldEntriesGo(t *testing.T) {
	m, b := newMemo(t)
	b.write("cache/old", nil)
	b.write("cache/recent", nil)
	b.must(os.Chtimes(b.path("cache/old"), time.Time{}, time.Now().Add(-entryLifetime-time.Hour)))
	b.expectDigest(m, "one")
	left, err := filepath.Glob(b.path("cache/*"))
	b.must(err)
	if len(left) != 2 || !strings.HasSuffix(left[1], "recent") {
		t.Errorf("left %q, want the new entry and the recent one", left)
	}
}
