package identity

import (
	"bytes"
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
	subject := p.Sum + "\x00" + question
	if answer, found := loadFact(dir, subject); found {
		return answer, nil
	}
	answer, err := find()
	if err == nil {
		storeFact(dir, subject, answer)
	}
	return answer, err
}

func factPath(dir, subject string) string {
	return filepath.Join(dir, fmt.Sprintf("fact-%x", sha256.Sum256([]byte(subject))))
}

// checksum goes before an answer, so that a damaged entry is as good as none.
func checksum(subject string, answer []byte) string {
	sum := sha256.New()
	sum.Write([]byte(subject + "\x00"))
	sum.Write(answer)
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// loadFact returns the answer that is stored in dir, which may be "".
func loadFact(dir, subject string) (answer string, found bool) {
	if dir == "" {
		return "", false
	}
	if info, err := os.Stat(factPath(dir, subject)); err != nil || !info.Mode().IsRegular() { // opening a pipe would wait
		return "", false
	}
	stored, _ := os.ReadFile(factPath(dir, subject)) // one that cannot be read fails the test as a damaged one does
	sum, text, _ := bytes.Cut(stored, []byte(" "))
	return string(text), string(sum) == checksum(subject, text)
}

func storeFact(dir, subject, answer string) {
	if dir != "" && os.MkdirAll(dir, 0o700) == nil {
		entry := checksum(subject, []byte(answer)) + " " + answer
		_ = atomic.WriteFile(factPath(dir, subject), strings.NewReader(entry)) // or it is found again next time
	}
}

// memoDir returns the folder of what is remembered, or "" if the user has none.
func memoDir() string {
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(cache, "pipeopt", "digests")
}
