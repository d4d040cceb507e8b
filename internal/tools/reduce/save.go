package reduce

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/pipeopt/pipeopt/internal/tools/job"
)

// Saved is a reproducer that was seen to fail.
type Saved struct {
	IR      string // the path of its input
	Before  int    // the index of the first pass that the input has not been through
	Script  string // the path of a file that holds Command
	Command string
}

func (r *reducer) savedPaths() (ir, script string) {
	return filepath.Join(r.SaveDir, "before"+r.job.Extension()), filepath.Join(r.SaveDir, "reproduce.sh")
}

// prepareSaving refuses at once what would otherwise fail after all the work.
func (r *reducer) prepareSaving() error {
	if r.SaveDir == "" {
		return nil
	}
	if info, err := os.Stat(r.SaveDir); err == nil && !info.IsDir() {
		return &os.PathError{Op: "save to", Path: r.SaveDir, Err: errors.New("not a folder")}
	}
	ir, script := r.savedPaths()
	return errors.Join(r.job.Protect(ir), r.job.Protect(script))
}

// save cuts the pipeline as near to the guilty pass as the failure allows. A cut can
// lose it, because a pass may keep state in the process or leave IR that does not
// print faithfully.
func (r *reducer) save(ctx context.Context, p job.Pipeline, guilty int) (*Saved, error) {
	irPath, script := r.savedPaths()
	// So that the command works in any folder, unless the user's own flags do not.
	ir, err := filepath.Abs(irPath)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(r.SaveDir, 0o777); err != nil {
		return nil, err
	}
	for cut := max(guilty, 0); cut >= 0; cut-- {
		written, err := r.writeIR(ctx, p.First(cut), ir)
		if err != nil {
			return nil, err
		}
		if !written {
			continue
		}
		rest := p.Without(0, cut)
		run := job.Run{Pipeline: &rest, Input: ir}
		o, err := r.observe(ctx, run)
		if err != nil {
			return nil, errors.Join(err, os.Remove(ir))
		}
		if r.compare(o) == bad {
			saved := &Saved{IR: irPath, Before: cut, Script: script, Command: r.commandLine(run)}
			return saved, os.WriteFile(script, []byte(saved.Command+"\n"), 0o777)
		}
	}
	return nil, errors.Join(errors.New("nothing is saved, as the failure does not show with a copy of the input"), os.Remove(ir))
}

func (r *reducer) commandLine(run job.Run) string {
	if r.Test == "" {
		return r.job.CommandLine(run)
	}
	return r.job.CommandLine(run) + " | " + job.Quote(testShell(r.Test)...)
}

// writeIR writes the IR after a pipeline, or reports that the tool would not. With
// no passes that is the input itself, byte for byte.
func (r *reducer) writeIR(ctx context.Context, p job.Pipeline, path string) (bool, error) {
	source := r.job.Input()
	if len(p.Nodes) > 0 {
		source = r.job.NewFile()
		result, err := r.job.Run(ctx, r.job.AsText(job.Run{Pipeline: &p, Output: source, Timeout: r.timeout}))
		if err != nil || !result.OK() {
			return false, err
		}
	}
	return true, job.CopyFile(path, func() (io.ReadCloser, error) { return os.Open(source) })
}
