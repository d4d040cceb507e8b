package identity

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

// Unchanged reports whether the file still looks as it did when it was identified.
func (f File) Unchanged() bool {
	now, err := os.Stat(f.Path)
	return err == nil && Unchanged(f.Info, now)
}

// Unchanged reports whether two looks saw one file, with no sign of a write between them.
func Unchanged(before, after os.FileInfo) bool {
	return os.SameFile(before, after) && before.Size() == after.Size() &&
		before.ModTime().Equal(after.ModTime()) && changeTime(before) == changeTime(after)
}

// Remember returns the answer to a question that depends only on the program's
// identity and is slow to find. It calls find only if no earlier process has left the
// answer beside the remembered digests.
func (p Program) Remember(question string, find func() (string, error)) (string, error) {
	dir := memoDir()
	if dir == "" {
		return find()
	}
	subject := p.Sum + "\x00" + question
	path := filepath.Join(dir, fmt.Sprintf("fact-%x", sha256.Sum256([]byte(subject))))
	entry := func(answer string) string {
		return fmt.Sprintf("%x %s", sha256.Sum256([]byte(subject+"\x00"+answer)), answer)
	}
	stored, _ := os.ReadFile(path) // a missing entry fails the test as a damaged one does
	if _, answer, _ := strings.Cut(string(stored), " "); string(stored) == entry(answer) {
		return answer, nil
	}
	answer, err := find()
	if err == nil && os.MkdirAll(dir, 0o700) == nil {
		_ = atomic.WriteFile(path, strings.NewReader(entry(answer))) // or it is found again next time
	}
	return answer, err
}

// memoDir returns the folder of what is remembered, or "" if the user has none.
func memoDir() string {
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(cache, "pipeopt", "digests")
}
