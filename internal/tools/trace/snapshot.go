package trace

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/base/parallel"
	"github.com/pipeopt/pipeopt/internal/base/patch"
	"github.com/pipeopt/pipeopt/internal/syntax/outline"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// Snapshot is IR as text. It may stay on disk, since a trace can hold gigabytes.
type Snapshot struct {
	trial.IR
	hash      uint64
	functions func() (map[string]uint64, error) // their hashes, which are worked out once
}

func newSnapshot(ir trial.IR) (Snapshot, error) {
	s := Snapshot{IR: ir, functions: sync.OnceValues(func() (map[string]uint64, error) { return hashFunctions(ir) })}
	text, err := s.Open()
	if err != nil {
		return s, err
	}
	defer text.Close()
	hash := xxhash.New()
	_, err = io.Copy(hash, text)
	s.hash = hash.Sum64()
	return s, err
}

func (s Snapshot) equal(other Snapshot) bool { return s.hash == other.hash }

func hashFunctions(ir trial.IR) (map[string]uint64, error) {
	text, err := trial.Read(ir)
	hashes := map[string]uint64{}
	for name, body := range outline.Texts(patch.Lines(string(text))) {
		hashes[strings.Clone(name)] = xxhash.Sum64String(body) // the name must not keep all the text alive
	}
	return hashes, err
}

// changedFunctions returns the names of those that differ, came or went.
func changedFunctions(before, after Snapshot) ([]string, error) {
	old, oldErr := before.functions()
	updated, err := after.functions()
	names := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(updated))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return old[name] == updated[name] }), cmp.Or(oldErr, err)
}

var unfitForFileName = lazy.Regexp(`[^A-Za-z0-9_.-]+`)

// Dump writes the input and the IR after each pass to a folder, as 000-input.mlir,
// 001-cse.mlir and so on. It writes nothing if protect refuses one of the paths.
func (r *Report) Dump(ctx context.Context, dir, extension string, protect func(path string) error) error {
	const longestName = 100
	digits := max(3, len(fmt.Sprint(r.Total)))
	files := map[string]State{}
	add := func(number int, name string, state State) {
		name = unfitForFileName().ReplaceAllString(name, "_")
		name = fmt.Sprintf("%0*d-%s%s", digits, number, name[:min(len(name), longestName)], extension)
		files[filepath.Join(dir, name)] = state
	}
	add(0, "input", r.Input)
	for i, pass := range r.Passes {
		if !pass.Failed {
			add(i+1, pass.Pass.Name, pass.After)
		}
	}
	for path := range files {
		if err := protect(path); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	paths := slices.Collect(maps.Keys(files))
	return parallel.Each(len(paths), runtime.GOMAXPROCS(0), func(i int) error {
		module, err := files[paths[i]].Module(ctx)
		if module == nil {
			return cmp.Or(err, fmt.Errorf("%s is not written: the tool fails if its pipeline ends there", paths[i]))
		}
		return trial.Write(module, paths[i])
	})
}
