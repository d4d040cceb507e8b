package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log"
	"path/filepath"
	"reflect"
	"time"

	"github.com/pipeopt/pipeopt/pipeline"
	"github.com/pipeopt/pipeopt/pipeline/cache"
	"github.com/pipeopt/pipeopt/pipeline/run"
)

// The IR of these measurements is a list of blobs, and its pass hashes one many times.
type (
	blob  struct{ data []byte }
	blobs struct{ all []*blob }
)

const functions = 1000

func newBlobs() *blobs {
	ir := &blobs{}
	for i := range functions {
		ir.all = append(ir.all, &blob{fmt.Appendf(make([]byte, 992), "%8d", i)})
	}
	return ir
}

// compilerOf returns a function that runs a pass four times on each blob.
func compilerOf(pass func(*blob) bool, more ...run.Declaration) func(*blobs) {
	work := pipeline.MustDefine[struct{}](pipeline.Info{Name: "work", Version: "1"}, nil)
	runner := must(run.New[*blobs]("module",
		append(more, run.Nest("func", func(ir *blobs) []*blob { return ir.all }), run.SimpleChanging(work, pass))...))
	passes := must(must(pipeline.NewRegistry(runner)).Parse("func(work,work,work,work)"))
	return func(ir *blobs) { check(runner.Run(context.Background(), passes, ir)) }
}

func compareRunners(scratch string) {
	hash := func(b *blob) {
		sum := sha256.Sum256(b.data)
		copy(b.data, sum[:])
	}
	sample := newBlobs()
	hashing := perCall(func() { hash(sample.all[0]) })
	hashes := int(time.Millisecond/4/hashing) + 1 // so that a function's passes take 1 ms
	slow := func(b *blob) bool {
		for range hashes {
			hash(b)
		}
		return true
	}

	empty := compilerOf(func(*blob) bool { return false })
	compare("the runner's work for one pass", perCall(func() { empty(sample) })/(4*functions), "SHA-256 of 1 KB", hashing)

	memo := func(o cache.Options) run.Declaration {
		return run.Incremental("func", run.Memo[*blob]{
			Cache:  must(cache.Open(o)),
			Encode: func(b *blob) ([]byte, error) { return b.data, nil },
			Decode: func(data []byte, b *blob) error {
				b.data = data
				return nil
			},
			Reads: func(context.Context, *blob) ([]pipeline.KeyPart, error) { return nil, nil },
		})
	}
	serial := compilerOf(slow)
	for _, variant := range []struct {
		work    string
		compile func(*blobs)
	}{
		{"1,000 functions in parallel", compilerOf(slow, run.Parallel("func"))},
		{"1 of 1,000 edited, results in memory", compilerOf(slow, memo(cache.Options{Memory: 64 << 20, MemoryOnly: true}))},
		{"1 of 1,000 edited, results on disk", compilerOf(slow, memo(cache.Options{Dir: filepath.Join(scratch, "functions")}))},
	} {
		variant.compile(newBlobs())
		var ours, theirs []time.Duration
		for edit := range 5 {
			got, want := newBlobs(), newBlobs()
			got.all[edit].data[100], want.all[edit].data[100] = 1, 1
			ours = append(ours, timeOf(func() { variant.compile(got) }))
			theirs = append(theirs, timeOf(func() { serial(want) }))
			if !reflect.DeepEqual(got, want) {
				log.Fatalf("%s: the output differs from a cold compile's", variant.work)
			}
		}
		compare(variant.work, median(ours), "serial and cold", median(theirs))
	}
}

func timeOf(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}
