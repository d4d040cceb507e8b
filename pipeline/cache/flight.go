package cache

import (
	"bytes"
	"context"
	"errors"
	"runtime"

	"github.com/pipeopt/pipeopt/internal/tools/store"
	"github.com/pipeopt/pipeopt/pipeline"
)

// Do returns the output that is stored for key, or else calls compile and stores
// what it returns without an error. It refuses the zero Key.
//
// Concurrent callers with one key share one compile and its error. It goes on for as long
// as any of them waits, so it can outlast the call that began it, and its context has that
// call's values but no deadline. hit is true if this call got an output without compiling.
// Each caller owns the bytes that it gets.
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
		f, began := c.join(ctx, key, compile)
		select {
		case <-f.done:
		case <-ctx.Done():
			if last := c.leave(key, f); !last || !began {
				return nil, false, ctx.Err()
			}
			<-f.done // the compile is this caller's alone, and may use what it is about to free
		}
		switch {
		case !f.returned && began && f.panicked != nil:
			panic(f.panicked)
		case !f.returned && began:
			runtime.Goexit() // as compile did
		case !f.returned: // this caller's own compile may do better
		case errors.Is(f.err, context.Canceled) && ctx.Err() != nil:
			return nil, false, ctx.Err()
		case f.err != nil:
			return nil, false, f.err
		default:
			if !began {
				c.count(store.Hit)
			}
			return bytes.Clone(f.output), f.hit || !began, nil
		}
	}
	return nil, false, ctx.Err()
}

// A flight is the work on a key that callers wait for.
type flight struct {
	waiters int // guarded by the cache's mutex
	cancel  context.CancelFunc
	done    chan struct{}

	// These are set before done is closed.
	returned bool
	panicked any
	output   []byte
	hit      bool
	err      error
}

// join returns the flight for a key, and whether the caller has just begun it.
func (c *Cache) join(ctx context.Context, key pipeline.Key, compile func(context.Context) ([]byte, error)) (f *flight, began bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if f, ok := c.flights[key]; ok {
		f.waiters++
		return f, false
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	f = &flight{waiters: 1, cancel: cancel, done: make(chan struct{})}
	c.flights[key] = f
	go func() {
		defer func() {
			f.panicked = recover()
			c.mutex.Lock()
			c.end(key, f)
			c.mutex.Unlock()
			close(f.done)
		}()
		f.output, f.hit, f.err = c.getOrCompile(ctx, key, compile)
		f.returned = true
	}()
	return f, true
}

// leave reports whether the caller was the last to wait, which ends the flight.
func (c *Cache) leave(key pipeline.Key, f *flight) (last bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if f.waiters--; f.waiters == 0 {
		c.end(key, f)
	}
	return f.waiters == 0
}

// end has later callers begin a flight of their own. The mutex is held.
func (c *Cache) end(key pipeline.Key, f *flight) {
	f.cancel()
	if c.flights[key] == f {
		delete(c.flights, key)
	}
}

func (c *Cache) getOrCompile(ctx context.Context, key pipeline.Key, compile func(context.Context) ([]byte, error)) ([]byte, bool, error) {
	if output, hit := c.Get(ctx, key); hit {
		return output, true, nil
	}
	output, err := compile(ctx)
	if err != nil {
		c.count(store.Failure)
		return nil, false, err
	}
	c.count(store.Miss)
	return output, false, c.Put(ctx, key, output)
}
