package trace

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/cespare/xxhash/v2"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// Snapshot is IR as text. It may stay on disk, since a trace can hold gigabytes.
type Snapshot struct {
	trial.IR
	hash uint64
}

func newSnapshot(ir trial.IR) (Snapshot, error) {
	s := Snapshot{IR: ir}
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

var unfitForFileName = lazy.Regexp(`[^A-Za-z0-9_.-]+`)

// Dump writes the input and the IR after each pass to a folder, as 000-input.mlir,
// 001-cse.mlir and so on. It writes nothing if protect refuses one of the paths.
func (r *Report) Dump(dir, extension string, protect func(path string) error) error {
	const longestName = 100
	digits := max(3, len(fmt.Sprint(r.Total)))
	files := map[string]Snapshot{}
	add := func(number int, name string, ir Snapshot) {
		name = unfitForFileName().ReplaceAllString(name, "_")
		name = fmt.Sprintf("%0*d-%s%s", digits, number, name[:min(len(name), longestName)], extension)
		files[filepath.Join(dir, name)] = ir
	}
	add(0, "input", r.Input.IR)
	for i, pass := range r.Passes {
		if !pass.Failed {
			add(i+1, pass.Pass.Name, pass.After.IR)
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
	for path, ir := range files {
		if err := trial.Write(ir, path); err != nil {
			return err
		}
	}
	return nil
}
