// Package store keeps the results of compiles by the digests of their keys: in a
// local folder with a size limit, and behind that in a store that machines share.
//
// Trouble with a store never fails a caller. It is counted, reported, and looks
// like a miss.
package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pipeopt/pipeopt/internal/base/spool"
)

// The defaults of [Options].
const (
	DefaultMaxSize = 5 << 30
	DefaultTimeout = 3 * time.Second
)

// Options says where a store is. The zero value is the user's own local store.
type Options struct {
	Dir            string
	MaxSize        int64
	Remote         string
	RemoteReadOnly bool // of the remote store
	Timeout        time.Duration
	OnError        func(error)
}

// ErrNoFolder means that no folder was given and the user has no cache folder.
var ErrNoFolder = errors.New("there is no folder for the cache")

// Store is safe for concurrent use, also by several processes.
type Store struct {
	local    folder
	maxSize  int64
	remote   *remote // or nil
	readOnly bool
	onError  func(error)
}

// Open checks the options. It touches neither the disk nor the network.
func Open(o Options) (*Store, error) {
	if o.MaxSize < 0 || o.Timeout < 0 {
		return nil, errors.New("a cache's size limit and timeout cannot be negative")
	}
	s := &Store{maxSize: cmp.Or(o.MaxSize, DefaultMaxSize), readOnly: o.RemoteReadOnly, onError: o.OnError}
	if o.Remote != "" {
		var err error
		s.remote, err = openRemote(o.Remote, cmp.Or(o.Timeout, DefaultTimeout))
		if err != nil {
			return nil, err
		}
	}
	if o.Dir == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrNoFolder, err)
		}
		o.Dir = filepath.Join(user, "pipeopt", "cache")
	}
	dir, err := filepath.Abs(o.Dir)
	s.local = folder(dir)
	return s, err
}

func (s *Store) file(name string) string { return filepath.Join(string(s.local), name) }

// report counts and reports an error, unless it only says that an entry is absent.
func (s *Store) report(where string, err error) {
	if err == nil || errors.Is(err, errAbsent) {
		return
	}
	s.Count(storeError)
	if s.onError != nil {
		s.onError(fmt.Errorf("%s: %w", where, err))
	}
}

// Query says which entries would do.
type Query struct {
	Names    []Name
	Sections int               // how many an entry must have
	Fits     func(*Entry) bool // a further test, or nil
}

// Get returns the first entry that would do, or nil. It asks the remote store only
// if the local one has none, and then keeps a local copy.
func (s *Store) Get(ctx context.Context, q Query) *Entry {
	for _, name := range q.Names {
		entry, err := s.getLocal(name, "", q.Sections)
		if err != nil {
			s.report("reading the local store", err)
			continue
		}
		if q.Fits == nil || q.Fits(entry) {
			return entry
		}
		entry.Close()
	}
	if !s.remoteIsUp() {
		return nil
	}
	for _, name := range q.Names {
		entry, err := s.getRemote(ctx, name, q.Sections)
		if errors.Is(err, errAbsent) {
			continue
		}
		if err != nil {
			s.remoteFailed(ctx, "reading", err)
			if errors.Is(err, errDamaged) {
				continue
			}
			return nil
		}
		if q.Fits == nil || q.Fits(entry) {
			s.putLocal(name, entry.Sections)
			return entry
		}
		entry.Close()
	}
	return nil
}

func (s *Store) getLocal(name Name, suffix string, count int) (*Entry, error) {
	file, data, err := s.local.open(name.String() + suffix)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errAbsent
	}
	if err != nil {
		return nil, err
	}
	sections, err := decode(name, data, count)
	if err != nil {
		file.Close()
		return nil, err
	}
	markUsed(file.Name())
	return &Entry{Name: name, Sections: sections, release: func() { file.Close() }}, nil
}

func (s *Store) getRemote(ctx context.Context, name Name, count int) (*Entry, error) {
	var fetched spool.Spool
	err := s.remote.get(ctx, name.String(), &fetched, max(s.maxSize, DefaultMaxSize))
	if err != nil {
		fetched.Discard()
		return nil, err
	}
	sections, err := decode(name, fetched.Section(), count)
	if err != nil {
		fetched.Discard()
		return nil, err
	}
	return &Entry{Name: name, Sections: sections, Remote: true, release: fetched.Discard}, nil
}

// Put stores an entry locally and, unless that is read-only, in the remote store.
func (s *Store) Put(ctx context.Context, name Name, sections ...*io.SectionReader) {
	s.putLocal(name, sections)
	if s.readOnly || !s.remoteIsUp() {
		return
	}
	encoded, size := encode(name, sections)
	if err := s.remote.put(ctx, name.String(), encoded, size); err != nil {
		s.remoteFailed(ctx, "writing", err)
	}
}

func (s *Store) putLocal(name Name, sections []*io.SectionReader) {
	const where = "writing the local store"
	encoded, size := encode(name, sections)
	if onDisk(size)+blockSize > s.room() {
		s.report(where, fmt.Errorf("an entry of %d bytes does not fit the limit of %d", size, s.maxSize))
		return
	}
	err := s.local.put(context.Background(), name.String(), encoded, size)
	if err == nil {
		err = s.grew(size)
	}
	s.report(where, err)
}

// Remove deletes a local entry.
func (s *Store) Remove(name Name) {
	s.report("writing the local store", removeIfThere(s.local.path(name.String())))
}

// restAfterTimeout is how long all processes leave a remote store alone that made
// one of them wait. So a build pays the timeout once a minute, not once a file.
const restAfterTimeout = time.Minute

func (s *Store) remoteIsUp() bool {
	if s.remote == nil {
		return false
	}
	if !s.Marked(s.remote.shown, restAfterTimeout) {
		return true
	}
	if s.onError != nil {
		s.onError(fmt.Errorf("%s is left alone, because it was too slow within the last minute", s.remote.shown))
	}
	return false
}

func (s *Store) remoteFailed(ctx context.Context, doing string, err error) {
	if ctx.Err() != nil { // the caller gave up, which says nothing of the store
		return
	}
	if errors.Is(err, errSlow) {
		s.Mark(s.remote.shown)
	}
	s.report(doing+" "+s.remote.shown, err)
}

// A mark is an empty file whose date tells other processes when something happened.
const markPrefix = "pipeopt-mark-"

func (s *Store) markFile(subject string) string {
	sum := sha256.Sum256([]byte(subject))
	return s.file(fmt.Sprintf("%s%x", markPrefix, sum[:8]))
}

// Mark notes that something has happened now, if it can.
func (s *Store) Mark(subject string) {
	if file, err := create(s.markFile(subject), os.O_TRUNC); err == nil {
		file.Close()
	}
}

// Marked reports whether [Store.Mark] was called for the subject within the period.
func (s *Store) Marked(subject string, period time.Duration) bool {
	info, err := os.Stat(s.markFile(subject))
	return err == nil && time.Since(info.ModTime()).Abs() < period
}

func (s *Store) forgetMarks() error {
	entries, _ := os.ReadDir(string(s.local)) // without the folder there are no marks
	var errs []error
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), markPrefix) {
			errs = append(errs, removeIfThere(s.file(entry.Name())))
		}
	}
	return errors.Join(errs...)
}
