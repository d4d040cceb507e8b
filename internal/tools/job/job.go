// Package job holds a user's command for mlir-opt or opt in a form that can be run
// again and again, with another pipeline or input, and without writing the files that
// the command names. It needs no catalog: what it must know, it asks the tool.
package job

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/tools/process"
)

// Job is a command whose pipeline is known. It must be closed.
type Job struct {
	Pipeline Pipeline // as the user wrote it, with flags turned into text
	Scratch  process.Scratch

	path    string              // of the program
	command *cmdline.Invocation // without flags that write files
	input   string              // the file that holds the input
	piped   bool                // the tool gets it on standard input
	help    *Help

	files, starts atomic.Int64
}

// flagsThatWrite name files that the user's own run would write.
func flagsThatWrite() []string {
	return []string{
		"o", "info-output-file", "log-actions-to", "profile-actions-to", "remarks-output-file",
		"mlir-generate-reproducer", "mlir-pass-pipeline-crash-reproducer", "mlir-pass-pipeline-local-reproducer",
		"mlir-print-ir-tree-dir",
		"debugify-export", "ir-dump-directory", "pass-remarks-output", "print-on-crash-path", "save-stats",
		"thin-link-bitcode-file", "time-trace", "time-trace-file",
	}
}

// Open reads a command, program first. If the command has no pipeline, its input
// must be a reproducer. stdin is read at most once, and is nil if there is nothing
// to read, as on a terminal.
func Open(ctx context.Context, command []string, stdin io.Reader) (*Job, error) {
	return open(ctx, command, stdin, true)
}

// OpenWithoutInput is Open for a job that is only expanded, and so reads its input
// only if the pipeline is in there.
func OpenWithoutInput(ctx context.Context, command []string, stdin io.Reader) (*Job, error) {
	return open(ctx, command, stdin, false)
}

func open(ctx context.Context, command []string, stdin io.Reader, needInput bool) (*Job, error) {
	path, err := process.Find(command[0])
	if err != nil {
		return nil, err
	}
	scratch, err := process.NewScratch("job")
	if err != nil {
		return nil, err
	}
	j := &Job{path: path, Scratch: scratch}
	if err := j.read(ctx, command, stdin, needInput); err != nil {
		j.Close()
		return nil, err
	}
	return j, nil
}

// Close removes the job's scratch folder.
func (j *Job) Close() { j.Scratch.Remove() }

// IsLLVM reports whether the tool is opt, as opposed to one built on mlir-opt.
func (j *Job) IsLLVM() bool { return j.command.Family == cmdline.Opt }

// Program returns the program as the user named it.
func (j *Job) Program() string { return j.command.Program }

// Input returns the path of a file that holds the input.
func (j *Job) Input() string { return j.input }

// Starts returns how often the tool has been started.
func (j *Job) Starts() int { return int(j.starts.Load()) }

// Has reports whether the user's command has one of the tool's switches.
func (j *Job) Has(flag string) bool { return j.command.On(flag) }

// Drop takes flags out of the command, for all later runs.
func (j *Job) Drop(flags ...string) { j.command = j.command.WithoutFlags(flags...) }

// Extension returns that of a file with the tool's IR as text.
func (j *Job) Extension() string {
	if j.IsLLVM() {
		return ".ll"
	}
	return ".mlir"
}

// NewFile returns a path in the scratch folder that no other call returns.
func (j *Job) NewFile() string {
	return j.Scratch.Path(fmt.Sprint("file-", j.files.Add(1), j.Extension()))
}

// Protect returns an error if writing to path would overwrite the input.
func (j *Job) Protect(path string) error {
	input, inputErr := os.Stat(j.input)
	target, targetErr := os.Stat(path)
	if inputErr == nil && targetErr == nil && os.SameFile(input, target) {
		return fmt.Errorf("%s is the command's input, and would be overwritten", printable.Quote(filepath.Clean(path)))
	}
	return nil
}
