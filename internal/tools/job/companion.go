package job

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/tools/process"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// Installation returns the folder that the tool is installed under, with its links resolved.
func (j *Job) Installation() string {
	installed, err := filepath.EvalSymlinks(j.path)
	if err != nil {
		installed = j.path
	}
	return filepath.Dir(filepath.Dir(installed))
}

// VersionSuffix returns what follows the tool's name in that of its file, such as "-22".
func (j *Job) VersionSuffix() string {
	return strings.TrimPrefix(cmdline.BaseName(j.path), cmdline.Stem(j.path))
}

// Companion finds the first of some programs of LLVM, such as mlir-translate, or returns "".
// It looks beside the tool, and then on PATH. There a name with the tool's version comes
// first, and the newest version last.
func (j *Job) Companion(names ...string) string {
	const oldestRelease, newestRelease = 16, 40
	suffixes := []string{j.VersionSuffix(), ""}
	for release := newestRelease; release >= oldestRelease; release-- {
		suffixes = append(suffixes, fmt.Sprint("-", release))
	}
	var candidates []string
	for _, name := range names {
		candidates = append(candidates, filepath.Join(j.Installation(), "bin", name))
	}
	for _, suffix := range suffixes {
		for _, name := range names {
			candidates = append(candidates, name+suffix)
		}
	}
	for _, candidate := range candidates {
		if path, err := process.Find(candidate); err == nil {
			return path
		}
	}
	return ""
}

// RunCompanion starts such a program in the scratch folder, with IR on its standard input.
// The IR of the outcome is what it prints.
func (j *Job) RunCompanion(ctx context.Context, in trial.IR, command ...string) (trial.Outcome, error) {
	return j.RunCompanionWith(ctx, nil, in, command...)
}

// RunCompanionWith is RunCompanion with further variables in the environment.
func (j *Job) RunCompanionWith(ctx context.Context, env []string, in trial.IR, command ...string) (trial.Outcome, error) {
	if !j.options.Backtrace {
		env = append(process.NoBacktrace(), env...)
	}
	c := j.Scratch.Confine(process.Command{Path: command[0], Args: command[1:], Env: env, MaxOutput: maxPipedInput})
	return filter(ctx, j.runWithRoom, c, in)
}

// NameInShell returns the word by which a shell finds a program of the user's pipe. That may be
// the path of a companion, since lit puts LLVM's programs on PATH and a shell does not.
func (j *Job) NameInShell(program string) string {
	if _, err := process.Find(program); err != nil {
		return cmp.Or(j.Companion(program), program)
	}
	return program
}

// Find returns the path of such a program.
func (j *Job) Find(program string) (string, error) { return process.Find(j.NameInShell(program)) }

// Filter runs another program of the user's pipe as a trial, with IR on its standard input.
// The IR of the outcome is what it prints.
func (j *Job) Filter(ctx context.Context, in trial.IR, command []string) (trial.Outcome, error) {
	path, err := j.Find(command[0])
	if err != nil {
		return trial.Outcome{}, err
	}
	return filter(ctx, j.launch, process.Command{Path: path, Args: command[1:], Env: process.NoBacktrace(), MaxOutput: maxPipedInput}, in)
}

type starter func(context.Context, process.Command) (process.Result, error)

func filter(ctx context.Context, start starter, c process.Command, in trial.IR) (trial.Outcome, error) {
	stdin, err := in.Open()
	if err != nil {
		return trial.Outcome{}, err
	}
	defer stdin.Close()
	c.Stdin = stdin
	result, err := start(ctx, c)
	outcome := outcomeOf(result)
	outcome.IR = trial.Text(result.Stdout)
	return outcome, err
}
