// Package job holds a user's command for mlir-opt or opt in a form that can be run
// again and again, with another pipeline or input, and without changing the user's
// files. It needs no catalog: what it must know of passes, it asks the tool.
package job

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/syntax"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/tools/process"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// Job is a command whose pipeline is known. It is a [trial.Compiler], and must be closed.
type Job struct {
	Pipeline passtree.Pipeline // as the user wrote it, with flags turned into text
	Scratch  process.Scratch
	*Guarded

	options  Options
	path     string // of the program
	isScript bool
	standIn  func() (string, error) // see makeStandIn
	kind     kind                   // of the program
	command  *cmdline.Invocation    // without flags that write files
	input    trial.File
	log      trial.File // the input is cut out of this, if it is not empty
	piped    bool       // the tool gets the input on standard input
	help     *Help
	dumped   *passtree.Pipeline // what the tool says of Pipeline, if it has been asked

	files, starts atomic.Int64
}

// Options says how a command is opened.
type Options struct {
	Grammar syntax.Grammar
	// Flags, if not nil, returns the tool's own flags as its catalog lists them.
	Flags func() map[string]cmdline.Kind

	// Stdin is read at most once. It is nil if there is nothing to read, as on a terminal.
	Stdin io.Reader
	// WithoutInput is for a job that runs no pass. Its input is then read only if the
	// pipeline is in there.
	WithoutInput bool

	// Guarded, if not nil, is shared with other jobs, such as those of a pipe.
	Guarded *Guarded

	// MayLackPasses takes a command without any for one with the empty pipeline.
	MayLackPasses bool
	// Backtrace lets a trial that crashes print its stack, which is slow.
	Backtrace bool
}

// Open reads a command, program first. If the command has no pipeline, its input must
// be a reproducer. The error is a [*trial.Refusal] if the tool does not take the command.
func Open(ctx context.Context, command []string, options Options) (*Job, error) {
	j, err := newJob(command[0], options)
	if err != nil {
		return nil, err
	}
	if err := j.read(ctx, command); err != nil {
		j.Close()
		return nil, err
	}
	return j, nil
}

// OpenAsTyped returns a job that can only run its command as it is. It asks the tool nothing.
// The command names its input, and its program's name says of which family that is.
func OpenAsTyped(command []string) (*Job, error) {
	j, err := newJob(command[0], Options{})
	if err != nil {
		return nil, err
	}
	all := kinds()
	j.kind = all[max(slices.IndexFunc(all, func(k kind) bool { return k.family == cmdline.FamilyOf(command[0]) }), 0)]
	j.command = cmdline.Tool{Family: j.kind.family}.Read(command[0], command[1:]).WithoutEffects(cmdline.WritesFile)
	return j, nil
}

// Refuses reports whether the tool is seen to refuse a command. No pass runs.
func Refuses(ctx context.Context, command []string, grammar syntax.Grammar) bool {
	j, err := newJob(command[0], Options{Grammar: grammar})
	if err != nil {
		return false
	}
	defer j.Close()
	if j.sort(ctx, command) != nil {
		return false
	}
	if j.certainFault() != nil {
		return true
	}
	j.command = j.command.WithoutEffects(cmdline.WritesFile)
	if input, named := j.command.Last(cmdline.Input); named && input.Value != "-" {
		j.input = trial.File(input.Value)
	}
	return trial.IsRefusal(j.confirm(ctx))
}

func newJob(program string, options Options) (*Job, error) {
	path, err := process.Find(program)
	if err != nil {
		return nil, err
	}
	scratch, err := process.NewScratch("job")
	process.NoCoreDumps() // trials crash on purpose
	j := &Job{options: options, path: path, isScript: IsScript(path), Scratch: scratch, Guarded: cmp.Or(options.Guarded, &Guarded{})}
	j.standIn = sync.OnceValues(j.makeStandIn)
	return j, err
}

// Close removes the job's scratch folder.
func (j *Job) Close() { j.Scratch.Remove() }

// Family returns that of the tool.
func (j *Job) Family() cmdline.Family { return j.command.Family }

// Input returns a file that holds the input.
func (j *Job) Input() trial.File { return j.input }

// Starts returns how often the tool has been started.
func (j *Job) Starts() int { return int(j.starts.Load()) }

// Has reports whether the user's command has one of the tool's switches.
func (j *Job) Has(flag string) bool { return j.command.On(flag) }

// Extension returns that of a file with the tool's IR as text.
func (j *Job) Extension() string { return j.kind.extension }

// SteadyHint says what may make the tool do the same each time, or is empty.
func (j *Job) SteadyHint() string { return j.kind.steadyHint }

// NewFile returns a path in the scratch folder that no other call returns.
func (j *Job) NewFile() string {
	return j.Scratch.Path(fmt.Sprint("file-", j.files.Add(1), j.Extension()))
}
