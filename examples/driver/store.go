package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/cache"
	"github.com/rogpeppe/go-internal/diff"

	"github.com/pipeopt/pipeopt/pipeline"
)

// A store keeps outputs by digest, in the Go command's kind of build cache. That
// checks what it reads, and the processes of one machine can share it.
type store struct {
	cache *cache.Cache
	why   io.Writer // is told of each hit and miss
}

// openStore opens the store in dir or, if that is empty, the user's own.
func openStore(dir string, why io.Writer) (*store, error) {
	if dir == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("%w; give -cache a folder", err)
		}
		dir = filepath.Join(user, "pipeopt-driver")
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	c, err := cache.Open(dir)
	return &store{c, why}, err
}

// build returns the job's output, compiling only if the store lacks it. A miss is
// explained against the last build with the same label.
func (s *store) build(j *job, label string, stderr io.Writer) ([]byte, error) {
	key, err := j.key()
	if err != nil {
		return nil, err
	}
	last := cache.ActionID(sha256.Sum256([]byte("last key of " + label)))
	output, _, err := s.cache.GetBytes(key.Digest())
	if err == nil {
		fmt.Fprintf(s.why, "hit %x\n", key.Digest())
	} else {
		fmt.Fprintf(s.why, "miss %x\n%s", key.Digest(), s.difference(last, key))
		if output, err = s.fill(j, key, stderr); err != nil {
			return nil, err
		}
	}
	// Housekeeping, which a build can do without.
	_ = s.cache.PutBytes(last, []byte(key.Text()))
	_ = s.cache.Trim()
	return output, nil
}

func (s *store) fill(j *job, key pipeline.Key, stderr io.Writer) ([]byte, error) {
	output, err := j.compile(stderr)
	if err != nil {
		return nil, err
	}
	// The tool opens its libraries and the schedule for itself, later than the key did.
	if after, err := j.key(); err != nil || after != key {
		return nil, errors.Join(errors.New("the tool or a file that it reads changed during the compilation"), err)
	}
	return output, s.cache.PutBytes(key.Digest(), output)
}

// difference says why key is not the one whose text is stored under last.
func (s *store) difference(last cache.ActionID, key pipeline.Key) string {
	text, _, err := s.cache.GetBytes(last)
	switch {
	case err != nil:
		return "no earlier build of this input is known\n"
	case string(text) == key.Text():
		return "nothing changed, but the output has left the cache\n"
	default:
		return string(diff.Diff("last", text, "now", []byte(key.Text())))
	}
}
