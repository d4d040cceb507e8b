package cache

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/pipeopt/pipeopt/internal/tools/store"
)

type digest = [sha256.Size]byte

// tier is one place for outputs. It shares no bytes with its callers.
type tier interface {
	get(ctx context.Context, name digest) (output []byte, hit bool)
	put(ctx context.Context, name digest, output []byte)
}

// memoryTier holds the outputs that were used last.
type memoryTier struct {
	mutex   sync.Mutex
	entries *simplelru.LRU[digest, []byte]
	size    int64
	limit   int64
}

// sizeInMemory counts an entry's place in the list and the map too, so that small ones are bounded.
func sizeInMemory(output []byte) int64 { return int64(len(output)) + 200 }

func newMemoryTier(limit int64) *memoryTier {
	m := &memoryTier{limit: limit}
	// This fails only for a count below 1.
	m.entries, _ = simplelru.NewLRU(math.MaxInt, func(_ digest, output []byte) { m.size -= sizeInMemory(output) })
	return m
}

func (m *memoryTier) get(_ context.Context, name digest) ([]byte, bool) {
	m.mutex.Lock()
	output, hit := m.entries.Get(name)
	m.mutex.Unlock()
	return bytes.Clone(output), hit
}

func (m *memoryTier) put(_ context.Context, name digest, output []byte) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.entries.Remove(name)
	if sizeInMemory(output) > m.limit {
		return
	}
	m.entries.Add(name, bytes.Clone(output))
	for m.size += sizeInMemory(output); m.size > m.limit; {
		m.entries.RemoveOldest()
	}
}

// folderTier is the stores of `pipeopt run`.
type folderTier struct{ *store.Store }

func (t folderTier) get(ctx context.Context, name digest) ([]byte, bool) {
	entry := t.Get(ctx, store.Query{Names: []store.Name{name}, Sections: 1})
	if entry == nil {
		return nil, false
	}
	defer entry.Close()
	output := make([]byte, entry.Sections[0].Size())
	if _, err := io.ReadFull(entry.Sections[0], output); err != nil {
		return nil, false
	}
	t.Count(entry.Event())
	return output, true
}

func (t folderTier) put(ctx context.Context, name digest, output []byte) {
	t.Put(ctx, name, store.Bytes(output))
}

// ownTier is a user's store. An entry is a checksum of the name and the output, and then
// the output, so that one which is damaged or misplaced is a miss.
type ownTier struct {
	store   Store
	timeout time.Duration // 0 for none
	onError func(error)
}

func checksum(name digest, output []byte) []byte {
	sum := sha256.New()
	sum.Write(name[:])
	sum.Write(output)
	return sum.Sum(nil)
}

func (t ownTier) get(ctx context.Context, name digest) ([]byte, bool) {
	ctx, cancel := t.limited(ctx)
	defer cancel()
	entry, found, err := t.store.Get(ctx, name)
	if err == nil && found && (len(entry) < sha256.Size || !bytes.Equal(entry[:sha256.Size], checksum(name, entry[sha256.Size:]))) {
		err = errors.New("an entry is damaged")
	}
	if t.report(err); err != nil || !found {
		return nil, false
	}
	return bytes.Clone(entry[sha256.Size:]), true
}

func (t ownTier) put(ctx context.Context, name digest, output []byte) {
	ctx, cancel := t.limited(ctx)
	defer cancel()
	t.report(t.store.Put(ctx, name, append(checksum(name, output), output...)))
}

func (t ownTier) limited(ctx context.Context) (context.Context, context.CancelFunc) {
	if t.timeout == 0 {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, t.timeout)
}

func (t ownTier) report(err error) {
	if err != nil && t.onError != nil {
		t.onError(fmt.Errorf("cache: the store: %w", err))
	}
}
