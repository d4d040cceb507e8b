package trace

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/pipeopt/pipeopt/internal/base/lazy"
	"github.com/pipeopt/pipeopt/internal/tools/job"
)

// Snapshot is IR as text. It stays on disk, since a trace may hold gigabytes.
type Snapshot struct {
	path   string
	dumped bool // the file comes from --mlir-print-ir-after
	hash   uint64
}

func newSnapshot(path string, dumped bool) (Snapshot, error) {
	s := Snapshot{path: path, dumped: dumped}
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

// Open returns the IR as the tool would have written it to its output.
func (s Snapshot) Open() (io.ReadCloser, error) {
	file, err := os.Open(s.path)
	if err != nil || !s.dumped {
		return file, err
	}
	text, err := withoutFrame(file)
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("reading %s: %w", s.path, err)
	}
	return struct {
		io.Reader
		io.Closer
	}{text, file}, nil
}

// withoutFrame drops a dump's heading, and ends it in one empty line as output ends.
func withoutFrame(dump *os.File) (io.Reader, error) {
	size, err := dump.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	tail := make([]byte, min(size, 8))
	if _, err := dump.ReadAt(tail, size-int64(len(tail))); err != nil {
		return nil, err
	}
	newlines := len(tail) - len(bytes.TrimRight(tail, "\n"))
	text := bufio.NewReader(io.NewSectionReader(dump, 0, size-int64(newlines)))
	_, err = text.ReadString('\n')
	return io.MultiReader(text, strings.NewReader("\n\n")), err
}

func (s Snapshot) read() ([]byte, error) {
	text, err := s.Open()
	if err != nil {
		return nil, err
	}
	defer text.Close()
	return io.ReadAll(text)
}

func (s Snapshot) equal(other Snapshot) bool { return s.hash == other.hash }

// discard frees the disk space before the scratch folder goes.
func (s Snapshot) discard() { _ = os.Remove(s.path) }

var unfitForFileName = lazy.Regexp(`[^A-Za-z0-9_.-]+`)

// Dump writes the input and the IR after each pass to a folder, as 000-input.mlir,
// 001-cse.mlir and so on. It never overwrites the job's input.
func (r *Report) Dump(j *job.Job, dir string) error {
	const longestName = 100
	digits := max(3, len(fmt.Sprint(r.Total)))
	files := map[string]Snapshot{}
	add := func(number int, name string, ir Snapshot) {
		name = unfitForFileName().ReplaceAllString(name, "_")
		name = fmt.Sprintf("%0*d-%s%s", digits, number, name[:min(len(name), longestName)], r.extension)
		files[filepath.Join(dir, name)] = ir
	}
	add(0, "input", r.Input.IR)
	for i, pass := range r.Passes {
		if !pass.Failed {
			add(i+1, pass.Pass.Name, pass.After.IR)
		}
	}
	for path := range files {
		if err := j.Protect(path); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for path, ir := range files {
		if err := job.CopyFile(path, ir.Open); err != nil {
			return err
		}
	}
	return nil
}
