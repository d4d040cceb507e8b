package cache_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/cache"
)

func open(t *testing.T, o cache.Options) *cache.Cache {
	t.Helper()
	if o.Dir == "" {
		o.Dir = t.TempDir()
	}
	c, err := cache.Open(o)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func keyOf(t *testing.T, input string) pipeline.Key {
	t.Helper()
	key, err := new(pipeline.Pipeline).Key(pipeline.Part("input", input))
	if err != nil {
		t.Fatal(err)
	}
	return key
}

func yield(output string) func(context.Context) ([]byte, error) {
	return func(context.Context) ([]byte, error) { return []byte(output), nil }
}

func expect(t *testing.T, c *cache.Cache, key pipeline.Key, compiled, want string) {
	t.Helper()
	output, hit, err := c.Do(context.Background(), key, yield(compiled))
	if err != nil || string(output) != want || hit != (compiled != want) {
		t.Errorf("got %q, hit %v (%v), want %q", output, hit, err, want)
	}
}

func TestZeroValuesAreRefused(t *testing.T) {
	ctx := context.Background()
	c := open(t, cache.Options{})
	if _, _, err := c.Do(ctx, pipeline.Key{}, yield("a")); err == nil {
		t.Error("the zero Key was accepted")
	}
	if _, _, err := c.Do(ctx, keyOf(t, "a"), nil); err == nil {
		t.Error("a nil function was accepted")
	}
	for _, c := range []*cache.Cache{nil, {}} {
		if _, _, err := c.Do(ctx, keyOf(t, "a"), yield("a")); err == nil {
			t.Error("a Cache that was not opened works")
		}
		if _, err := c.Compare("a", keyOf(t, "a")); err == nil {
			t.Error("a Cache that was not opened explains")
		}
	}
}

// The folder cannot be written, so only sharing the compile can avoid a second one.
func TestConcurrentCallersShareOneCompile(t *testing.T) {
	blocked := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(blocked, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	c := open(t, cache.Options{Dir: blocked})
	key := keyOf(t, "a")
	const callers = 32
	var compiles, hits atomic.Int32
	var started, done sync.WaitGroup
	started.Add(callers)
	done.Add(callers)
	for range callers {
		go func() {
			defer done.Done()
			started.Done()
			output, hit, err := c.Do(context.Background(), key, func(context.Context) ([]byte, error) {
				compiles.Add(1)
				started.Wait()
				time.Sleep(200 * time.Millisecond)
				return []byte("code"), nil
			})
			if err != nil || string(output) != "code" {
				t.Errorf("got %q (%v)", output, err)
			}
			clear(output) // no other caller may see this
			if hit {
				hits.Add(1)
			}
		}()
	}
	done.Wait()
	if compiles.Load() != 1 || hits.Load() != callers-1 {
		t.Errorf("%d compiles and %d hits", compiles.Load(), hits.Load())
	}
}

func TestAnotherCallerTakesOver(t *testing.T) {
	for _, how := range []string{"cancel", "panic"} {
		c := open(t, cache.Options{})
		key := keyOf(t, "a")
		ctx, cancel := context.WithCancel(context.Background())
		compiling := make(chan struct{})
		go func() {
			defer func() { _ = recover() }()
			_, _, _ = c.Do(ctx, key, func(ctx context.Context) ([]byte, error) {
				close(compiling)
				<-ctx.Done()
				if how == "panic" {
					panic("in the compiler")
				}
				return nil, ctx.Err()
			})
		}()
		<-compiling

		impatient, stop := context.WithTimeout(context.Background(), time.Millisecond)
		if _, _, err := c.Do(impatient, key, yield("x")); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a caller whose context ends gets %v", err)
		}
		stop()

		time.AfterFunc(20*time.Millisecond, cancel)
		expect(t, c, key, "second", "second")
	}
}

func TestFailureIsNotStoredAndEmptyOutputIs(t *testing.T) {
	c := open(t, cache.Options{})
	failure := errors.New("no")
	_, _, err := c.Do(context.Background(), keyOf(t, "a"), func(context.Context) ([]byte, error) { return []byte("half"), failure })
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	expect(t, c, keyOf(t, "a"), "", "")
	expect(t, c, keyOf(t, "a"), "again", "")
}

func TestMachinesShareARemoteStore(t *testing.T) {
	shared := t.TempDir()
	expect(t, open(t, cache.Options{Remote: shared, RemoteReadOnly: true}), keyOf(t, "a"), "reader", "reader")
	expect(t, open(t, cache.Options{Remote: shared}), keyOf(t, "a"), "writer", "writer")
	expect(t, open(t, cache.Options{Remote: shared, RemoteReadOnly: true}), keyOf(t, "a"), "again", "writer")
}

func TestCompare(t *testing.T) {
	c := open(t, cache.Options{})
	for _, step := range [][2]string{{"old", "no earlier"}, {"old", "that of the last run"}, {"new", "new"}} {
		lines, err := c.Compare("label", keyOf(t, step[0]))
		if err != nil || !strings.Contains(strings.Join(lines, "\n"), step[1]) {
			t.Errorf("%s: got %q (%v)", step[0], lines, err)
		}
	}
}
