package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pipeopt/pipeopt/internal/tests/testenv"
)

// A fixture is a store that keeps its errors.
type fixture struct {
	*Store
	t      *testing.T
	errors *[]string
}

func open(t *testing.T, o Options) fixture {
	t.Helper()
	if o.Dir == "" {
		o.Dir = t.TempDir()
	}
	f := fixture{t: t, errors: new([]string)}
	o.OnError = func(err error) { *f.errors = append(*f.errors, err.Error()) }
	var err error
	f.Store, err = Open(o)
	must(t, err)
	return f
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func nameOf(text string) Name { return sha256.Sum256([]byte(text)) }

func (f fixture) put(name string, data []byte) {
	f.Put(context.Background(), nameOf(name), Bytes(data))
}

// get returns nil for a miss.
func (f fixture) get(name string) []byte {
	f.t.Helper()
	entry := f.Get(context.Background(), Query{Names: []Name{nameOf(name)}, Sections: 1})
	if entry == nil {
		return nil
	}
	defer entry.Close()
	data, err := io.ReadAll(entry.Sections[0])
	must(f.t, err)
	return data
}

func (f fixture) stats() Stats {
	f.t.Helper()
	stats, err := f.Stats()
	must(f.t, err)
	return stats
}

func (f fixture) expectError(part string) {
	f.t.Helper()
	if !strings.Contains(strings.Join(*f.errors, "\n"), part) {
		f.t.Errorf("want an error with %q, got %q", part, *f.errors)
	}
}

// The file was written from the description of the format, not by this package.
func TestStoredEntryOfFormat1(t *testing.T) {
	stored, err := os.ReadFile("testdata/format-1.entry")
	must(t, err)
	sections, err := decode(nameOf("stored"), Bytes(stored), 3)
	must(t, err)
	for i, want := range []string{"module {}\n", "", "warning\n"} {
		if got, err := io.ReadAll(sections[i]); string(got) != want {
			t.Errorf("section %d is %q (%v), want %q", i, got, err, want)
		}
	}
	encoded, size := encode(nameOf("stored"), sections)
	if got, err := io.ReadAll(encoded()); !bytes.Equal(got, stored) || size != int64(len(stored)) {
		t.Errorf("the entry is now written as %q (%v), in %d bytes", got, err, size)
	}
}

func TestEveryDamageIsAMiss(t *testing.T) {
	f := open(t, Options{})
	f.put("other", []byte("code"))
	f.put("a", []byte("code"))
	path := f.local.path(nameOf("a").String())
	good, err := os.ReadFile(path)
	must(t, err)
	other, err := os.ReadFile(f.local.path(nameOf("other").String()))
	must(t, err)
	body := bytes.Replace(good[:len(good)-sha256.Size], []byte("entry 1"), []byte("entry 2"), 1)
	sum := sha256.Sum256(body)

	damaged := [][]byte{other, append(body, sum[:]...), append(slices.Clone(good), 0)}
	for i := range good {
		flipped := slices.Clone(good)
		flipped[i] ^= 1
		damaged = append(damaged, good[:i], flipped)
	}
	for _, data := range damaged {
		must(t, os.WriteFile(path, data, 0o600))
		if got := f.get("a"); got != nil {
			t.Fatalf("%q was served as %q", data, got)
		}
	}
	f.expectError("format that this release cannot read")
	f.put("a", []byte("new"))
	if got := f.get("a"); string(got) != "new" {
		t.Errorf("the entry was not replaced: %q", got)
	}
}

func FuzzDecode(f *testing.F) {
	stored, err := os.ReadFile("testdata/format-1.entry")
	must(f, err)
	f.Add(stored)
	f.Add([]byte("pipeopt-entry 1 " + nameOf("stored").String() + " 9223372036854775807 1 -1\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		_ = parseCounts(string(data))
		if _, err := decode(nameOf("stored"), Bytes(data), 3); err == nil && !bytes.Equal(data, stored) {
			t.Errorf("%q passes for an entry", data)
		}
	})
}

func TestLimitHoldsAndTheUsedStay(t *testing.T) {
	const limit = 200 << 10
	f := open(t, Options{MaxSize: limit})
	data := make([]byte, 7<<10)
	f.put("favourite", data)
	for i := range 100 {
		f.put(fmt.Sprint(i), data)
		if f.get("favourite") == nil {
			t.Fatalf("the entry in use went after %d others", i)
		}
		if size := f.stats().Bytes; size > limit {
			t.Fatalf("the store has %d bytes after %d entries", size, i)
		}
	}
	f.put("huge", make([]byte, limit))
	f.expectError("does not fit")
	if f.get("0") != nil || f.get("99") == nil || f.get("huge") != nil {
		t.Error("the wrong entries are left")
	}
}

func TestTrimAndClearLeaveOtherFiles(t *testing.T) {
	f := open(t, Options{})
	f.put("a", []byte("code"))
	f.SwapKey("label", "text")
	f.Count(Hit)
	f.Mark("something")
	entry := f.local.path(nameOf("a").String())
	others := []string{f.file("notes.txt"), filepath.Join(filepath.Dir(entry), "notes.txt")}
	abandoned, fresh := entry+temporaryMark+"1", entry+temporaryMark+"2"
	for _, path := range append(others, abandoned, fresh) {
		must(t, os.WriteFile(path, []byte("x"), 0o600))
	}
	must(t, os.Chtimes(abandoned, time.Time{}, time.Now().Add(-2*abandonedAfter)))
	if removed, err := f.Trim(); removed != blockSize || err != nil || f.stats().Entries != 1 {
		t.Errorf("trim removed %d bytes (%v), want the abandoned file", removed, err)
	}
	_, err := f.Clear()
	must(t, err)
	if stats := f.stats(); stats.Bytes != 0 || stats.Hits != 0 || f.Marked("something", time.Hour) {
		t.Errorf("after clear: %+v", stats)
	}
	for _, path := range others {
		_, err := os.Stat(path)
		must(t, err)
	}
}

func TestCountsOfManyWritersAddUp(t *testing.T) {
	f := open(t, Options{})
	must(t, os.WriteFile(f.file(countsFile), []byte("1 m1 hit\n"+strings.Repeat("1 miss\n", maxCountsSize/7+1)), 0o600))
	f.Count(Uncacheable("timing"))
	var group sync.WaitGroup
	for range 16 {
		group.Add(1)
		go func() {
			defer group.Done()
			for range 20 {
				f.Count(Hit)
			}
		}()
	}
	group.Wait()
	stats := f.stats()
	if stats.Hits != 320 || stats.Misses != maxCountsSize/7+1 || stats.Reasons["timing"] != 1 || stats.Uncacheable != 1 {
		t.Errorf("got %+v", stats)
	}
	if info, err := os.Stat(f.file(countsFile)); err != nil || info.Size() > 4096 {
		t.Errorf("the counts were not summed (%v)", err)
	}
}

func TestLimitCountsDiskSpace(t *testing.T) {
	const limit = 100 << 10
	f := open(t, Options{MaxSize: limit})
	du := testenv.Tool(t, "du")
	for i := range 60 {
		f.put(fmt.Sprint(i), []byte("tiny"))
		f.Count(Miss)
		out, err := exec.Command(du, "-sk", string(f.local)).Output()
		must(t, err)
		if kib, _ := strconv.Atoi(strings.Fields(string(out))[0]); kib<<10 > limit || f.get(fmt.Sprint(i)) == nil {
			t.Fatalf("after %d entries, the last is gone or du says %s", i+1, out)
		}
	}
}
