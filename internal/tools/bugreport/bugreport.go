// Package bugreport saves a reduced failure in a folder that can be sent to someone else.
package bugreport

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/pipeopt/pipeopt/internal/tools/job"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// Folder is where a job's failure is to be saved. Its fields are paths.
type Folder struct {
	Before  string // the input, as near to the guilty pass as the failure allows
	Reduced string // that input, shrunk
	Script  string
	Report  string

	dir string
	job *job.Job
}

// Prepare refuses at once a folder that would otherwise fail after all the work.
func Prepare(j *job.Job, dir string) (*Folder, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, &os.PathError{Op: "save to", Path: dir, Err: errors.New("not a folder")}
	}
	f := &Folder{
		Before: filepath.Join(dir, "before"+j.Extension()), Reduced: filepath.Join(dir, "reduced"+j.Extension()),
		Script: filepath.Join(dir, "reproduce.sh"), Report: filepath.Join(dir, "report.md"), dir: dir, job: j,
	}
	return f, errors.Join(j.Protect(f.Before), j.Protect(f.Reduced), j.Protect(f.Script), j.Protect(f.Report))
}

// Input is the name by which a failure's commands know the reduced IR.
func (f *Folder) Input() trial.File { return trial.File(filepath.Base(f.Reduced)) }

// Failure is what is saved.
type Failure struct {
	Sentence      string // on how it fails
	Before, Small trial.IR
	Caveat        string

	// Pipe is the commands that fail. For a wrong result, they give another one than Reference.
	Pipe, Reference [][]string
	Libraries       []string      // for the last command of each
	Test            string        // a shell command that gets the output, or ""
	Hangs           time.Duration // after which the pipe counts as hung, if that is the failure
	Addresses       string        // a pattern for what two results may differ in
	IgnoresStatus   bool          // and whether they may differ in their exit status

	ShowsIn func(script trial.Outcome) bool
}

// Saved says what became of a failure.
type Saved struct {
	Command   string
	Confirmed bool // the script was run in a copy of the folder, and showed the failure
}

// Save writes the folder. It makes no trial but a run of the script.
func (f *Folder) Save(ctx context.Context, failure Failure) (Saved, error) {
	if err := os.MkdirAll(f.dir, 0o777); err != nil {
		return Saved{}, err
	}
	small, err := trial.Read(failure.Small)
	if err != nil {
		return Saved{}, err
	}
	small = bytes.ReplaceAll(small, []byte(f.job.Scratch.Dir+string(filepath.Separator)), nil) // locations name the files of trials
	s := &script{folder: f, copies: map[string]string{}}
	command := s.body(failure)
	if err := errors.Join(s.err, trial.Write(failure.Before, f.Before), trial.Write(trial.Text(small), f.Reduced),
		os.WriteFile(f.Script, []byte(s.header()+command+"\n"), 0o777)); err != nil {
		return Saved{}, err
	}
	outcome, err := s.tryElsewhere(ctx, failure.Hangs)
	if err != nil && ctx.Err() == nil {
		return Saved{}, err
	}
	saved := Saved{command, err == nil && failure.ShowsIn(outcome)}
	said := outcome.Messages
	if failure.Reference != nil {
		printed, _ := trial.Read(outcome.IR) // it is in memory
		said = string(printed)
	}
	version := f.job.Version(context.WithoutCancel(ctx))
	return saved, os.WriteFile(f.Report, []byte(reportOf(failure, version, command, string(small), said, f.job.Extension())), 0o666)
}
