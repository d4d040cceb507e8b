// Package bugreport saves a reduced failure in a folder, with a command that shows it.
package bugreport

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/internal/tools/reduce"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// Folder is where a job's failure is to be saved.
type Folder struct {
	IR     string // the path of the input that fails
	Script string // the path of a file that holds the command

	job *job.Job
}

// Prepare refuses at once a folder that would otherwise fail after all the work.
func Prepare(j *job.Job, dir string) (*Folder, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, &os.PathError{Op: "save to", Path: dir, Err: errors.New("not a folder")}
	}
	f := &Folder{IR: filepath.Join(dir, "before"+j.Extension()), Script: filepath.Join(dir, "reproduce.sh"), job: j}
	return f, errors.Join(j.Protect(f.IR), j.Protect(f.Script))
}

// Saved is a reproducer that was seen to fail.
type Saved struct {
	*Folder
	Before  int // the index of the first pass that the input has not been through
	Command string
}

// Save writes the IR from as near to the guilty pass as the failure allows. test is the
// shell command that judged the output, or empty.
func (f *Folder) Save(ctx context.Context, result *reduce.Result, test string) (*Saved, error) {
	// So that the command works in any folder, unless the user's own flags do not.
	path, err := filepath.Abs(f.IR)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	written := false
	cut, err := result.Cut(ctx, func(ir trial.IR) (trial.IR, error) {
		written = true
		return trial.File(path), trial.Write(ir, path)
	})
	if err != nil {
		if written {
			_ = os.Remove(path) // if it could not be written, it is not there
		}
		return nil, fmt.Errorf("nothing is saved: %w", err)
	}

	rest := result.Pipeline.Without(0, cut)
	saved := &Saved{Folder: f, Before: cut, Command: f.job.CommandLine(&rest, trial.File(path))}
	if test != "" {
		saved.Command += " | " + job.Quote(job.Shell(test)...)
	}
	return saved, os.WriteFile(f.Script, []byte(saved.Command+"\n"), 0o777)
}
