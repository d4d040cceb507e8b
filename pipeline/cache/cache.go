// Package cache keeps the outputs of compiles by their keys. It uses the stores of
// `pipeopt run`: a local folder with a size limit and, for many machines, Redis, an
// HTTP server or a shared folder behind it.
//
// Trouble with a store never fails a compile. A damaged entry is a miss, and a dead,
// slow or full store costs a bounded time.
package cache

import (
	"bytes"
	"context"
	"errors"
	"io"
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
	// that, Remote is left alone for a minute.
	Timeout time.Duration

	// OnError, if not nil, is told of trouble with a store, in an error that holds no
	// password. It may be called concurrently.
	OnError func(error)
}

// Cache is safe for concurrent use, and processes can share its stores. Make one
// with [Open].
type Cache struct {
	store *store.Store

	mutex   sync.Mutex
	flights map[pipeline.Key]*flight
}

// A flight is one caller's work on a key, which other callers wait for.
type flight struct {
	done    chan struct{}
	settled bool // false if the caller panicked or gave up, so that another must try
	output  []byte
	err     error
}

// Open returns a cache. It fails only for options that make no sense, since it
// touches neither the disk nor the network. A cache needs no closing.
func Open(o Options) (*Cache, error) {
	s, err := store.Open(store.Options(o))
	if err != nil {
		return nil, err
	}
	return &Cache{store: s, flights: map[pipeline.Key]*flight{}}, nil
}

// Do returns the output that is stored for key, or else calls compile and stores
// what it returns without an error. It refuses the zero Key.
//
// Concurrent callers with one key share one compile and its error. If the context
// of the caller that compiles ends, another takes over. hit is true if this call
// got an output without compiling. Each caller owns the bytes that it gets.
//
// The key must cover all that compile reads. If a file can change meanwhile, have
// compile make the key again when it is done, and fail if that differs.
func (c *Cache) Do(ctx context.Context, key pipeline.Key, compile func(context.Context) ([]byte, error)) (output []byte, hit bool, err error) {
	if err := c.check(key); err != nil {
		return nil, false, err
	}
	if compile == nil {
		return nil, false, errors.New("cache: the compile function is nil")
	}
	for ctx.Err() == nil {
		f, leading := c.join(key)
		if leading {
			return c.lead(ctx, key, f, compile)
		}
		select {
		case <-ctx.Done():
		case <-f.done:
			if !f.settled {
				continue
			}
			if f.err != nil {
				return nil, false, f.err
			}
			c.store.Count(store.Hit)
			return bytes.Clone(f.output), true, nil
		}
	}
	return nil, false, ctx.Err()
}

func (c *Cache) check(key pipeline.Key) error {
	if c == nil || c.store == nil {
		return errors.New("cache: the Cache does not come from Open")
	}
	if key == (pipeline.Key{}) {
		return errors.New("cache: the zero Key identifies nothing; check the error that came with it")
	}
	return nil
}

// join returns the flight for a key, and whether the caller has just begun it.
func (c *Cache) join(key pipeline.Key) (f *flight, leading bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if f, ok := c.flights[key]; ok {
		return f, false
	}
	f = &flight{done: make(chan struct{})}
	c.flights[key] = f
	return f, true
}

func (c *Cache) lead(ctx context.Context, key pipeline.Key, f *flight, compile func(context.Context) ([]byte, error)) ([]byte, bool, error) {
	defer func() {
		c.mutex.Lock()
		delete(c.flights, key)
		c.mutex.Unlock()
		close(f.done)
	}()
	output, hit := c.fetch(ctx, key)
	if !hit {
		var err error
		output, err = compile(ctx)
		if err != nil {
			c.store.Count(store.Failure)
			f.err = err
			f.settled = ctx.Err() == nil
			return nil, false, err
		}
		c.store.Count(store.Miss)
		c.store.Put(ctx, key.Digest(), store.Bytes(output))
	}
	f.output = bytes.Clone(output)
	f.settled = true
	return output, hit, nil
}

func (c *Cache) fetch(ctx context.Context, key pipeline.Key) ([]byte, bool) {
	entry := c.store.Get(ctx, store.Query{Names: []store.Name{key.Digest()}, Sections: 1})
	if entry == nil {
		return nil, false
	}
	defer entry.Close()
	output := make([]byte, entry.Sections[0].Size())
	if _, err := io.ReadFull(entry.Sections[0], output); err != nil {
		return nil, false
	}
	c.store.Count(entry.Event())
	return output, true
}

// Compare records key under a label, such as an output's path, and says how it
// differs from the key that was recorded there before, in lines for people. Call it
// for every compile, and show the lines on a miss.
func (c *Cache) Compare(label string, key pipeline.Key) ([]string, error) {
	if err := c.check(key); err != nil {
		return nil, err
	}
	return keydiff.SinceLastRun(syntax.GrammarOf(pipeline.Registry{}), c.store.SwapKey("driver "+label, key.Text()), key.Text()), nil
}
