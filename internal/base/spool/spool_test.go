package spool

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func useTempDir(t *testing.T, dir string) {
	t.Setenv("TMPDIR", dir)
	t.Setenv("TMP", dir)
}

func TestRoundTrip(t *testing.T) {
	dir := t.TempDir()
	useTempDir(t, dir)
	for _, chunks := range []int{0, 1, 6} {
		var s Spool
		var want []byte
		for i := range chunks {
			chunk := bytes.Repeat([]byte{byte(i)}, inMemory/4+1)
			want = append(want, chunk...)
			if n, err := s.Write(chunk); n != len(chunk) || err != nil {
				t.Fatal(n, err)
			}
		}
		if got, err := io.ReadAll(s.Reader()); err != nil || !bytes.Equal(got, want) || len(s.memory) > inMemory {
			t.Errorf("%d chunks: read %d of %d bytes, %d in memory: %v", chunks, len(got), len(want), len(s.memory), err)
		}
		s.Discard()
	}
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}

func TestNoRoom(t *testing.T) {
	useTempDir(t, filepath.Join(t.TempDir(), "missing"))
	var s Spool
	defer s.Discard()
	for _, size := range []int{inMemory + 1, 1} {
		if _, err := s.Write(make([]byte, size)); err == nil {
			t.Errorf("writing %d bytes did not fail", size)
		}
	}
}
