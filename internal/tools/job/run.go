package job

import (
	"context"
	"io"
	"slices"
	"time"

	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/tools/process"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// Run says how one start differs from the user's command. The zero value is that command.
type Run struct {
	Pipeline *passtree.Pipeline
	Input    trial.IR

	Flags   []string       // to add, each one word
	Without cmdline.Effect // the flags to leave out
	AsText  bool           // write the IR as text, and let nothing else into the output

	Stderr  io.Writer // nil to collect it in the outcome
	Timeout time.Duration

	passFlags []cmdline.Arg // if not nil, the only pass flags to keep
}

// Try implements trial.Compiler. The output is that of the user's command.
func (j *Job) Try(ctx context.Context, p passtree.Pipeline, in trial.IR) (trial.Outcome, error) {
	return j.Run(ctx, Run{Pipeline: &p, Input: in})
}

// AsTyped implements trial.Controlled.
func (j *Job) AsTyped(ctx context.Context) (trial.Outcome, error) { return j.Run(ctx, Run{}) }

// Print implements trial.Printer.
func (j *Job) Print(ctx context.Context, p passtree.Pipeline, in trial.IR) (trial.Outcome, error) {
	return j.Run(ctx, Run{Pipeline: &p, Input: in, AsText: true, Without: cmdline.AbridgesIR})
}

// Case returns the user's command as a case, to be tried on the job or on a compiler that wraps it.
func (j *Job) Case(compiler trial.Compiler, limit time.Duration) trial.Case {
	return trial.Case{Compiler: compiler, Pipeline: j.Pipeline, Input: j.input, Limit: limit}
}

// Run makes a trial, and is safe for concurrent use.
func (j *Job) Run(ctx context.Context, r Run) (trial.Outcome, error) {
	written := scratchFile{trial.File(j.NewFile())}
	result, err := j.start(ctx, r, written.Path())
	outcome := outcomeOf(result)
	switch {
	case !r.AsText:
		outcome.IR = output{printed: result.Stdout, file: written}
	case outcome.OK():
		outcome.IR = written
	}
	return outcome, err
}

// start starts the tool, which writes to the file at output.
func (j *Job) start(ctx context.Context, r Run, output string) (process.Result, error) {
	input, err := j.pathOf(r.Input)
	if err != nil {
		return process.Result{}, err
	}
	invocation := j.invocation(r, input)
	if !invocation.On("disable-output") {
		invocation = invocation.WithOutput(output)
	}

	command := process.Command{Path: j.path, Args: invocation.Words, Stderr: r.Stderr, Timeout: r.Timeout}
	if !j.options.Backtrace {
		command.Env = append(command.Env, process.NoBacktrace()...)
	}
	if j.piped && input == "" {
		stdin, err := j.input.Open()
		if err != nil {
			return process.Result{}, err
		}
		defer stdin.Close()
		command.Stdin = stdin
	}
	return j.launch(ctx, command)
}

// pathOf returns the path of a file that holds the IR, or "" for the command's own input.
func (j *Job) pathOf(ir trial.IR) (string, error) {
	switch file, isFile := ir.(interface{ Path() string }); {
	case ir == nil || isFile && file.Path() == j.input.Path():
		return "", nil
	case isFile:
		return file.Path(), nil
	}
	path := j.NewFile()
	return path, j.explainNoRoom(trial.Write(ir, path))
}

// invocation returns the command of a run. An input that is not empty replaces the user's.
func (j *Job) invocation(r Run, input string) *cmdline.Invocation {
	command := j.command
	if r.passFlags != nil {
		command = command.Without(func(arg cmdline.Arg) bool {
			return arg.Role == cmdline.Pass && !slices.Contains(r.passFlags, arg)
		})
	}
	command = command.WithoutEffects(r.Without)
	if r.AsText {
		command = command.WithoutEffects(cmdline.HidesIR).WithFlags(j.kind.textFlags...)
	}
	command = command.WithFlags(r.Flags...)
	if r.Pipeline != nil {
		command = command.WithPipeline(r.Pipeline.String())
	}
	if input != "" {
		command = command.WithInput(input)
	}
	return command
}
