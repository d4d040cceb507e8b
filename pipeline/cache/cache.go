// Package cache keeps the outputs of compiles by their keys. It uses the stores of
// `pipeopt run`: a local folder with a size limit and, for many machines, Redis, an
// HTTP server or a shared folder behind it. A service can put memory in front of them,
// or a [Store] of its own in their place.
//
// Trouble with a store never fails a compile. A damaged entry is a miss, and a dead,
// slow or full store costs a bounded time. For a store of your own, that takes [Options.Timeout].
package cache

import (
	"context"
	"crypto/sha256"
	"errors"
	"sync"
	"time"

	"github.com/pipeopt/pipeopt/internal/keytext/keydiff"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/internal/tools/store"
	"github.com/pipeopt/pipeopt/pipeline"
)

// Options says where a cache keeps its entries. The zero value is the local store
// of `pipeopt run`. No environment variable of that command is read.
type Options struct {
	// Dir is the local folder. The default is pipeopt/cache in [os.UserCacheDir].
	Dir string
	// MaxSize bounds the local folder, in bytes. The default is 5 GiB. The entries
	// that were used longest ago go first.
	MaxSize int64

	// Remote is a store that machines share: a folder, or a URL that starts with
	// redis://, rediss://, http:// or https://. Whoever can write to it decides what
	// a key yields.
	Remote string
	// RemoteReadOnly keeps the cache from writing to Remote.
	RemoteReadOnly bool
	// Timeout is how long Remote may stall. The default is three seconds. After
	// that, Remote is left alone for a minute. If it is set, it also ends the context of
	// each call of Store.
	Timeout time.Duration

	// Memory is how many bytes of the latest entries are also kept in this process. The
	// default is none.
	Memory int64
	// MemoryOnly keeps entries nowhere but in Memory.
	MemoryOnly bool
	// Store, if not nil, takes the place of the local folder and of Remote.
	Store Store

	// OnError, if not nil, is told of trouble with a store, in an error that holds no
	// password. It may be called concurrently.
	OnError func(error)
}

// Store is a place of your own for entries. It must be safe for concurrent use. Its errors
// go to [Options.OnError], and fail no compile.
type Store interface {
	// Get returns what was put under a key's digest.
	Get(ctx context.Context, digest [sha256.Size]byte) (entry []byte, found bool, err error)
	// Put keeps an entry, and may keep the slice.
	Put(ctx context.Context, digest [sha256.Size]byte, entry []byte) error
}

// Cache is safe for concurrent use, and processes can share its stores. Make one
// with [Open].
type Cache struct {
	tiers   []tier       // the nearest first
	folders *store.Store // nil if there is no local folder

	mutex    sync.Mutex
	flights  map[pipeline.Key]*flight
	lastKeys map[string]string // for Compare, without folders
}

// Open returns a cache. It fails only for options that make no sense, since it
// touches neither the disk nor the network. A cache needs no closing.
func Open(o Options) (*Cache, error) {
	hasFolders := !o.MemoryOnly && o.Store == nil
	switch {
	case o.Memory < 0 || o.MemoryOnly && o.Memory == 0:
		return nil, errors.New("cache: Memory must be a number of bytes above 0")
	case !hasFolders && (o.Dir != "" || o.Remote != "") || o.MemoryOnly && o.Store != nil:
		return nil, errors.New("cache: give only one of MemoryOnly, Store, and Dir or Remote")
	}
	c := &Cache{flights: map[pipeline.Key]*flight{}, lastKeys: map[string]string{}}
	if o.Memory > 0 {
		c.tiers = append(c.tiers, newMemoryTier(o.Memory))
	}
	if o.Store != nil {
		c.tiers = append(c.tiers, ownTier{o.Store, o.Timeout, o.OnError})
	}
	if hasFolders {
		var err error
		c.folders, err = store.Open(store.Options{
			Dir: o.Dir, MaxSize: o.MaxSize, Remote: o.Remote, RemoteReadOnly: o.RemoteReadOnly, Timeout: o.Timeout, OnError: o.OnError,
		})
		if err != nil {
			return nil, err
		}
		c.tiers = append(c.tiers, folderTier{c.folders})
	}
	return c, nil
}

// Get returns the output that is stored for key. The caller owns the bytes.
func (c *Cache) Get(ctx context.Context, key pipeline.Key) (output []byte, hit bool) {
	if c.check(key) != nil {
		return nil, false
	}
	digest := key.Digest()
	for i, t := range c.tiers {
		if output, hit = t.get(ctx, digest); hit {
			for _, nearer := range c.tiers[:i] {
				nearer.put(ctx, digest, output)
			}
			return output, true
		}
	}
	return nil, false
}

// Put stores a copy of output for key. It refuses only the zero Key.
func (c *Cache) Put(ctx context.Context, key pipeline.Key, output []byte) error {
	if err := c.check(key); err != nil {
		return err
	}
	digest := key.Digest()
	for _, t := range c.tiers {
		t.put(ctx, digest, output)
	}
	return nil
}

// count adds to the statistics of the local folder, if there is one.
func (c *Cache) count(event store.Event) {
	if c.folders != nil {
		c.folders.Count(event)
	}
}

func (c *Cache) check(key pipeline.Key) error {
	if c == nil || c.tiers == nil {
		return errors.New("cache: the Cache does not come from Open")
	}
	if key == (pipeline.Key{}) {
		return errors.New("cache: the zero Key identifies nothing; check the error that came with it")
	}
	return nil
}

// Compare records key under a label, such as an output's path, and says how it
// differs from the key that was recorded there before, in lines for people. Call it
// for every compile, and show the lines on a miss.
func (c *Cache) Compare(label string, key pipeline.Key) ([]string, error) {
	if err := c.check(key); err != nil {
		return nil, err
	}
	return keydiff.SinceLastRun(syntax.GrammarOf(pipeline.Registry{}), c.swapKey(label, key.Text()), key.Text()), nil
}

func (c *Cache) swapKey(label, text string) (earlier string) {
	if c.folders != nil {
		return c.folders.SwapKey("driver "+label, text)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	earlier, c.lastKeys[label] = c.lastKeys[label], text
	return earlier
}
