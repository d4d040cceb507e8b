package run_test

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/cache"
	"github.com/pipeopt/pipeopt/pipeline/run"
)

// A function's signature is its name, which no pass changes.
func addSignature(calls *atomic.Int32) func(context.Context, *op) (bool, error) {
	return func(_ context.Context, f *op) (bool, error) {
		calls.Add(1)
		if f.callee != nil {
			f.value += len(f.callee.name)
		}
		return f.callee != nil, nil
	}
}

func newMemo() run.Memo[*op] {
	return run.Memo[*op]{
		Cache:  must(cache.Open(cache.Options{Memory: 1 << 20, MemoryOnly: true})),
		Encode: func(f *op) ([]byte, error) { return []byte(strconv.Itoa(f.value)), nil },
		Decode: func(data []byte, f *op) (err error) {
			f.value, err = strconv.Atoi(string(data))
			return err
		},
		Reads: func(_ context.Context, f *op) ([]pipeline.KeyPart, error) {
			if f.callee == nil {
				return nil, nil
			}
			return []pipeline.KeyPart{pipeline.Part("callee", f.callee.name)}, nil
		},
	}
}

func TestIncrementalEqualsCold(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var coldCalls, warmCalls atomic.Int32
	cold := newTree(addSignature(&coldCalls))
	memo := newMemo()
	warm := newTree(addSignature(&warmCalls), run.Incremental("func", memo), run.Parallel("func"))
	memo.Verify = true
	verifying := newTree(addSignature(new(atomic.Int32)), run.Incremental("func", memo))

	const size = 12
	var values, nameLengths, callees [size]int
	program := func() *op {
		ir := file(values[:]...)
		for i, f := range ir.inside {
			f.name += strings.Repeat("x", nameLengths[i])
			if callees[i] > 0 {
				f.callee = ir.inside[callees[i]]
			}
		}
		return ir
	}
	specs := []string{"func(probe,halve)", "func(halve,probe)", "repeat{body=func(halve)},func(probe)",
		"func(repeat{body=probe,halve max=2})", "func(repeat{body=probe,halve max=3})"}
	for range 500 {
		[]*[size]int{&values, &nameLengths, &callees}[random.IntN(3)][random.IntN(size)] = random.IntN(size)
		spec := specs[random.IntN(len(specs))]
		want, got := program(), program()
		if err := errors.Join(cold.run(spec, want), warm.run(spec, got), verifying.run(spec, program())); err != nil || got.String() != want.String() {
			t.Fatalf("%s gives %s (%v), but %s when cold", spec, got, err, want)
		}
	}
	if warmCalls.Load()*4 > coldCalls.Load() {
		t.Errorf("%d of %d passes ran", warmCalls.Load(), coldCalls.Load())
	}
}

func TestVerifyModeFindsWhatTheMemoLacks(t *testing.T) {
	ir := file(1, 1)
	ir.inside[1].callee = ir.inside[0]
	memo := newMemo()
	memo.Verify = true
	memo.Reads = func(context.Context, *op) ([]pipeline.KeyPart, error) { return nil, nil }
	expectText(t, newTree(addSignature(new(atomic.Int32)), run.Incremental("func", memo)).run("func(probe)", ir), "on func `f1`: the passes give another result")

	memo.Decode = func([]byte, *op) error { return nil }
	expectText(t, newTree(nil, run.Incremental("func", memo)).run("func(halve)", file(4)), "what Decode makes")

	memo.Encode = func(*op) ([]byte, error) { panic("in Encode") }
	expectText(t, newTree(nil, run.Incremental("func", memo)).run("func(halve)", file(4)), "failed on func `f0`: panic: in Encode")

	memo.Reads = nil
	_, err := run.New[*op]("file", run.NestIn("file", "func", holding("func")), run.Incremental("func", memo))
	expectText(t, err, "needs Reads")
}

func TestPassThatReportsIsNotSkipped(t *testing.T) {
	reports := 0
	r := newTree(func(ctx context.Context, _ *op) (bool, error) {
		return false, run.InOrder(ctx, func() error {
			reports++
			return nil
		})
	}, run.Incremental("func", newMemo()))
	if err := r.run("func(repeat{body=probe})", file(1, 1, 1)); err != nil || reports != 3 {
		t.Errorf("%d reports (%v)", reports, err)
	}
}

// The key and the bytes of a stored result must stay, or users' results would be lost or misread.
func TestStoredFormat(t *testing.T) {
	memo := newMemo()
	r := newTree(nil, run.Incremental("func", memo))
	key := must(must(must(pipeline.NewRegistry(r)).Parse("func(halve)")).Key(pipeline.BytesPart("pipeopt incremental 1", []byte("8"))))
	ir := file(8)
	var timer run.Timer
	err := errors.Join(memo.Cache.Put(context.Background(), key, []byte("\x0399")), r.run("func(halve)", ir, timer.Hooks()))
	expectText(t, &timer, "1  (func from the cache)")
	expectText(t, fmt.Sprint(err, ir), "<nil> top=0[f0=99]")
}

// storedResults is a cache.Store as JSON has it.
type storedResults map[string][]byte

func (s storedResults) Get(_ context.Context, digest [32]byte) ([]byte, bool, error) {
	entry, found := s[hex.EncodeToString(digest[:])]
	return entry, found, nil
}

func (s storedResults) Put(_ context.Context, digest [32]byte, entry []byte) error {
	s[hex.EncodeToString(digest[:])] = entry
	return nil
}

// TestStoredResults reads results as a user's own store has kept them. The file must never change.
func TestStoredResults(t *testing.T) {
	stored := storedResults{}
	if err := json.Unmarshal(must(os.ReadFile("testdata/incremental-1.json")), &stored); err != nil {
		t.Fatal(err)
	}
	memo := newMemo()
	memo.Cache = must(cache.Open(cache.Options{Store: stored}))
	var calls atomic.Int32
	got, want := file(4, 3), file(2, 3)
	err := newTree(addSignature(&calls), run.Incremental("func", memo)).run("func(probe,halve)", got)
	if err != nil || got.String() != want.String() || calls.Load() != 0 {
		t.Errorf("got %s after %d passes (%v)", got, calls.Load(), err)
	}
}
