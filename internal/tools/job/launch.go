package job

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pipeopt/pipeopt/internal/base/content"
	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/tools/process"
	"github.com/pipeopt/pipeopt/internal/tools/watch"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// launch starts the tool so that it cannot change the user's files. If the system can
// divert its writes, it runs in the user's folder, where all relative paths work.
func (j *Job) launch(ctx context.Context, command process.Command) (result process.Result, err error) {
	j.starts.Add(1)
	command = j.Scratch.Confine(command)
	command.Dir = ""
	run := func() { result, err = j.runWithRoom(ctx, command) }
	if watch.Divert(run, watch.Diversion{Scratch: j.Scratch.Dir, Covers: j.guards}) {
		return result, err
	}
	if command.Dir, err = j.standIn(); err == nil {
		run()
	}
	return result, err
}

// guards reports whether a trial must leave an absolute path alone. A script that wraps
// the tool may have a log or a cache of its own, which the command does not name.
func (j *Job) guards(path string) bool {
	return !j.isScript || slices.ContainsFunc(j.command.PossiblePaths(), func(named string) bool {
		named, err := filepath.Abs(named)
		return err == nil && strings.HasPrefix(path, named) // a name may be the start of several
	})
}

// IsScript reports whether a program starts with `#!`.
func IsScript(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 2)) // what cannot be read is no script
	return string(start) == "#!"
}

// makeStandIn returns a folder in the scratch folder that stands in for the working
// folder. It has copies of the files that the command names, and of those directly in a
// folder that it names.
func (j *Job) makeStandIn() (string, error) {
	here, err := os.Getwd()
	if err != nil {
		return "", err
	}
	root := j.Scratch.Path("root") // the whole path is repeated below it, for paths with ".."
	dir := filepath.Join(root, here[len(filepath.VolumeName(here)):])
	errs := []error{os.MkdirAll(dir, 0o700)}
	copied := map[string]bool{}
	for _, named := range j.command.PossiblePaths() {
		if filepath.IsAbs(named) || !strings.HasPrefix(filepath.Join(dir, named), root) || copied[named] {
			continue
		}
		copied[named] = true
		errs = append(errs, copyIfRegular(named, dir))
		entries, _ := os.ReadDir(named) // it is seldom a folder
		for _, entry := range entries {
			errs = append(errs, copyIfRegular(filepath.Join(named, entry.Name()), dir))
		}
	}
	return dir, j.explainNoRoom(errors.Join(errs...))
}

func copyIfRegular(path, toFolder string) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // most words name nothing
	}
	to := filepath.Join(toFolder, path)
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	return trial.Write(trial.File(path), to)
}

// runWithRoom runs a command. A failure on a full disk says nothing of the passes, so it is an error.
func (j *Job) runWithRoom(ctx context.Context, command process.Command) (process.Result, error) {
	complaint := content.Search{Words: []string{"No space left on device", "Disk quota exceeded", "Disc quota exceeded"}}
	if command.Stderr != nil {
		command.Stderr = io.MultiWriter(&complaint, command.Stderr)
	}
	result, err := process.Run(ctx, command)
	if err != nil || result.OK() {
		return result, err
	}
	_, _ = complaint.Write(result.Stderr) // a search never fails
	if complaint.Found != "" {
		return result, j.explainNoRoom(errors.New(strings.ToLower(complaint.Found)))
	}
	probe := j.NewFile()
	defer func() { _ = os.Remove(probe) }() // or it goes with the scratch folder
	return result, j.explainNoRoom(os.WriteFile(probe, []byte{0}, 0o600))
}

func (j *Job) explainNoRoom(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("a trial cannot write in the scratch folder %s: %w; set TMPDIR to a folder with more room", printable.Line(j.Scratch.Dir), err)
}
