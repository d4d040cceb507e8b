package job

import (
	"context"
	"fmt"
	"runtime"
	"strings"

	shell "mvdan.cc/sh/v3/syntax"

	"github.com/pipeopt/pipeopt/internal/base/printable"
	"github.com/pipeopt/pipeopt/internal/source/cmdline"
	"github.com/pipeopt/pipeopt/internal/syntax/passtree"
	"github.com/pipeopt/pipeopt/internal/tools/process"
	"github.com/pipeopt/pipeopt/internal/trial"
)

// CommandLine returns the command as one line for a shell, writing to standard output.
// A pipeline that is not nil, and an input that is not empty, replace the user's.
func (j *Job) CommandLine(p *passtree.Pipeline, input trial.File) string {
	return Quote(j.Words(p, input)...)
}

// Words is CommandLine as words, program first.
func (j *Job) Words(p *passtree.Pipeline, input trial.File) []string {
	return j.invocation(Run{Pipeline: p}, input.Path()).Command()
}

// NamesInput reports whether the command names its input, and does not have it piped in.
func (j *Job) NamesInput() bool { return !j.piped }

// Shell returns the words that have the system's shell run a command.
func Shell(command string) []string {
	if runtime.GOOS == "windows" {
		return []string{"cmd", "/c", command}
	}
	return []string{"sh", "-c", command}
}

// CheckSyntax returns an error if the shell cannot read a user's command.
func CheckSyntax(ctx context.Context, command string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	result, err := process.Run(ctx, process.Command{Path: "sh", Args: []string{"-nc", command}, Timeout: askTimeout})
	if err == nil && !result.OK() {
		err = fmt.Errorf("the shell cannot read %s: %s", printable.Quote(command), printable.Line(strings.TrimSpace(string(result.Stderr))))
	}
	return err
}

// PathsInShell returns each text in a user's shell command that could name a file.
func PathsInShell(command string) []string {
	var paths []string
	for _, token := range cmdline.Tokenize(command) {
		if _, value, isFlag := strings.Cut(token.Text, "="); isFlag {
			paths = append(paths, value)
		}
		paths = append(paths, token.Text)
	}
	return paths
}

// Pipe has a shell run a user's command with IR on its standard input. The IR of the
// outcome is what the command prints. That is no trial: it may write where it likes.
func (j *Job) Pipe(ctx context.Context, command string, in trial.IR) (trial.Outcome, error) {
	words := Shell(command)
	return j.runUndiverted(ctx, process.Command{Path: words[0], Args: words[1:]}, in)
}

// runUndiverted runs a command in the user's folder, where nothing keeps it from writing.
func (j *Job) runUndiverted(ctx context.Context, c process.Command, in trial.IR) (trial.Outcome, error) {
	c = j.Scratch.Confine(c)
	c.Dir = "" // the command's paths start at the user's folder
	return filter(ctx, j.runWithRoom, c, in)
}

// Quote joins words into one line for bash, zsh and their like.
func Quote(words ...string) string { return quoteFor(shell.LangBash, words) }

// QuoteForScript joins words for any sh. A line break in a word stays one, as sh lacks $'...'.
func QuoteForScript(words ...string) string { return quoteFor(shell.LangPOSIX, words) }

func quoteFor(language shell.LangVariant, words []string) string {
	quote := func(word string) string {
		if quoted, err := shell.Quote(word, language); err == nil {
			return quoted
		}
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" // it has a control character
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		flag, isFlag := cmdline.SplitFlag(word)
		if isFlag && flag.HasValue { // as people write it: only the value in quotes
			quoted[i] = quote(word[:flag.ValueOffset-1]) + "=" + quote(flag.Value)
		} else {
			quoted[i] = quote(word)
		}
	}
	return strings.Join(quoted, " ")
}
