package cache_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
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

// waiting is a context that says when Do has begun to wait on it.
type waiting struct {
	context.Context
	began chan struct{}
}

func (w waiting) Done() <-chan struct{} {
	close(w.began)
	return w.Context.Done()
}

// startDo returns once the call waits for a compile. The channel gets how it ends.
func startDo(ctx context.Context, c *cache.Cache, key pipeline.Key, compile func(context.Context) ([]byte, error)) <-chan string {
	ended := make(chan string, 1)
	w := waiting{ctx, make(chan struct{})}
	go func() {
		defer func() {
			if problem := recover(); problem != nil {
				ended <- fmt.Sprint("panic: ", problem)
			}
		}()
		output, hit, err := c.Do(w, key, compile)
		ended <- fmt.Sprintf("%s %v %v", output, hit, err)
	}()
	<-w.began
	return ended
}

func TestCompileLastsWhileAnyCallerWaits(t *testing.T) {
	for _, anyLeft := range []bool{true, false} {
		c := open(t, cache.Options{})
		finish, stopped := make(chan struct{}), make(chan struct{})
		firstCtx, cancelFirst := context.WithCancel(context.Background())
		first := startDo(firstCtx, c, keyOf(t, "a"), func(ctx context.Context) ([]byte, error) {
			select {
			case <-finish:
				return []byte("first"), nil
			case <-ctx.Done():
				close(stopped)
				return nil, ctx.Err()
			}
		})
		secondCtx, cancelSecond := context.WithCancel(context.Background())
		second := startDo(secondCtx, c, keyOf(t, "a"), yield("second"))
		cancelFirst()
		if got := <-first; got != " false context canceled" {
			t.Errorf("the caller that left got %q", got)
		}
		want := "first true <nil>"
		if anyLeft {
			close(finish)
		} else {
			cancelSecond()
			<-stopped
			want = " false context canceled"
		}
		if got := <-second; got != want {
			t.Errorf("the second caller got %q, want %q", got, want)
		}
		cancelSecond()
	}
}

func TestAnotherCallerTakesOverAfterAPanic(t *testing.T) {
	c := open(t, cache.Options{})
	joined := make(chan struct{})
	first := startDo(context.Background(), c, keyOf(t, "a"), func(context.Context) ([]byte, error) {
		<-joined
		panic("in the compiler")
	})
	time.AfterFunc(20*time.Millisecond, func() { close(joined) })
	expect(t, c, keyOf(t, "a"), "second", "second")
	if got := <-first; got != "panic: in the compiler" {
		t.Errorf("got %q", got)
	}
}

func TestMemoryIsBoundedAndSharesNoBytes(t *testing.T) {
	c, err := cache.Open(cache.Options{Memory: 2500, MemoryOnly: true})
	if err != nil {
		t.Fatal(err)
	}
	ctx := context.Background()
	for _, name := range []string{"a", "b", "a", "c"} {
		output := bytes.Repeat([]byte(name), 1000)
		if err := c.Put(ctx, keyOf(t, name), output); err != nil {
			t.Fatal(err)
		}
		clear(output)
	}
	for name, kept := range map[string]bool{"a": true, "b": false, "c": true} {
		if output, hit := c.Get(ctx, keyOf(t, name)); hit != kept || hit && output[0] != name[0] {
			t.Errorf("%s: hit is %v, with %.5q", name, hit, output)
		}
	}
}

type mapStore map[[32]byte][]byte

func (s mapStore) Get(_ context.Context, digest [32]byte) ([]byte, bool, error) {
	entry, found := s[digest]
	return entry, found, nil
}

func (s mapStore) Put(_ context.Context, digest [32]byte, entry []byte) error {
	s[digest] = entry
	return nil
}

func TestOwnStoreIsDoubted(t *testing.T) {
	own := mapStore{}
	var trouble error
	c, err := cache.Open(cache.Options{Store: own, OnError: func(err error) { trouble = err }})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, c, keyOf(t, "a"), "first", "first")
	expect(t, c, keyOf(t, "a"), "again", "first")
	own[keyOf(t, "b").Digest()] = own[keyOf(t, "a").Digest()]
	if expect(t, c, keyOf(t, "b"), "other", "other"); trouble == nil {
		t.Error("a misplaced entry was not reported")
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

type stalledStore struct{ mapStore }

func (stalledStore) Get(ctx context.Context, _ [32]byte) ([]byte, bool, error) {
	<-ctx.Done()
	return nil, false, ctx.Err()
}

func TestTimeoutEndsTheWaitForAnOwnStore(t *testing.T) {
	c, err := cache.Open(cache.Options{Store: stalledStore{mapStore{}}, Timeout: time.Millisecond})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, c, keyOf(t, "a"), "compiled", "compiled")
}
